package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.binding.SourceCodec;
import dev.winnow.internal.binding.ValueCodec;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes each row as a statement of its own, so that its neighbours need not stay in memory. */
public final class WireRowCodec implements RowCodec {
  private static final int MAX_TEMPLATES = 1_000;
  private static final int SPELLED_OUT = -1;

  /** All that an insert is apart from its text. */
  private record Manner(TextRules textRules, List<Column> columns) {}

  private final ValueCodec values = new ValueCodec();
  private final SourceCodec sources = new SourceCodec();
  private final List<WireInsert> templates = new ArrayList<>();
  private final Map<WireInsert, Integer> templateNumbers = new HashMap<>();
  private final List<Manner> manners = new ArrayList<>();
  private @Nullable WireInsert lastWritten;
  private int lastManner;

  @Override
  public void writeRow(Row sent, DataOutput out) throws IOException {
    WireRow row = (WireRow) sent;
    WireInsert insert = row.insert();
    if (insert.template()
        && templates.size() < MAX_TEMPLATES
        && templateNumbers.putIfAbsent(insert, templates.size()) == null) {
      templates.add(insert);
    }
    int number =
        insert.template() ? templateNumbers.getOrDefault(insert, SPELLED_OUT) : SPELLED_OUT;
    out.writeShort(number);
    if (number == SPELLED_OUT) {
      out.writeInt(mannerOf(insert));
      writeBytes(
          insert.spelling().charset().encode(insert.text().sqlFor(List.of(row.tuple()))), out);
    }
    writeParameters(row.ownParameters(), out);
    writeParameters(row.tailParameters(), out);
    RowSource source = row.source();
    out.writeBoolean(source != null);
    if (source != null) {
      sources.write(source, out);
    }
  }

  @Override
  public Row readRow(DataInput in) throws IOException {
    int number = in.readShort();
    WireInsert insert = number == SPELLED_OUT ? readInsert(in) : templates.get(number);
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < insert.text().parameterCount(); i++) {
      parameters.add(new Parameter(in.readInt(), in.readBoolean(), readBytes(in), values.read(in)));
    }
    WireRow row = insert.rows(parameters).get(0);
    return in.readBoolean() ? row.from(sources.read(in)) : row;
  }

  @Override
  public void writeValue(@Nullable Object value, DataOutput out) throws IOException {
    values.write(value, out);
  }

  @Override
  public @Nullable Object readValue(DataInput in) throws IOException {
    return values.read(in);
  }

  private int mannerOf(WireInsert insert) {
    if (!insert.equals(lastWritten)) {
      Manner manner = new Manner(insert.spelling(), insert.filled());
      if (!manners.contains(manner)) {
        manners.add(manner);
      }
      lastWritten = insert;
      lastManner = manners.indexOf(manner);
    }
    return lastManner;
  }

  private WireInsert readInsert(DataInput in) throws IOException {
    Manner manner = manners.get(in.readInt());
    TextRules textRules = manner.textRules();
    String sql = textRules.charset().decode(Objects.requireNonNull(readBytes(in)));
    WireInsert insert =
        new WireInsert(
            (InsertText) Recogniser.recognise(sql, textRules.syntax(), textRules.prepared()),
            textRules);
    insert.fills(manner.columns());
    return insert;
  }

  private void writeParameters(List<Parameter> parameters, DataOutput out) throws IOException {
    for (Parameter parameter : parameters) {
      out.writeInt(parameter.type());
      out.writeBoolean(parameter.binary());
      writeBytes(parameter.bytes(), out);
      values.write(parameter.value(), out);
    }
  }

  private static void writeBytes(byte @Nullable [] bytes, DataOutput out) throws IOException {
    out.writeInt(bytes == null ? -1 : bytes.length);
    if (bytes != null) {
      out.write(bytes);
    }
  }

  private static byte @Nullable [] readBytes(DataInput in) throws IOException {
    int length = in.readInt();
    if (length < 0) {
      return null;
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return bytes;
  }
}
