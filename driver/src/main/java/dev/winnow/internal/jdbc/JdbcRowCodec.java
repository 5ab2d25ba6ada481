package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.binding.SourceCodec;
import dev.winnow.internal.binding.ValueCodec;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Tuple;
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
final class JdbcRowCodec implements RowCodec {
  private static final int MAX_SHARED = 1_000;
  private static final int SPELLED_OUT = -1;

  /** All that a statement is apart from its text. */
  private record Manner(Syntax syntax, boolean prepared, KeyRequest keys) {}

  private final ValueCodec values = new ValueCodec();
  private final SourceCodec sources = new SourceCodec();
  private final List<InsertForm> forms = new ArrayList<>();
  private final Map<InsertForm, Integer> formNumbers = new HashMap<>();
  private final List<Manner> manners = new ArrayList<>();
  private @Nullable InsertForm lastRead;

  @Override
  public void writeRow(Row sent, DataOutput out) throws IOException {
    JdbcRow row = (JdbcRow) sent;
    InsertForm form = row.form;
    if (form.template()
        && forms.size() < MAX_SHARED
        && formNumbers.putIfAbsent(form, forms.size()) == null) {
      forms.add(form);
    }
    int number = formNumbers.getOrDefault(form, SPELLED_OUT);
    out.writeShort(number);
    Tuple tuple = row.text();
    if (number == SPELLED_OUT) {
      Manner manner = new Manner(form.syntax(), form.prepared(), form.keys());
      if (!manners.contains(manner)) {
        manners.add(manner);
      }
      out.writeInt(manners.indexOf(manner));
      values.write(form.text().sqlFor(List.of(tuple)), out);
    }
    for (int i = 0; i < tuple.parameterCount(); i++) {
      values.write(row.parameters[tuple.firstParameter() + i], out);
    }
    for (Object parameter : row.tailParameters()) {
      values.write(parameter, out);
    }
    RowSource source = row.source();
    out.writeBoolean(source != null);
    if (source != null) {
      sources.write(source, out);
    }
  }

  @Override
  public Row readRow(DataInput in) throws IOException {
    int number = in.readShort();
    InsertForm form = number == SPELLED_OUT ? readForm(in) : forms.get(number);
    Object[] parameters = new Object[form.text().parameterCount()];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = Objects.requireNonNull(values.read(in));
    }
    return new JdbcRow(form, 0, parameters, null, in.readBoolean() ? sources.read(in) : null);
  }

  private InsertForm readForm(DataInput in) throws IOException {
    Manner manner = manners.get(in.readInt());
    String sql = (String) Objects.requireNonNull(values.read(in));
    InsertForm form = lastRead;
    if (form == null
        || !form.text().sql().equals(sql)
        || !manner.equals(new Manner(form.syntax(), form.prepared(), form.keys()))) {
      InsertText text = (InsertText) Recogniser.recognise(sql, manner.syntax(), manner.prepared());
      form = new InsertForm(text, manner.syntax(), manner.prepared(), manner.keys());
      lastRead = form;
    }
    return form;
  }

  @Override
  public void writeValue(@Nullable Object value, DataOutput out) throws IOException {
    values.write(value, out);
  }

  @Override
  public @Nullable Object readValue(DataInput in) throws IOException {
    return values.read(in);
  }
}
