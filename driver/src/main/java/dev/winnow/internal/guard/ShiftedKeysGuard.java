package dev.winnow.internal.guard;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.Mentions;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps children from a table whose generated keys are not what the program would count on. A
 * program that loads parents without asking for their keys can only guess them, by their places in
 * its input. One skipped row shifts the others, so each guess would name another parent.
 */
final class ShiftedKeysGuard implements Guard {
  private static final String REMEDY =
      "Send the parents' keys with their rows, ask for the generated keys, or query the parents before sending children; dependentWrites=allow lifts this check";

  /**
   * @param skipped the first row that was left out
   * @param columns those that the database numbered
   */
  private record Shift(long skipped, Table table, Set<String> columns) {
    boolean misleads(Link link) {
      return link.parent().table().equals(table.id())
          && !Collections.disjoint(columns, link.parent().names());
    }

    String cause() {
      return "row %d, for %s, was left out of a call that returned no generated keys"
          .formatted(skipped, table.id().name());
    }
  }

  private final Subject load;
  private final Map<TableId, Shift> shifts = new HashMap<>();
  private final Set<TableId> shiftedInTransaction = new HashSet<>();
  // The links of children that came before any row of their parents' table, and were not checked.
  private final Set<Link> earlyLinks = new HashSet<>();
  private final Set<Link> earlyInTransaction = new HashSet<>();

  ShiftedKeysGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) throws DatabaseError {
    if (shifts.isEmpty() || allowed()) {
      return;
    }
    for (TableRow row : rows) {
      checkChild(row, false);
    }
  }

  @Override
  public void beforeDirect(RowBatch rows) throws DatabaseError {
    if (shifts.isEmpty() || allowed()) {
      return;
    }
    long position = load.context().outcomes().progress().nextPosition();
    for (Row row : rows.rows(Row.class)) {
      checkChild(new TableRow(load.context().schema().layout(row), row, position), false);
    }
  }

  @Override
  public void afterRows(TableRows rows) throws DatabaseError {
    if (allowed()) {
      return;
    }
    TableRun.of(rows).forEach(run -> noteEarlyChildren(rows.get(run.from()).table()));
    // A file is one input, however it is cut into calls.
    if (rows.size() == 1 && rows.get(0).sent().source() == null) {
      return;
    }
    InsertResult call = load.context().outcomes().call().build(rows, null);
    if (call.storedRows() == rows.size()) {
      return;
    }
    Set<TableId> seen = new HashSet<>();
    // A stored row matters only once keys have shifted.
    for (int i = call.nextUnstored(0);
        i < rows.size();
        i = seen.isEmpty() ? call.nextUnstored(i + 1) : i + 1) {
      TableRow row = rows.get(i);
      if (!seen.isEmpty() && call.stored(i)) {
        checkChild(row, true);
      } else if (!call.stored(i) && call.result(i) == null && !seen.contains(row.table().id())) {
        Set<String> columns = untoldKeys(row);
        if (!columns.isEmpty()) {
          seen.add(row.table().id());
          shift(new Shift(row.position(), row.table(), columns));
        }
      }
    }
  }

  @Override
  public void beforeRead(Command query) {
    if (!shifts.isEmpty()) {
      Mentions text = Mentions.outsideStrings(query.sql(), query.syntax());
      shifts.keySet().removeIf(table -> names(text, table));
    }
  }

  @Override
  public void beforeCommand(Command command) throws DatabaseError {
    if (shifts.isEmpty() || allowed()) {
      return;
    }
    Mentions text = Mentions.outsideStrings(command.sql(), command.syntax());
    if (command.strictInserts() > 0) {
      checkInsert(text);
    } else if (text.tokens().indexOf("SELECT") == 0) {
      beforeRead(command);
    }
  }

  @Override
  public void rolledBackTo(long position) {
    shifts.values().removeIf(shift -> shift.skipped() >= position);
  }

  @Override
  public void transactionEnded(boolean committed) {
    if (!committed) {
      shifts.keySet().removeAll(shiftedInTransaction);
    }
    shiftedInTransaction.clear();
    earlyInTransaction.clear();
  }

  @Override
  public void borrowingEnded() {
    shifts.clear();
    earlyLinks.clear();
  }

  private boolean allowed() {
    return load.context().options().allowsDependentWrites();
  }

  private void shift(Shift shift) throws DatabaseError {
    Link early =
        Stream.concat(earlyLinks.stream(), earlyInTransaction.stream())
            .filter(shift::misleads)
            .findFirst()
            .orElse(null);
    if (early != null) {
      throw refusal(
              "Rows of %s came before their parents, and would join the wrong ones: %s. Winnow rolled back the transaction"
                  .formatted(early.child().table().name(), shift.cause()))
          .losingTransaction();
    }
    if (shifts.putIfAbsent(shift.table().id(), shift) == null) {
      shiftedInTransaction.add(shift.table().id());
    }
  }

  private void noteEarlyChildren(Table table) {
    boolean unchecked = table.has(TableTrait.LINKS_UNCHECKED);
    if (unchecked || load.transaction().hierarchies().deferred()) {
      for (Link link : table.constraints()) {
        if (!load.context().tablesSent().contains(link.parent().table())) {
          if (unchecked) {
            earlyLinks.add(link);
          } else if (link.deferred() || link.unenforced()) {
            earlyInTransaction.add(link);
          }
        }
      }
    }
  }

  /** The columns that the database numbers for such a row, without the program's being told. */
  private Set<String> untoldKeys(TableRow skipped) {
    InsertShape insert = skipped.sent().insert();
    boolean insertId =
        load.onWire()
            && load.context().dialect().has(Trait.LAST_KEY_IS_FIRST_ROW)
            && skipped.sent().source() == null;
    TableRow asSent = new TableRow(skipped.layout(), skipped.sent(), skipped.position());
    List<Column> generated = load.context().generatedKeys().of(asSent);
    Set<String> columns = new HashSet<>();
    for (Column column : skipped.table().facts().columns()) {
      boolean numbered =
          (column.type() == Column.Type.INTEGER || column.type() == Column.Type.DECIMAL)
              && ((generated.contains(column) && column.filling() != Column.Filling.COMPUTED)
                  || drawsOnSequence(asSent, column));
      if (numbered && !insert.mayReturn(column) && !(insertId && column.identity())) {
        columns.add(column.name());
      }
    }
    return columns;
  }

  private void checkChild(TableRow row, boolean written) throws DatabaseError {
    for (Link link : row.table().constraints()) {
      Shift shift = shifts.get(link.parent().table());
      if (shift != null && shift.misleads(link) && mayGuess(row, link)) {
        DatabaseError refusal =
            refusal(
                "Row %d, for %s, may point to the wrong row of %s: %s, so the other rows' keys have shifted. %s"
                    .formatted(
                        row.position(),
                        row.table().id().name(),
                        shift.table().id().name(),
                        shift.cause(),
                        written
                            ? "Winnow rolled back the transaction"
                            : "Winnow wrote no row of this call"));
        throw written ? refusal.losingTransaction() : refusal;
      }
    }
  }

  /** An insert whose rows Winnow does not see. One that reads the parents needs no guess. */
  private void checkInsert(Mentions text) throws DatabaseError {
    for (Shift shift : shifts.values()) {
      for (Link link : shift.table().incoming()) {
        TableId child = link.child().table();
        if (shift.misleads(link) && names(text, child) && !names(text, shift.table().id())) {
          throw refusal(
              "An insert into %s may point to the wrong rows of %s: %s, so the other rows' keys have shifted. It was not run"
                  .formatted(child.name(), shift.table().id().name(), shift.cause()));
        }
      }
    }
  }

  /** False if the row has no parent, or has the database find it. */
  private static boolean mayGuess(TableRow row, Link link) {
    for (Column column : link.child().columns()) {
      int position = row.layout().position(column);
      Object value = position < 0 ? Row.Keyword.DEFAULT : row.sent().value(position);
      Mentions expression = expression(row, value);
      if (value == null
          || (value instanceof Row.Keyword && column.filling() == Column.Filling.NONE)
          || (expression != null && names(expression, link.parent().table()))) {
        return false;
      }
    }
    return true;
  }

  private static boolean drawsOnSequence(TableRow row, Column column) {
    Mentions expression = expression(row, row.value(column));
    return expression != null
        && (expression.hasAny("NEXTVAL") || expression.hasSequence("NEXT", "VALUE"));
  }

  private static @Nullable Mentions expression(TableRow row, @Nullable Object value) {
    return value instanceof Row.Expression expression
        ? Mentions.outsideStrings(expression.sql(), row.sent().insert().syntax())
        : null;
  }

  private static boolean names(Mentions text, TableId table) {
    return text.hasAny(table.name().toUpperCase(Locale.ROOT));
  }

  private static DatabaseError refusal(String event) {
    return DatabaseError.refused(event + ". " + REMEDY + ".").withParts(event, REMEDY);
  }
}
