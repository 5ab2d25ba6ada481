package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.sql.Mentions;
import dev.winnow.internal.sql.ValueText;
import dev.winnow.internal.statement.TextInsert;
import dev.winnow.internal.statement.TextRow;
import dev.winnow.internal.statement.TextRowCodec;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One tuple of one execution of an INSERT. */
public final class WireRow extends TextRow<WireInsert, Parameter> {
  private static final int BYTES_FOR_EACH_OBJECT = 80;
  private static final int BYTES_FOR_EACH_CHARACTER = 5;

  WireRow(WireInsert insert, int index, Parameter[] parameters, @Nullable RowSource source) {
    super(insert, index, parameters, source);
  }

  private WireRow(WireRow row, @Nullable Pins pins, @Nullable RowSource source) {
    super(row, pins, source);
  }

  /** The same row, as a record of a file. It then counts as a statement of its own. */
  public WireRow from(RowSource place) {
    return new WireRow(this, pins(), place);
  }

  @Override
  public @Nullable Object value(int position) {
    ValueText value = valueText(position);
    return switch (form(value)) {
      case PARAMETER -> typed(parameter(value.firstParameter()).value(), position);
      case LITERAL -> typed(value.literal(), position);
      case DEFAULT -> Keyword.DEFAULT;
      case EXPRESSION -> {
        byte[] bytes = insert().binaryLiteral(value);
        if (bytes != null) {
          yield bytes;
        }
        yield recordedSql(value.text(), parameters(position));
      }
    };
  }

  @Override
  protected Expression recordedSql(String sql, List<Parameter> parameters) {
    List<@Nullable Object> plain = new ArrayList<>();
    parameters.forEach(parameter -> plain.add(typed(parameter.value(), -1)));
    return new Expression(insert().spelling().withHexLiterals(sql), plain);
  }

  @Override
  protected @Nullable Object plain(Parameter parameter) {
    return parameter.value();
  }

  private @Nullable Object typed(@Nullable Object value, int position) {
    List<Column> columns = insert().filled();
    Column column = position >= 0 && position < columns.size() ? columns.get(position) : null;
    if (value instanceof String text) {
      return insert().spelling().typed(text, column);
    }
    return value instanceof Number number && column != null
        ? ParameterTypes.of(number, column)
        : value;
  }

  @Override
  public boolean verbatim() {
    return !computed();
  }

  @Override
  public boolean oneOfSeveral() {
    return source() == null && super.oneOfSeveral();
  }

  @Override
  public Row with(Pins fixed) {
    return new WireRow(this, fixed, source());
  }

  @Override
  public int weight() {
    long bytes = BYTES_FOR_EACH_OBJECT;
    for (Parameter parameter : ownParameters()) {
      bytes += parameter.weight();
    }
    if (!insert().template()) {
      bytes += (long) BYTES_FOR_EACH_CHARACTER * tuple().text().length();
      bytes += (long) BYTES_FOR_EACH_OBJECT * width();
    }
    return (int) Math.min(Integer.MAX_VALUE / 2, bytes);
  }

  /** An expression may see earlier statements' rows. A file's rows came in one statement anyway. */
  @Override
  protected boolean mergeable() {
    boolean standsAlone =
        computed() && (source() == null || Mentions.subqueryIn(tuple().text(), insert().syntax()));
    return pins() == null && !standsAlone && !oneOfSeveral();
  }

  @Override
  protected long statementBytes() {
    return weight();
  }

  /** Clients that spell their values out send another text for each row. */
  @Override
  protected boolean fitsStatementOf(TextRow<WireInsert, Parameter> first) {
    return super.fitsStatementOf(first)
        || (insert().spelling().equals(first.insert().spelling())
            && insert().text().differsOnlyInRows(first.insert().text()));
  }

  /** Puts a client's rows into a temporary file. */
  public static class Codec extends TextRowCodec<Parameter> {
    @Override
    protected void writeParameter(Parameter parameter, DataOutput out) throws IOException {
      out.writeInt(parameter.type());
      out.writeBoolean(parameter.binary());
      writeValue(parameter.bytes(), out);
      writeValue(parameter.value(), out);
    }

    @Override
    protected Row readExecution(
        TextInsert<Parameter> insert, @Nullable RowSource source, DataInput in) throws IOException {
      Parameter[] parameters = new Parameter[insert.text().parameterCount()];
      for (int i = 0; i < parameters.length; i++) {
        parameters[i] =
            new Parameter(in.readInt(), in.readBoolean(), (byte[]) readValue(in), readValue(in));
      }
      return new WireRow((WireInsert) insert, 0, parameters, source);
    }
  }
}
