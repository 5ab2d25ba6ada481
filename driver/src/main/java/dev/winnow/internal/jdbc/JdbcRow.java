package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.RecordedValues;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import dev.winnow.internal.statement.TextInsert;
import dev.winnow.internal.statement.TextRow;
import dev.winnow.internal.statement.TextRowCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One tuple of one execution of an {@link InsertForm}. */
public final class JdbcRow extends TextRow<InsertForm, Object> {
  private static final int OWN_BYTES = 80;

  JdbcRow(InsertForm form, int tuple, Object[] parameters, @Nullable RowSource source) {
    super(form, tuple, parameters, source);
  }

  private JdbcRow(JdbcRow row, @Nullable Pins pins, @Nullable RowSource source) {
    super(row, pins, source);
  }

  /** The rows; null unless all are of one statement's text, and none has a value fixed. */
  static JdbcRow @Nullable [] asSentOfOneForm(List<JdbcRow> rows) {
    JdbcRow[] all = rows.toArray(new JdbcRow[0]);
    for (JdbcRow row : all) {
      if (!row.insert().equals(all[0].insert()) || row.pins() != null) {
        return null;
      }
    }
    return all;
  }

  @Override
  public Row with(Pins fixed) {
    return new JdbcRow(this, fixed, source());
  }

  @Override
  public @Nullable Object value(int position) {
    return insert().bare()
        ? BoundValues.plain(parameter(position))
        : value(valueText(position), false);
  }

  @Override
  public @Nullable Object recorded(int position) {
    ValueText text = valueText(position);
    Object value = value(text, true);
    RowSource source = source();
    if (value != null && source != null && source.unread(position)) {
      return new Typed(value, RowSource.UNREAD, "");
    }
    return value == null || form(text) == ValueText.Form.EXPRESSION
        ? value
        : RecordedValues.withCast(value, text.text(), insert().syntax());
  }

  private @Nullable Object value(ValueText value, boolean recorded) {
    return switch (form(value)) {
      case PARAMETER -> bound(value.firstParameter(), recorded);
      case LITERAL -> value.literal();
      case DEFAULT -> Keyword.DEFAULT;
      case EXPRESSION -> {
        List<@Nullable Object> plain = new ArrayList<>();
        for (int i = 0; i < value.parameterCount(); i++) {
          plain.add(bound(value.firstParameter() + i, recorded));
        }
        yield new Expression(value.text(), plain);
      }
    };
  }

  @Override
  protected Expression recordedSql(String sql, List<Object> parameters) {
    List<@Nullable Object> values = new ArrayList<>();
    parameters.forEach(parameter -> values.add(RecordedValues.of(parameter)));
    return new Expression(sql, values);
  }

  @Override
  protected @Nullable Object plain(Object parameter) {
    return BoundValues.plain(parameter);
  }

  private @Nullable Object bound(int number, boolean recorded) {
    return recorded ? RecordedValues.of(parameter(number)) : BoundValues.plain(parameter(number));
  }

  @Override
  public boolean verbatim() {
    Tuple tuple = tuple();
    for (int i = 0; i < tuple.parameterCount(); i++) {
      if (!BoundValues.verbatim(parameter(tuple.firstParameter() + i))) {
        return false;
      }
    }
    return !computed();
  }

  @Override
  public int weight() {
    Tuple tuple = tuple();
    long bytes = OWN_BYTES;
    for (int i = 0; i < tuple.parameterCount(); i++) {
      bytes += BoundValues.weight(parameter(tuple.firstParameter() + i));
    }
    RowSource source = source();
    if (source != null) {
      bytes += OWN_BYTES + BoundValues.weight(source.raw()) + BoundValues.weight(source.text());
    }
    if (!insert().template()) {
      // The row keeps its share of a statement's text and of all that was read from it.
      bytes +=
          8L * insert().text().sql().length() / insert().rowCount() + (long) OWN_BYTES * width();
    }
    return (int) Math.min(Integer.MAX_VALUE / 2, bytes);
  }

  /** Only the executions of a prepared row are merged, and none that has a stream or a LOB. */
  @Override
  protected boolean mergeable() {
    Tuple tuple = tuple();
    for (int i = 0; i < tuple.parameterCount(); i++) {
      if (BoundValues.streams(parameter(tuple.firstParameter() + i))) {
        return false;
      }
    }
    return insert().template() && !computed() && !oneOfSeveral();
  }

  /** Escaped and in UTF-8, a value takes at most twice the bytes that it takes in memory. */
  @Override
  protected long statementBytes() {
    return 2L * weight() + tuple().text().length();
  }

  /** Puts the driver's rows into a temporary file. */
  static final class Codec extends TextRowCodec<Object> {
    @Override
    protected void writeParameter(Object parameter, DataOutput out) throws IOException {
      writeValue(parameter, out);
    }

    @Override
    protected Row readExecution(TextInsert<Object> insert, @Nullable RowSource source, DataInput in)
        throws IOException {
      Object[] parameters = new Object[insert.text().parameterCount()];
      for (int i = 0; i < parameters.length; i++) {
        parameters[i] = Objects.requireNonNull(readValue(in));
      }
      return new JdbcRow((InsertForm) insert, 0, parameters, source);
    }
  }
}
