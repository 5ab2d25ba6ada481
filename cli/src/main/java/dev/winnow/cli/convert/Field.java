package dev.winnow.cli.convert;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.vendor.postgres.PostgresDialect;
import dev.winnow.internal.vendor.sqlite.SqliteDialect;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * A column, with all that decides how a text becomes its value.
 *
 * @param asText whether the database takes dates, times and UUIDs as text
 * @param rule what this database needs beyond the kind
 */
public record Field(Column column, Kind kind, boolean asText, ValueRule rule) {
  private static final String H2_ZONE =
      "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'TIME ZONE'";

  /** The ways of converting. */
  public enum Kind {
    TEXT,
    INTEGER,
    /** A small integer, which also stands for a truth value. */
    FLAG,
    DECIMAL,
    /** A decimal that the database keeps as a double. */
    INEXACT_DECIMAL,
    FLOAT,
    BOOLEAN,
    BINARY,
    UUID,
    DATE,
    TIME,
    TIMESTAMP,
    ZONED_TIMESTAMP,
    JSON,
    /** The database reads the text. */
    OTHER
  }

  /** The fields of a table, in the order of its columns. */
  public static List<Field> of(Table table, Dialect dialect, Connection connection)
      throws SQLException {
    boolean sqlite = dialect instanceof SqliteDialect;
    List<Column> columns = table.facts().columns();
    boolean familiesSuffice =
        !sqlite
            && columns.stream()
                .map(Column::type)
                .noneMatch(
                    Set.of(Column.Type.TIME, Column.Type.TIMESTAMP, Column.Type.OTHER)::contains);
    Map<String, String> declared = familiesSuffice ? Map.of() : typeNames(table.id(), connection);
    boolean mysql = dialect.traits().has(DatabaseTraits.Trait.ZERO_GENERATES_KEY);
    boolean postgres = dialect instanceof PostgresDialect;
    Map<String, ValueRule> rules = Map.of();
    if (mysql) {
      rules = MySqlRules.of(dialect.quote(table.id()), connection);
    } else if (postgres && columns.stream().anyMatch(own -> own.type() == Column.Type.OTHER)) {
      rules = PostgresRules.of(dialect.quote(table.id()), connection);
    }
    ValueRule zone = null;
    List<Field> fields = new ArrayList<>();
    for (Column column : columns) {
      String type = declared.getOrDefault(column.name(), "");
      Kind kind = sqlite ? onSqlite(column, type) : kind(column, type, mysql);
      ValueRule rule = rules.getOrDefault(column.name(), ValueRule.NONE);
      if (kind == Kind.ZONED_TIMESTAMP) {
        if (zone == null) {
          zone =
              mysql
                  ? SessionZone.ofMySql(connection)
                  : SessionZone.named(connection, postgres ? "SHOW TimeZone" : H2_ZONE);
        }
        rule = zone;
      }
      fields.add(new Field(column, kind, sqlite || (mysql && kind == Kind.UUID), rule));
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

  public boolean dated() {
    return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.ZONED_TIMESTAMP;
  }

  private static Kind kind(Column column, String type, boolean mysql) {
    boolean zoned = type.endsWith("tz") || type.contains("with time zone");
    Column.Range range = column.range();
    return switch (column.type()) {
      case TEXT, PADDED_TEXT -> Kind.TEXT;
      case INTEGER ->
          range != null && range.max().bitLength() <= Byte.SIZE ? Kind.FLAG : Kind.INTEGER;
      case DECIMAL -> Kind.DECIMAL;
      case FLOAT -> Kind.FLOAT;
      case BOOLEAN -> Kind.BOOLEAN;
      case BINARY -> Kind.BINARY;
      case UUID -> Kind.UUID;
      case DATE -> Kind.DATE;
      case TIME -> zoned ? Kind.OTHER : Kind.TIME;
      case TIMESTAMP ->
          zoned || (mysql && type.equals("timestamp")) ? Kind.ZONED_TIMESTAMP : Kind.TIMESTAMP;
      case OTHER -> {
        if (zoned && type.startsWith("timestamp")) {
          yield Kind.ZONED_TIMESTAMP;
        }
        yield type.startsWith("json")
            ? Kind.JSON
            : mysql && type.equals("bit") ? Kind.FLAG : Kind.OTHER;
      }
    };
  }

  /** SQLite stores anything anywhere, so the declared type is all that tells what is meant. */
  private static Kind onSqlite(Column column, String type) {
    if (column.type() != Column.Type.DECIMAL) {
      return type.equals("tinyint") ? Kind.FLAG : kind(column, "", false);
    }
    return switch (type.replaceFirst("[ (].*", "")) {
      case "decimal", "numeric", "number", "dec" -> Kind.INEXACT_DECIMAL;
      case "bool", "boolean" -> Kind.BOOLEAN;
      case "date" -> Kind.DATE;
      case "time" -> Kind.TIME;
      case "datetime", "timestamp", "timestamptz" -> Kind.TIMESTAMP;
      case "uuid" -> Kind.UUID;
      case "json" -> Kind.JSON;
      default -> Kind.OTHER;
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
