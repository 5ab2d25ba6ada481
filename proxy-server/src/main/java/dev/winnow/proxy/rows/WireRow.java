package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One tuple of one execution of an INSERT. */
public final class WireRow implements Row {
  private static final int BYTES_FOR_EACH_OBJECT = 80;
  private static final int BYTES_FOR_EACH_CHARACTER = 5;

  private final WireInsert insert;
  private final int index;
  private final Tuple tuple;
  final Execution execution;
  final @Nullable Pins pins;
  private final @Nullable RowSource source;

  WireRow(
      WireInsert insert,
      int index,
      Execution execution,
      @Nullable Pins pins,
      @Nullable RowSource source) {
    this.insert = insert;
    this.index = index;
    this.tuple = insert.text().tuples().get(index);
    this.execution = execution;
    this.pins = pins;
    this.source = source;
  }

  /** The same row, as a record of a file. It then counts as a statement of its own. */
  public WireRow from(RowSource place) {
    return new WireRow(insert, index, execution, pins, place);
  }

  public Tuple tuple() {
    return tuple;
  }

  /** The parameters in one value's text. */
  public List<Parameter> parameters(int position) {
    ValueText value = tuple.values().get(position);
    return execution.parameters.subList(
        value.firstParameter(), value.firstParameter() + value.parameterCount());
  }

  List<Parameter> ownParameters() {
    return execution.parameters.subList(
        tuple.firstParameter(), tuple.firstParameter() + tuple.parameterCount());
  }

  List<Parameter> tailParameters() {
    int size = execution.parameters.size();
    return execution.parameters.subList(size - insert.text().tailParameterCount(), size);
  }

  @Override
  public WireInsert insert() {
    return insert;
  }

  @Override
  public int width() {
    return tuple.values().size();
  }

  @Override
  public @Nullable Object value(int position) {
    ValueText value = tuple.values().get(position);
    return switch (value.form()) {
      case PARAMETER -> typed(execution.parameters.get(value.firstParameter()).value(), position);
      case LITERAL -> typed(value.literal(), position);
      case DEFAULT -> Keyword.DEFAULT;
      case EXPRESSION -> {
        byte[] bytes = insert.binaryLiteral(value);
        if (bytes != null) {
          yield bytes;
        }
        List<@Nullable Object> plain = new ArrayList<>();
        parameters(position).forEach(parameter -> plain.add(typed(parameter.value(), -1)));
        yield new Expression(BinaryLiterals.asText(value.text(), insert.spelling()), plain);
      }
    };
  }

  private @Nullable Object typed(@Nullable Object value, int position) {
    List<Column> columns = insert.filled();
    Column column = position >= 0 && position < columns.size() ? columns.get(position) : null;
    if (value instanceof String text) {
      return insert.spelling().typed(text, column);
    }
    return value instanceof Number number && column != null
        ? ParameterTypes.of(number, column)
        : value;
  }

  @Override
  public @Nullable RowSource source() {
    return source;
  }

  @Override
  public boolean computed() {
    return insert.computed(index);
  }

  @Override
  public boolean verbatim() {
    return !computed();
  }

  @Override
  public boolean constant(int position) {
    return tuple.values().get(position).parameterCount() == 0;
  }

  @Override
  public boolean sameStatement(Row other) {
    return other instanceof WireRow row
        && row.execution.equals(execution)
        && (source == null || row.index == index);
  }

  @Override
  public boolean oneOfSeveral() {
    return source == null && insert.text().tuples().size() > 1;
  }

  @Override
  public Row with(Pins fixed) {
    return new WireRow(insert, index, execution, fixed, source);
  }

  @Override
  public int weight() {
    long bytes = BYTES_FOR_EACH_OBJECT;
    for (Parameter parameter : ownParameters()) {
      bytes += parameter.weight();
    }
    if (!insert.template()) {
      bytes += (long) BYTES_FOR_EACH_CHARACTER * tuple.text().length();
      bytes += (long) BYTES_FOR_EACH_OBJECT * width();
    }
    return (int) Math.min(Integer.MAX_VALUE / 2, bytes);
  }
}
