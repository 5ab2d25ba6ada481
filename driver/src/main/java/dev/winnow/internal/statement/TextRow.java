package dev.winnow.internal.statement;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.sql.CastType;
import dev.winnow.internal.sql.ConflictRule;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Selection;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tuple of one execution of a {@link TextInsert}. The rows of an execution share its array of
 * parameters, and the identity of that array is what tells that they were sent together. For a
 * query's rows it is that of {@link Selection#spread}.
 *
 * @param <P> the front's form of a bound parameter
 */
public abstract class TextRow<I extends TextInsert<P>, P> implements Row {
  private final I insert;
  private final int index;
  private final P[] parameters;
  private final @Nullable Pins pins;
  private final @Nullable RowSource source;

  protected TextRow(I insert, int index, P[] parameters, @Nullable RowSource source) {
    this.insert = insert;
    this.index = index;
    this.parameters = parameters;
    this.pins = null;
    this.source = source;
  }

  /** The same tuple of the same execution. */
  protected TextRow(TextRow<I, P> row, @Nullable Pins pins, @Nullable RowSource source) {
    this.insert = row.insert;
    this.index = row.index;
    this.parameters = row.parameters;
    this.pins = pins;
    this.source = source;
  }

  /** Whether the front can send it in one statement with rows that were sent apart from it. */
  protected abstract boolean mergeable();

  /** The most bytes that it adds to a statement. */
  protected abstract long statementBytes();

  /** A parameter's value, in one of the forms that {@link #value} uses. */
  protected abstract @Nullable Object plain(P parameter);

  /** A piece of its statement, as a reject stores it. */
  protected abstract Expression recordedSql(String sql, List<P> itsParameters);

  /** Whether it would mean the same in the statement of that row. */
  protected boolean fitsStatementOf(TextRow<I, P> first) {
    return insert.equals(first.insert) && TextInsert.sameColumns(pins, first.pins);
  }

  @Override
  public final I insert() {
    return insert;
  }

  public final Tuple tuple() {
    return insert.text().tuples().get(tupleIndex());
  }

  public final ValueText valueText(int position) {
    return insert.values(tupleIndex())[position];
  }

  /** What the text tells about a value. One that a cast's length or scale leaves alone is known. */
  protected final ValueText.Form form(ValueText value) {
    CastType limit = value.limit();
    return limit != null && limit.leaves(plain(parameter(value.firstParameter())))
        ? ValueText.Form.PARAMETER
        : value.form();
  }

  /** Whether the rows are just those of one query, which can then be sent as it was written. */
  public static boolean wholeQuery(List<? extends TextRow<?, ?>> rows) {
    TextRow<?, ?> first = rows.get(0);
    if (first.insert.text().selection() == null || first.rowsSent() != rows.size()) {
      return false;
    }
    for (int i = 0; i < rows.size(); i++) {
      TextRow<?, ?> row = rows.get(i);
      if (row.index != i || row.pins != null || !row.sameStatement(first)) {
        return false;
      }
    }
    return true;
  }

  /** The parameters of its statement as that was written. */
  public final List<P> writtenParameters() {
    return last(insert.text().parameterCount());
  }

  /** The tuples' parameter with this number, from 0. */
  public final P parameter(int number) {
    return parameters[number + index * insert.stride()];
  }

  /** The parameters in one value's text. */
  public final List<P> parameters(int position) {
    return slice(valueText(position).firstParameter(), valueText(position).parameterCount());
  }

  public final List<P> ownParameters() {
    return slice(tuple().firstParameter(), tuple().parameterCount());
  }

  /** The parameters that follow the statement's last row. */
  public final List<P> tailParameters() {
    return last(insert.text().tailParameterCount());
  }

  @Override
  public final @Nullable Upsert upsertRule() {
    ConflictRule rule = insert.text().conflictRule();
    return rule == null
        ? null
        : new Upsert(
            rule.modifier(),
            rule.alias(),
            recordedSql(rule.clause(), tailParameters().subList(0, rule.parameterCount())));
  }

  /** Null if it is to be written as it was sent. */
  public final @Nullable Pins pins() {
    return pins;
  }

  @Override
  public final @Nullable RowSource source() {
    return source;
  }

  @Override
  public final int width() {
    return insert.values(tupleIndex()).length;
  }

  @Override
  public final boolean computed() {
    for (int i = 0; insert.limited() && i < width(); i++) {
      if (valueText(i).limit() != null && form(valueText(i)) == ValueText.Form.EXPRESSION) {
        return true;
      }
    }
    return insert.computed(tupleIndex());
  }

  @Override
  public final boolean constant(int position) {
    return valueText(position).parameterCount() == 0;
  }

  @Override
  public final boolean sameStatement(Row other) {
    return other instanceof TextRow<?, ?> row
        && row.parameters == parameters
        && (row.index == index || oneOfSeveral());
  }

  @Override
  public boolean oneOfSeveral() {
    return rowsSent() > 1;
  }

  /**
   * The statement for this row alone, made from its insert's text or from one that returns more.
   */
  public final String sqlAlone(InsertText sent) {
    if (pins != null) {
      return insert.pinnedSql(sent, tupleIndex(), pins);
    }
    return insert.rowCount() == 1 && sent.selection() == null
        ? sent.sql()
        : sent.sqlFor(List.of(tuple()));
  }

  private int tupleIndex() {
    return insert.stride() == 0 ? index : 0;
  }

  private int rowsSent() {
    return insert.rowCount(parameters);
  }

  private List<P> slice(int from, int count) {
    int first = from + index * insert.stride();
    return count == 0 ? List.of() : Arrays.asList(parameters).subList(first, first + count);
  }

  private List<P> last(int count) {
    return count == 0
        ? List.of()
        : Arrays.asList(parameters).subList(parameters.length - count, parameters.length);
  }
}
