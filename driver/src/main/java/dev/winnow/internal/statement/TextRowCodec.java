package dev.winnow.internal.statement;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowCodec;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.binding.SourceCodec;
import dev.winnow.internal.binding.ValueCodec;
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
public abstract class TextRowCodec<P> implements RowCodec {
  private static final int MAX_TEMPLATES = 1_000;
  private static final int SPELLED_OUT = -1;

  private final ValueCodec values = new ValueCodec();
  private final SourceCodec sources = new SourceCodec();
  private final List<TextInsert<P>> templates = new ArrayList<>();
  private final Map<TextInsert<P>, Integer> templateNumbers = new HashMap<>();
  private final List<TextInsert.Context<P>> contexts = new ArrayList<>();
  private @Nullable TextInsert<P> lastWritten;
  private int lastContext;
  private @Nullable TextInsert<P> lastRead;

  protected abstract void writeParameter(P parameter, DataOutput out) throws IOException;

  /** Reads the parameters of an insert that has one tuple, and makes its row. */
  protected abstract Row readExecution(
      TextInsert<P> insert, @Nullable RowSource source, DataInput in) throws IOException;

  @Override
  public void writeRow(Row sent, DataOutput out) throws IOException {
    @SuppressWarnings("unchecked") // A backend is given only the rows of its own front.
    TextRow<?, P> row = (TextRow<?, P>) sent;
    TextInsert<P> insert = row.insert();
    if (insert.template()
        && templates.size() < MAX_TEMPLATES
        && templateNumbers.putIfAbsent(insert, templates.size()) == null) {
      templates.add(
          insert.text().selection() == null
              ? insert
              : insert.context().read(insert.text().sqlFor(insert.text().tuples())));
    }
    int number =
        insert.template() ? templateNumbers.getOrDefault(insert, SPELLED_OUT) : SPELLED_OUT;
    out.writeShort(number);
    if (number == SPELLED_OUT) {
      out.writeInt(contextNumber(insert));
      values.write(insert.text().sqlFor(List.of(row.tuple())), out);
    }
    RowSource source = row.source();
    out.writeBoolean(source != null);
    if (source != null) {
      sources.write(source, out);
    }
    Tuple tuple = row.tuple();
    for (int i = 0; i < tuple.parameterCount(); i++) {
      writeParameter(row.parameter(tuple.firstParameter() + i), out);
    }
    for (P parameter : row.tailParameters()) {
      writeParameter(parameter, out);
    }
  }

  @Override
  public Row readRow(DataInput in) throws IOException {
    int number = in.readShort();
    TextInsert<P> insert = number == SPELLED_OUT ? readInsert(in) : templates.get(number);
    return readExecution(insert, in.readBoolean() ? sources.read(in) : null, in);
  }

  @Override
  public final void writeValue(@Nullable Object value, DataOutput out) throws IOException {
    values.write(value, out);
  }

  @Override
  public final @Nullable Object readValue(DataInput in) throws IOException {
    return values.read(in);
  }

  private int contextNumber(TextInsert<P> insert) {
    if (!insert.equals(lastWritten)) {
      TextInsert.Context<P> context = insert.context();
      if (!contexts.contains(context)) {
        contexts.add(context);
      }
      lastWritten = insert;
      lastContext = contexts.indexOf(context);
    }
    return lastContext;
  }

  private TextInsert<P> readInsert(DataInput in) throws IOException {
    TextInsert.Context<P> context = contexts.get(in.readInt());
    String sql = (String) Objects.requireNonNull(values.read(in));
    if (lastRead == null
        || !lastRead.text().sql().equals(sql)
        || !lastRead.context().equals(context)) {
      lastRead = context.read(sql);
    }
    return lastRead;
  }
}
