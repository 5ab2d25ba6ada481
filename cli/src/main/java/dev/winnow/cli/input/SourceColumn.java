package dev.winnow.cli.input;

import dev.winnow.cli.convert.ColumnType;
import dev.winnow.cli.file.Records.Form;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ValueKind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of another database's result. Its values are read as the database spells them, since a
 * client may round, shift or refuse one that it converts.
 *
 * @param asNumber whether a client would spell it as something else: bits as bytes, a year as a
 *     date
 * @param inUtc whether its times are instants that the session spells in UTC, without an offset
 */
record SourceColumn(int index, ColumnType type, boolean asNumber, boolean inUtc) {
  static SourceColumn of(ResultSetMetaData shape, int index, Dialect dialect) throws SQLException {
    String name = shape.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    int size = Math.max(0, shape.getPrecision(index));
    int scale = shape.getScale(index);
    boolean mySql = dialect.has(Trait.MYSQL_LITERALS);
    // MySQL's clients take any TINYINT(1) for a truth value, and a YEAR for a date.
    if (mySql
        && (name.matches("bit|boolean|year|tinyint.*")
            || shape.getColumnType(index) == Types.BIT)) {
      return new SourceColumn(
          index,
          size > 63
              ? new ColumnType(ValueKind.DECIMAL, 20, 0)
              : new ColumnType(ValueKind.INTEGER, size > 30 ? 0 : 10, 0),
          name.matches("bit|year"),
          false);
    }
    boolean instant = mySql && name.equals("timestamp");
    boolean zoned = instant || name.endsWith("tz") || name.contains("with time zone");
    ColumnType type =
        switch (shape.getColumnType(index)) {
          case Types.TINYINT, Types.SMALLINT -> new ColumnType(ValueKind.INTEGER, 10, 0);
          // SQLite's are all long.
          case Types.INTEGER ->
              new ColumnType(
                  ValueKind.INTEGER, shape.isSigned(index) && size > 0 && size <= 32 ? 10 : 0, 0);
          case Types.BIGINT ->
              shape.isSigned(index)
                  ? ColumnType.of(ValueKind.INTEGER)
                  : new ColumnType(ValueKind.DECIMAL, 20, 0);
          case Types.NUMERIC, Types.DECIMAL ->
              name.equals("decfloat") || scale < 0 || scale > size
                  ? ColumnType.of(ValueKind.DECIMAL)
                  : new ColumnType(ValueKind.DECIMAL, size, scale);
          case Types.REAL, Types.FLOAT, Types.DOUBLE ->
              ColumnType.of(name.equals("money") ? ValueKind.TEXT : ValueKind.FLOAT);
          case Types.BOOLEAN, Types.BIT ->
              ColumnType.of(name.equals("bit") && size > 1 ? ValueKind.TEXT : ValueKind.BOOLEAN);
          case Types.DATE -> ColumnType.of(ValueKind.DATE);
          case Types.TIME -> ColumnType.of(zoned ? ValueKind.TEXT : ValueKind.TIME);
          case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
              new ColumnType(
                  zoned ? ValueKind.ZONED_TIMESTAMP : ValueKind.TIMESTAMP,
                  0,
                  Math.min(9, Math.max(6, scale)));
          case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
              new ColumnType(ValueKind.BINARY, size, 0);
          case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR ->
              new ColumnType(ValueKind.TEXT, size, 0);
          default -> ColumnType.of(ValueKind.TEXT);
        };
    ColumnType named =
        name.startsWith("json")
            ? ColumnType.of(ValueKind.JSON)
            : name.equals("uuid") ? ColumnType.of(ValueKind.UUID) : type;
    return new SourceColumn(index, named, false, instant);
  }

  /** Whether the database spells its values with fewer digits than they have. */
  static boolean losesDigits(ResultSetMetaData shape, int index, Dialect dialect)
      throws SQLException {
    return dialect.has(Trait.MYSQL_LITERALS) && shape.getColumnType(index) == Types.REAL;
  }

  Form form() {
    return switch (type.kind()) {
      case TEXT -> Form.STRING;
      case BINARY -> Form.BYTES;
      case JSON -> Form.JSON;
      default -> Form.LITERAL;
    };
  }

  /** Null for NULL. */
  @Nullable String text(ResultSet row) throws SQLException {
    if (asNumber) {
      long number = row.getLong(index);
      return row.wasNull() ? null : Long.toUnsignedString(number);
    }
    if (type.kind() == ValueKind.BINARY) {
      byte[] bytes = row.getBytes(index);
      return bytes == null ? null : "\\x" + HexFormat.of().formatHex(bytes);
    }
    String text = row.getString(index);
    return text != null && inUtc ? text + "Z" : text;
  }
}
