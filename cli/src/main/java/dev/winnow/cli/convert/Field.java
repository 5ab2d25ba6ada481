package dev.winnow.cli.convert;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Coercion;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.dialect.ValueRules;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A column, with all that decides how a text becomes its value.
 *
 * @param asText whether the database takes dates, times and UUIDs as text
 * @param rule what this database needs beyond the kind
 */
public record Field(Column column, ValueKind kind, boolean asText, ValueRule rule) {
  /** The fields of a table, in the order of its columns. */
  public static List<Field> of(Table table, DirectConnection connection)
      throws SQLException, DatabaseError {
    ValueRules rules = connection.dialect();
    List<Column> columns = table.facts().columns();
    Map<String, String> declared =
        columns.stream().anyMatch(rules::needsTypeName)
            ? typeNames(table.id(), connection.jdbc())
            : Map.of();
    Map<String, Coercion> coercions = rules.coercions(connection.backend(), table.facts());
    ValueRule zoned = null;
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      ValueKind kind = rules.kind(column, declared.getOrDefault(column.name(), ""));
      ValueRule rule = CoercionChecks.against(coercions.get(column.name()));
      if (kind == ValueKind.ZONED_TIMESTAMP) {
        zoned =
            zoned == null ? CoercionChecks.inZone(rules.sessionZone(connection.backend())) : zoned;
        rule = zoned;
      }
      fields.add(new Field(column, kind, rules.takesAsText(kind), rule));
    }
    return fields;
  }

  public String name() {
    return column.name();
  }

  public boolean numeric() {
    return switch (kind) {
      case INTEGER, FLAG, DECIMAL, INEXACT_DECIMAL, FLOAT -> true;
      default -> false;
    };
  }

  private static Map<String, String> typeNames(TableId table, Connection connection)
      throws SQLException {
    DatabaseMetaData catalog = connection.getMetaData();
    String schema = table.schema().isEmpty() ? null : table.schema();
    boolean schemas = catalog.supportsSchemasInDataManipulation();
    Map<String, String> names = new HashMap<>();
    try (ResultSet columns =
        catalog.getColumns(schemas ? null : schema, schemas ? schema : null, table.name(), "%")) {
      while (columns.next()) {
        // The names were taken as patterns, which other tables may match.
        String found = columns.getString("TABLE_SCHEM");
        if (table.name().equals(columns.getString("TABLE_NAME"))
            && (found == null || !schemas || found.equals(schema))) {
          names.put(
              columns.getString("COLUMN_NAME"),
              columns.getString("TYPE_NAME").toLowerCase(Locale.ROOT));
        }
      }
    }
    return names;
  }
}
