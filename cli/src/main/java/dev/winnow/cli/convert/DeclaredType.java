package dev.winnow.cli.convert;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.Coercion;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column's type as the client's metadata names it.
 *
 * @param name in lower case
 * @param size its precision
 * @param digits after the point, or of a second; -1 if unknown
 */
record DeclaredType(String name, int size, int digits) {
  static final DeclaredType UNKNOWN = new DeclaredType("", 0, -1);

  private static final Pattern INTERVAL =
      Pattern.compile("interval (?:\\w+ to )?(?:year|month|day|hour|minute|second)");
  private static final String SECOND_DIGITS =
      "SELECT DATETIME_PRECISION FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? AND COLUMN_NAME = ?";

  /** By column name. */
  static Map<String, DeclaredType> of(TableFacts facts, DirectConnection connection)
      throws SQLException {
    TableId table = facts.id();
    DatabaseMetaData catalog = connection.jdbc().getMetaData();
    String schema = table.schema().isEmpty() ? null : table.schema();
    boolean schemas = catalog.supportsSchemasInDataManipulation();
    Map<String, DeclaredType> types = new HashMap<>();
    try (ResultSet columns =
        catalog.getColumns(schemas ? null : schema, schemas ? schema : null, table.name(), "%")) {
      while (columns.next()) {
        // The names were taken as patterns, which other tables may match.
        String found = columns.getString("TABLE_SCHEM");
        if (table.name().equals(columns.getString("TABLE_NAME"))
            && (found == null || !schemas || found.equals(schema))) {
          String column = columns.getString("COLUMN_NAME");
          String name = columns.getString("TYPE_NAME").toLowerCase(Locale.ROOT);
          int size = columns.getInt("COLUMN_SIZE");
          int digits = columns.getInt("DECIMAL_DIGITS");
          if (columns.wasNull()) {
            digits = -1;
          }
          types.put(column, new DeclaredType(name, size, digits));
        }
      }
    }
    for (Column column : facts.columns()) {
      DeclaredType type = types.getOrDefault(column.name(), UNKNOWN);
      if (type.digits < 0 && column.scale() < 0 && type.temporal(column)) {
        types.put(
            column.name(),
            new DeclaredType(type.name, type.size, secondDigits(table, column, connection)));
      }
    }
    return types;
  }

  /** What the standard's types would change in silence; null if nothing. */
  @Nullable Coercion coercion(Column column, ValueKind kind) {
    if (kind == ValueKind.DECIMAL && name.equals("decfloat")) {
      return new Coercion.RoundsDigits(size);
    }
    int kept = column.scale() < 0 ? digits : column.scale();
    // The converter itself holds a time against the digits that its column tells.
    if (!temporal(column) || kept < 0 || (column.scale() >= 0 && kind != ValueKind.OTHER)) {
      return null;
    }
    return name.startsWith("interval")
        ? new Coercion.CutsInterval(lastField(), kept)
        : new Coercion.CutsTime(ValueKind.ZONED_TIMESTAMP, kept);
  }

  /** Whether it is an array or a row of the standard's, which would take a text for one element. */
  boolean collection() {
    return name.endsWith(" array") || name.contains(" array[") || name.startsWith("row(");
  }

  private boolean temporal(Column column) {
    return switch (column.type()) {
      case TIME, TIMESTAMP -> true;
      case TEXT, OTHER -> INTERVAL.matcher(name).matches() || name.endsWith(" with time zone");
      default -> false;
    };
  }

  private ChronoUnit lastField() {
    return ChronoUnit.valueOf(
        name.substring(name.lastIndexOf(' ') + 1).toUpperCase(Locale.ROOT) + "S");
  }

  /** HSQLDB's client does not tell them. */
  private static int secondDigits(TableId table, Column column, DirectConnection connection) {
    try (PreparedStatement query = connection.jdbc().prepareStatement(SECOND_DIGITS)) {
      query.setString(1, table.schema());
      query.setString(2, table.name());
      query.setString(3, column.name());
      try (ResultSet result = query.executeQuery()) {
        return result.next() ? result.getInt(1) : -1;
      }
    } catch (SQLException noSuchView) {
      return -1;
    }
  }
}
