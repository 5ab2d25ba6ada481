package dev.winnow.internal.write;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.dialect.SuspectedError;
import dev.winnow.internal.dialect.TableExpressions;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Lexer;
import dev.winnow.internal.sql.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values that caused an error, by having the database raise it again in a query. That
 * reads each value as its column's type, and works out the table's own expressions. It holds none
 * of the statement's other text and fires no trigger, so their faults do not recur.
 */
final class ValueProbe {
  private static final String SAVEPOINT = "winnow_value";
  private static final int MAX_ITEMS = 500;

  // Without a table, MariaDB would keep the warnings of the statement before.
  private static final String FROM_ONE_ROW = " FROM (SELECT 1 AS n) winnow_one";

  /**
   * One item of the query.
   *
   * @param fields the row's values that it reads
   */
  private record Item(Sql sql, Set<Column> fields) {}

  private final Probes probes;
  private final Dialect dialect;
  private final Table table;
  private @Nullable TableExpressions expressions;
  private boolean conditionsRead;
  private boolean blamedAny;

  ValueProbe(Probes probes, Table table) {
    this.probes = probes;
    this.dialect = probes.dialect();
    this.table = table;
  }

  /** Whether an error that is on no allow-list may yet be the fault of one of these rows. */
  static boolean suspects(Probes probes, List<TableRow> rows, DatabaseError error) {
    SuspectedError suspected = probes.suspectedError(error);
    return suspected != null
        && (suspected.computed() || Probes.anyRareType(rows.get(0).layout().columns()));
  }

  /**
   * Throws a suspected error unless one of the rows is to blame, so that a wrong statement fails
   * whole. Once a row has been, halving the rows is the cheaper way to the next.
   */
  void requireCulprit(List<TableRow> rows, DatabaseError error) throws DatabaseError {
    for (int i = 0; i < rows.size() && !blamedAny; i++) {
      if (rowError(rows.get(i), error) != null) {
        error.atRow(i);
      }
    }
    if (!blamedAny) {
      throw unblamed(error);
    }
  }

  /** Makes a row error of one that is on no allow-list, or throws it. */
  RowError blame(TableRow row, DatabaseError error) throws DatabaseError {
    RowError proven = rowError(row, error);
    if (proven == null) {
      throw unblamed(error);
    }
    return proven;
  }

  /** The columns whose values caused a row error that names none; empty if that is not found. */
  List<String> fields(TableRow row, DatabaseError error) throws DatabaseError {
    if (!dialect.has(Trait.SELECT_WITHOUT_FROM)) {
      return List.of();
    }
    if (!conditionsRead) {
      dialect.readConditions(probes.backend(), table.target(), expressions());
      conditionsRead = true;
    }
    List<Column> fields = reproduce(row, error, true);
    return names(fields.isEmpty() ? failingConditions(row) : fields);
  }

  private @Nullable RowError rowError(TableRow row, DatabaseError error) throws DatabaseError {
    SuspectedError suspected = probes.suspectedError(error);
    if (suspected == null) {
      return null;
    }
    List<Column> fields = reproduce(row, error, suspected.computed());
    // The constants of a prepared row are the program's own.
    if (fields.stream()
        .allMatch(
            column ->
                row.sent().insert().template()
                    && row.sent().constant(row.layout().position(column)))) {
      return null;
    }
    blamedAny = true;
    return new RowError(suspected.code(), null, names(fields));
  }

  /** The rollback that made room for the query must not save a transaction from the error. */
  private DatabaseError unblamed(DatabaseError error) {
    if (dialect.has(Trait.ERROR_ABORTS_TRANSACTION)) {
      try {
        probes.backend().select(Sql.of("SELECT winnow_repeats_the_failure_of_an_insert"));
      } catch (DatabaseError intended) {
        // The caller is to see the insert's own.
      }
    }
    return error;
  }

  private List<Column> reproduce(TableRow row, DatabaseError error, boolean computed)
      throws DatabaseError {
    List<Item> items = computed ? computations(row) : readings(row, error);
    Backend backend = probes.backend();
    // An expression may call a function that writes.
    boolean undoes = !items.isEmpty() && computed && row.sent().computed();
    if (undoes) {
      backend.savepoint(SAVEPOINT);
    }
    Item found = first(items, error, computed);
    if (undoes) {
      backend.rollBackTo(SAVEPOINT);
      backend.release(SAVEPOINT);
    }
    return found == null
        ? List.of()
        : row.layout().columns().stream().filter(found.fields()::contains).toList();
  }

  /** Each plain value as its type. Where the error points into the statement, only its text. */
  private List<Item> readings(TableRow row, DatabaseError error) throws DatabaseError {
    List<Item> items = new ArrayList<>();
    for (Column column : row.layout().columns()) {
      Object value = row.value(column);
      if (!stated(value) || value instanceof Row.Expression) {
        continue;
      }
      if (error.detail().position() == 0) {
        items.add(reading(column, cell(row, column)));
      } else if (value instanceof String) {
        items.add(reading(column, new Sql.Parameter(value)));
      }
    }
    return items;
  }

  private List<Item> computations(TableRow row) throws DatabaseError {
    List<Item> items = new ArrayList<>();
    for (Column column : row.layout().columns()) {
      Object value = row.value(column);
      // A plain value may stand under a cast of the statement's own.
      if (stated(value)) {
        items.add(reading(column, cell(row, column)));
      }
    }
    for (String expression : expressions().evaluated()) {
      Item item = evaluation(expression, row);
      if (!item.fields().isEmpty()) {
        items.add(item);
      }
    }
    return items;
  }

