package dev.winnow.cli.convert;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.Coercion;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.dialect.ValueRules;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A column, with all that decides how a text becomes its value.
 *
 * @param asText whether the database takes dates, times and UUIDs as text
 * @param array whether the database reads its text as one of PostgreSQL's arrays
 * @param rule what this database needs beyond the kind
 */
public record Field(Column column, ValueKind kind, boolean asText, boolean array, ValueRule rule) {
  /** The fields of a table, in the order of its columns. */
  public static List<Field> of(Table table, DirectConnection connection)
      throws SQLException, DatabaseError {
    ValueRules rules = connection.dialect();
    List<Column> columns = table.facts().columns();
    TableFacts target =
        new TableFacts(table.target(), columns, List.of(), List.of(), List.of(), List.of(), null);
    Map<String, DeclaredType> declared = DeclaredType.of(target, connection);
    Map<String, Coercion> coercions = rules.coercions(connection.backend(), target);
    ValueRule zoned = null;
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      DeclaredType type = declared.getOrDefault(column.name(), DeclaredType.UNKNOWN);
      ValueKind kind = rules.kind(column, type.name());
      ValueRule rule =
          kind == ValueKind.OTHER && type.collection()
              ? CoercionChecks.NO_TEXT
              : CoercionChecks.against(
                  coercions.getOrDefault(column.name(), type.coercion(column, kind)));
      if (kind == ValueKind.ZONED_TIMESTAMP) {
        zoned =
            zoned == null ? CoercionChecks.inZone(rules.sessionZone(connection.backend())) : zoned;
        rule = rule.then(zoned);
      }
      fields.add(
          new Field(
              column,
              kind,
              rules.takesAsText(kind),
              kind == ValueKind.OTHER && type.name().startsWith("_"),
              rule));
    }
    return fields;
  }

  /** One of no table, which takes any value of its kind. */
  public static Field any(ValueKind kind) {
    return new Field(
        new Column("", Column.Type.OTHER, 0, -1, null, true, Column.Filling.NONE, true),
        kind,
        false,
        false,
        ValueRule.NONE);
  }

  public String name() {
    return column.name();
  }

  public boolean dated() {
    return kind == ValueKind.DATE
        || kind == ValueKind.TIMESTAMP
        || kind == ValueKind.ZONED_TIMESTAMP;
  }

  public boolean numeric() {
    return switch (kind) {
      case INTEGER, FLAG, DECIMAL, INEXACT_DECIMAL, FLOAT -> true;
      default -> false;
    };
  }
}
