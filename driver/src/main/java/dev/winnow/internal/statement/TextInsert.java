package dev.winnow.internal.statement;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ReturningList;
import dev.winnow.internal.sql.Selection;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.ValueText;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT as the application prepared or sent it, whether through JDBC or over the wire.
 *
 * @param <P> the front's form of a bound parameter
 */
public abstract class TextInsert<P> implements InsertShape {
  /** All that an insert is apart from its text. Those that read a text alike are equal. */
  public interface Context<P> {
    TextInsert<P> read(String sql);
  }

  private record Pinned(InsertText text, int tuple, Row.Pins pins, String sql) {}

  private final InsertText text;
  // Arrays, as each value of each row is looked up here.
  private final ValueText[][] values;
  private final BitSet computed = new BitSet(0);
  private final boolean template;
  private final int stride;
  private boolean limited;
  private final @Nullable ReturningList returning;
  // Working it out is slow, and row after row asks for the same.
  private @Nullable Pinned lastPinned;

  /**
   * Takes the text apart.
   *
   * @param decodes whether the front knows the value of an expression
   */
  protected TextInsert(InsertText text, Predicate<ValueText> decodes) {
    this.text = text;
    this.template = text.tuples().size() == 1 && text.parameterCount() > 0;
    this.stride = text.bindsArrays() ? text.tuples().get(0).parameterCount() : 0;
    this.returning = text.returningList();
    this.values = new ValueText[text.tuples().size()][];
    for (int i = 0; i < values.length; i++) {
      values[i] = text.tuples().get(i).values().toArray(ValueText[]::new);
      for (ValueText value : values[i]) {
        if (value.limit() != null) {
          limited = true;
        } else if (value.form() == ValueText.Form.EXPRESSION && !decodes.test(value)) {
          computed.set(i);
        }
      }
    }
  }

  protected abstract Context<P> context();

  public final InsertText text() {
    return text;
  }

  @Override
  public final List<Identifier> table() {
    return text.table();
  }

  @Override
  public final @Nullable List<Identifier> columns() {
    return text.columns();
  }

  @Override
  public final boolean upsert() {
    return text.upsert();
  }

  @Override
  public final boolean passesOverRows() {
    return text.passesOverRows();
  }

  @Override
  public final boolean ignoresIdentityValues() {
    return text.ignoresIdentityValues();
  }

  @Override
  public final Syntax syntax() {
    return text.syntax();
  }

  /** How many tuples it has, which are its rows unless it binds arrays. */
  public final int rowCount() {
    return values.length;
  }

  @Override
  public final @Nullable ReturningList returning() {
    return returning;
  }

  @Override
  public boolean returnsRows() {
    return returning != null;
  }

  @Override
  public boolean mayReturn(Column column) {
    return returning != null && returning.mayInclude(column.name());
  }

  @Override
  public final boolean template() {
    return template;
  }

  /** How many rows an execution has, whose parameters are those of {@link Selection#spread}. */
  protected final int rowCount(P[] execution) {
    return stride == 0 ? values.length : (execution.length - text.parameterCount()) / stride;
  }

  /** How many parameters each row has if it binds arrays; else 0. */
  final int stride() {
    return stride;
  }

  /** Whether any value has a {@link ValueText#limit}. */
  final boolean limited() {
    return limited;
  }

  final ValueText[] values(int tuple) {
    return values[tuple];
  }

  final boolean computed(int tuple) {
    return computed.get(tuple);
  }

  /** The statement for one row, some of whose values have been fixed. */
  final String pinnedSql(InsertText sent, int tuple, Row.Pins pins) {
    Pinned known = lastPinned;
    if (known == null
        || !known.text().equals(sent)
        || known.tuple() != tuple
        || !sameColumns(known.pins(), pins)) {
      String sql =
          sent.sqlWithParameters(
              text.tuples().get(tuple),
              pins.replaced().keySet(),
              List.copyOf(pins.added().keySet()),
              pins.implied(),
              pins.overriding());
      known = new Pinned(sent, tuple, pins, sql);
      lastPinned = known;
    }
    return known.sql();
  }

  /** Whether rows with these pins have the same statement, apart from their values. */
  public static boolean sameColumns(Row.@Nullable Pins one, Row.@Nullable Pins other) {
    if (one == null || other == null) {
      return one == null && other == null;
    }
    return one.overriding() == other.overriding()
        && one.replaced().keySet().equals(other.replaced().keySet())
        && Arrays.equals(one.added().keySet().toArray(), other.added().keySet().toArray())
        && one.implied().equals(other.implied());
  }
}