  /** The first item that fails just as the insert did. */
  private @Nullable Item first(List<Item> items, DatabaseError error, boolean computed)
      throws DatabaseError {
    if (items.isEmpty()) {
      return null;
    }
    if (items.size() <= MAX_ITEMS) {
      DatabaseError raised = failure(items, error);
      if (raised == null) {
        return null;
      }
      if (items.size() == 1) {
        boolean same =
            raised.code() == error.code()
                && (error.code() != 0 || raised.state().equals(error.state()))
                && (probes.rowError(error) != null || probes.suspectedError(raised) != null)
                && (computed || dialect.summary(raised).equals(dialect.summary(error)));
        return same ? items.get(0) : null;
      }
    }
    Item early = first(items.subList(0, items.size() / 2), error, computed);
    return early != null
        ? early
        : first(items.subList(items.size() / 2, items.size()), error, computed);
  }

  private @Nullable DatabaseError failure(List<Item> items, DatabaseError sought)
      throws DatabaseError {
    Sql query = new Sql();
    for (Item item : items) {
      query.text(query.parts().isEmpty() ? "SELECT " : ", ");
      item.sql().parts().forEach(query::add);
      query.text(" IS NULL");
    }
    query.text(FROM_ONE_ROW);
    List<DatabaseError> raised = new ArrayList<>(1);
    probes.attempt(
        () -> probes.backend().select(query),
        error -> raised.add(error) && (probes.unanswerable(error) || dialect.badStatement(error)));
    if (!raised.isEmpty()) {
      return raised.get(0);
    }
    return dialect.warnedOf(probes.backend(), sought) ? sought : null;
  }

  private List<Column> failingConditions(TableRow row) throws DatabaseError {
    for (Map.Entry<String, String> condition : expressions().conditions().entrySet()) {
      Column column = table.column(new Identifier(condition.getKey(), true));
      if (column != null && stated(row.value(column))) {
        Sql query = Sql.of("SELECT 1" + FROM_ONE_ROW + " WHERE NOT ");
        evaluation(condition.getValue(), row).sql().parts().forEach(query::add);
        if (!probes.selectIfPossible(query).isEmpty()) {
          return List.of(column);
        }
      }
    }
    return List.of();
  }

  private Item reading(Column column, Sql.Part value) throws DatabaseError {
    Sql sql = Sql.of("(SELECT ");
    TableExpressions.Cast cast = cast(column);
    // Without a table, MySQL does not work out what it knows not to be NULL.
    sql.text(cast.before()).add(value).text(cast.after() + FROM_ONE_ROW + ")");
    return new Item(sql, Set.of(column));
  }

  private Item evaluation(String expression, TableRow row) throws DatabaseError {
    Item item = new Item(new Sql(), new HashSet<>());
    evaluate(expression, row, item, Set.of());
    return item;
  }

  /** Adds a subquery that gives the expression its columns as the table would have filled them. */
  private void evaluate(String expression, TableRow row, Item item, Set<Column> beingFilled)
      throws DatabaseError {
    Sql sql = item.sql().text("(SELECT " + expression + " FROM (SELECT 1 AS winnow_row");
    for (Column column : columnsIn(expression, row)) {
      TableExpressions.Cast cast = cast(column);
      Object value = row.value(column);
      String filling = expressions().fillings().get(column.name());
      sql.text(", " + cast.before());
      if (stated(value)) {
        sql.add(cell(row, column));
        item.fields().add(column);
      } else if (value == null) {
        sql.text("NULL");
        item.fields().add(column);
      } else if (filling == null || column.identity() || beingFilled.contains(column)) {
        sql.text("NULL");
      } else {
        Set<Column> nested = new HashSet<>(beingFilled);
        nested.add(column);
        evaluate(filling, row, item, nested);
      }
      sql.text(cast.after() + " AS " + dialect.quote(column.name()));
    }
    sql.text(") " + dialect.quote(table.id().name()) + ")");
  }

  private Set<Column> columnsIn(String expression, TableRow row) {
    Tokens tokens = Lexer.lex(expression, row.sent().insert().syntax());
    Set<Column> columns = new LinkedHashSet<>();
    for (int i = 0; i < tokens.size(); i++) {
      Identifier name = tokens.identifier(i);
      boolean isType = i > 0 && (tokens.has(i - 1, "AS") || tokens.unquoted(i - 1).endsWith(":"));
      Column column = name == null || isType || tokens.has(i + 1, "(") ? null : table.column(name);
      if (column != null) {
        columns.add(column);
      }
    }
    return columns;
  }

  private static boolean stated(@Nullable Object value) {
    return value != null && !(value instanceof Row.Keyword);
  }

  private static Sql.Part cell(TableRow row, Column column) {
    return row.learned().containsKey(column)
        ? new Sql.Parameter(row.value(column))
        : new Sql.Cell(row.sent(), row.layout().position(column));
  }

  private TableExpressions.Cast cast(Column column) throws DatabaseError {
    return expressions().casts().getOrDefault(column.name(), new TableExpressions.Cast("", ""));
  }

  private TableExpressions expressions() throws DatabaseError {
    if (expressions == null) {
      TableExpressions read = new TableExpressions();
      // A view gives the columns their types, and its table has the expressions.
      for (TableId id : new LinkedHashSet<>(List.of(table.id(), table.target()))) {
        probes.optional(
            () -> {
              dialect.readExpressions(probes.backend(), id, table.facts().columns(), read);
              return read;
            });
      }
      expressions = read;
    }
    return expressions;
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }
}
