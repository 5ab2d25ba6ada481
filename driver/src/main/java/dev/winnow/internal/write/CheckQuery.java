package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Has the database work out one CHECK constraint for rows that are not in its table. */
final class CheckQuery {
  private static final int MAX_ROWS = 250;
  private static final int MAX_REMEMBERED = 20_000;

  private final Probes probes;
  private final Dialect dialect;
  private final Table table;
  private final TableFacts.Check check;
  private final List<Column> columns;
  private final String expression;
  private final @Nullable NumericCheck numericCheck;
  private final Set<List<@Nullable Object>> passed = new HashSet<>();

  private CheckQuery(
      Probes probes, Table table, TableFacts.Check check, List<Column> columns, String expression) {
    this.probes = probes;
    this.dialect = probes.dialect();
    this.table = table;
    this.check = check;
    this.columns = columns;
    this.expression = expression;
    this.numericCheck = NumericCheck.of(expression, columns);
  }

  /** Null if a query cannot give the expression its columns just as the table would. */
  static @Nullable CheckQuery of(Probes probes, Table table, TableFacts.Check check) {
    String expression = table.insertTraits().checks().get(check.name());
    List<Column> columns =
        table.facts().columns().stream()
            .filter(column -> check.columns().contains(column.name()))
            .toList();
    boolean possible =
        !columns.isEmpty()
            && columns.stream().allMatch(column -> probes.dialect().parameterAs(column) != null);
    return expression != null && possible
        ? new CheckQuery(probes, table, check, columns, expression)
        : null;
  }

  Fault fault() {
    return Fault.failedCheck(check.name(), check.columns());
  }

  /** What the columns would hold; null if that is not known. */
  @Nullable List<@Nullable Object> operands(TableRow row) {
    List<@Nullable Object> operands = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Object value = row.value(column);
      if (value == null
          ? column.identity()
          : value instanceof Row.Keyword && column.filling() != Column.Filling.NONE) {
        return null;
      }
      if (value == null || value instanceof Row.Keyword) {
        operands.add(null);
        continue;
      }
      // A column may drop trailing spaces, or make a number of the zero that it is given.
      if (!ScreenCoverage.converts(value, column)
          || (value instanceof String text && text.endsWith(" "))
          || column.identity()) {
        return null;
      }
      operands.add(
          column.type() == Column.Type.BOOLEAN
              ? value
              : row.layout().keyValues().normal(value, column));
    }
    return operands;
  }

  /** At least the rows that fail it. */
  BitSet mayFail(TableRows rows) {
    if (numericCheck != null) {
      return numericCheck.failing(rows);
    }
    BitSet all = new BitSet();
    all.set(0, rows.size());
    return all;
  }

  /** As {@link #operands}, but null if the check is known to pass them. */
  @Nullable List<@Nullable Object> operandsUnlessPassed(TableRow row) {
    if (numericCheck != null && numericCheck.failing(TableRows.of(row)).isEmpty()) {
      return null;
    }
    List<@Nullable Object> operands = operands(row);
    return operands == null || passed.contains(operands) ? null : operands;
  }

  /**
   * Those of the results of {@link #operandsUnlessPassed} for which the check fails; null if the
   * database cannot say.
   */
  @Nullable Set<List<@Nullable Object>> failing(Collection<List<@Nullable Object>> candidates)
      throws DatabaseError {
    List<List<@Nullable Object>> asked = new ArrayList<>(new LinkedHashSet<>(candidates));
    if (numericCheck != null) {
      return new HashSet<>(asked);
    }
    Set<List<@Nullable Object>> failing = new HashSet<>();
    for (List<List<@Nullable Object>> part : Sql.slices(asked, MAX_ROWS)) {
      List<List<@Nullable Object>> answer =
          probes.optional(() -> probes.backend().select(query(part)));
      if (answer == null) {
        return null;
      }
      answer.forEach(row -> failing.add(part.get(Integer.parseInt(String.valueOf(row.get(0))))));
    }
    if (passed.size() > MAX_REMEMBERED) {
      passed.clear();
    }
    asked.stream().filter(operands -> !failing.contains(operands)).forEach(passed::add);
    return failing;
  }

  /** The union with the empty table gives the values their columns' collations. */
  private Sql query(List<List<@Nullable Object>> rows) {
    String names =
        columns.stream()
            .map(column -> dialect.quote(column.name()))
            .collect(Collectors.joining(", "));
    Sql query =
        Sql.of(
            "SELECT winnow_row FROM (SELECT 0 AS winnow_row, "
                + names
                + " FROM "
                + dialect.quote(table.id())
                + " WHERE 1=0");
    boolean list = dialect.has(Trait.VALUES_IS_A_QUERY);
    for (int i = 0; i < Sql.paddedSize(rows.size()); i++) {
      int row = Math.min(i, rows.size() - 1);
      query
          .text(list ? (i == 0 ? " UNION ALL VALUES (" : ", (") : " UNION ALL SELECT ")
          .text(Integer.toString(i));
      for (int column = 0; column < columns.size(); column++) {
        String[] around =
            Objects.requireNonNull(dialect.parameterAs(columns.get(column))).split("\\?", -1);
        query.text(", " + around[0]).parameter(rows.get(row).get(column)).text(around[1]);
      }
      query.text(list ? ")" : "");
    }
    // Without a LIMIT, MySQL applies the check to each bare value, before it has its column's type.
    return query
        .text(list ? "" : " LIMIT " + Integer.MAX_VALUE)
        .text(") winnow_rows WHERE winnow_row < ")
        .parameter((long) rows.size())
        .text(" AND NOT (" + expression + ")");
  }
}
