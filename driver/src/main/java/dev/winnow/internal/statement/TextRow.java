package dev.winnow.internal.statement;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.sql.ConflictRule;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One tuple of one execution of a {@link TextInsert}. The rows of an execution share its array of
 * parameters, and the identity of that array is what tells that they were sent together.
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
    return insert.text().tuples().get(index);
  }

  public final ValueText valueText(int position) {
    return insert.values(index)[position];
  }

  /** The execution's parameter with this number, from 0. */
  public final P parameter(int number) {
    return parameters[number];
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
    int count = insert.text().tailParameterCount();
    return slice(parameters.length - count, count);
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
    return insert.values(index).length;
  }

  @Override
  public final boolean computed() {
    return insert.computed(index);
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
    return insert.rowCount() > 1;
  }

  /**
   * The statement for this row alone, made from its insert's text or from one that returns more.
   */
  public final String sqlAlone(InsertText sent) {
    if (pins != null) {
      return insert.pinnedSql(sent, index, pins);
    }
    return insert.rowCount() == 1 ? sent.sql() : sent.sqlFor(List.of(tuple()));
  }

  private List<P> slice(int from, int count) {
    return count == 0 ? List.of() : Arrays.asList(parameters).subList(from, from + count);
  }
}
