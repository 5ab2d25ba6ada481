package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Deletes the rows that a load replaces, in its transaction. No other table loses or changes a row.
 */
record ReplacedRows(DirectConnection connection, Set<TargetTable> tables) {
  void delete() throws SQLException {
    Set<TableId> ids = tables.stream().map(table -> table.table().id()).collect(Collectors.toSet());
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.setMaxRows(1);
      for (TargetTable table : tables) {
        requireDeletable(table, ids, statement);
      }
      List<TargetTable> left = new ArrayList<>(tables);
      while (!left.isEmpty()) {
        TargetTable next =
            left.stream()
                .filter(
                    table ->
                        pointingTo(table, left)
                            .allMatch(link -> link.child().equals(link.parent())))
                .findFirst()
                .orElse(left.get(0));
        // In a cycle, and where MySQL checks a table's link to itself row by row, the links go
        // first.
        for (TableFacts.ForeignKey link : pointingTo(next, left).toList()) {
          cut(link, statement);
        }
        statement.executeUpdate("DELETE FROM " + quote(next.table().target()));
        left.remove(next);
      }
    }
  }

  private void requireDeletable(TargetTable table, Set<TableId> ids, Statement statement)
      throws SQLException {
    TableFacts facts = table.table().facts();
    if (facts.engineWithoutRollback() != null) {
      throw Failure.fatal(
          "%1$s uses the %2$s engine, which cannot roll back, so its rows were not replaced. Run ALTER TABLE %1$s ENGINE=InnoDB."
              .formatted(table.name(), facts.engineWithoutRollback()));
    }
    Set<Map.Entry<TableId, List<String>>> children = new LinkedHashSet<>();
    facts
        .referencedBy()
        .forEach(link -> children.add(Map.entry(link.child(), link.childColumns())));
    table
        .table()
        .incoming()
        .forEach(link -> children.add(Map.entry(link.child().table(), link.child().names())));
    children.removeIf(child -> ids.contains(child.getKey()));
    for (Map.Entry<TableId, List<String>> child : children) {
      try (ResultSet any =
          statement.executeQuery(
              "SELECT 1 FROM "
                  + quote(child.getKey())
                  + " WHERE "
                  + each(child.getValue(), " IS NOT NULL", " AND "))) {
        if (any.next()) {
          throw Failure.fatal(
              "Rows of %1$s point to %2$s, and would lose their parents, so nothing was replaced. Load %1$s too, or use --mode upsert."
                  .formatted(child.getKey().name(), table.name()));
        }
      }
    }
  }

  private static Stream<TableFacts.ForeignKey> pointingTo(
      TargetTable parent, List<TargetTable> left) {
    return left.stream()
        .flatMap(child -> child.table().facts().foreignKeys().stream())
        .filter(link -> link.parent().equals(parent.table().id()));
  }

  private void cut(TableFacts.ForeignKey link, Statement statement) throws SQLException {
    TargetTable child =
        tables.stream()
            .filter(table -> table.table().id().equals(link.child()))
            .findFirst()
            .orElseThrow();
    List<String> nullable =
        child.fields().stream()
            .filter(
                field -> field.column().nullable() && link.childColumns().contains(field.name()))
            .map(Field::name)
            .toList();
    if (!nullable.isEmpty()) {
      statement.executeUpdate(
          "UPDATE " + quote(child.table().target()) + " SET " + each(nullable, " = NULL", ", "));
    }
  }

  private String each(List<String> columns, String after, String separator) {
    return columns.stream()
        .map(column -> connection.dialect().quote(column) + after)
        .collect(Collectors.joining(separator));
  }

  private String quote(TableId table) {
    return connection.dialect().quote(table);
  }
}
