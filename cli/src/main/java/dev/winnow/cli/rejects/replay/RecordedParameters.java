package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.vendor.h2.H2Dialect;
import dev.winnow.internal.vendor.sqlite.SqliteDialect;
import java.io.ByteArrayInputStream;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Base64;
import java.util.HexFormat;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;

/** Binds a recorded value as the program that sent it did. */
final class RecordedParameters {
  /** One parameter. */
  interface Binding {
    void bind(PreparedStatement statement, int index) throws SQLException;
  }

  /** Classes whose text the database reads as the value itself. */
  private static final Pattern SELF_SPELLING =
      Pattern.compile(
          "object:(org\\.postgresql\\.|org\\.h2\\.api\\.|org\\.locationtech\\.|java\\.net\\.|java\\.time\\.).*");

  private final Dialect dialect;
  // PostgreSQL converts a value to its column's type only if it is sent with no type of its own.
  private final boolean strictTypes;

  RecordedParameters(Dialect dialect) {
    this.dialect = dialect;
    this.strictTypes = dialect.traits().has(DatabaseTraits.Trait.STRICT_PARAMETER_TYPES);
  }

  /** The value's place in the statement. */
  String place(RecordedValue value) {
    String cast = TypeName.cast(value.type());
    if (cast != null) {
      return "CAST(? AS " + cast + ")";
    }
    return value.type().equals("json") && dialect instanceof H2Dialect ? "? FORMAT JSON" : "?";
  }

  /** For a value that goes straight into its column. */
  Binding of(RecordedValue value, Column column) throws UnsendableRecord {
    return TypeName.cast(value.type()) == null
        ? binding(value, column, column.type())
        : inExpression(value, column);
  }

  Binding inExpression(RecordedValue value, Column column) throws UnsendableRecord {
    // Text keeps its type, and so does anything else.
    JsonNode json = value.json();
    return binding(
        value,
        column,
        json.isNumber()
            ? Column.Type.DECIMAL
            : json.isBoolean() ? Column.Type.BOOLEAN : Column.Type.TEXT);
  }

  private Binding binding(RecordedValue recorded, Column column, Column.Type into)
      throws UnsendableRecord {
    TypeName type;
    Object value;
    try {
      type = TypeName.parse(recorded.type());
      value = JavaValues.of(recorded.json(), type);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException unreadable) {
      throw new UnsendableRecord(
          "the value of %s is not %s. Correct it, or its entry in types."
              .formatted(
                  column.name(),
                  recorded.type().isEmpty()
                      ? "text, a number or a truth value"
                      : "of the type " + Terminal.shortened(recorded.type(), 100)));
    }
    if (value == null) {
      return (statement, index) -> statement.setNull(index, strictTypes ? Types.OTHER : Types.NULL);
    }
    if (value instanceof String text && type.base().startsWith("object:")) {
      requireSelfSpelling(text, type, column);
    }
    return switch (type.base()) {
      case "java_object" -> (statement, index) -> statement.setBytes(index, (byte[]) value);
      case "ascii_stream" ->
          (statement, index) ->
              statement.setAsciiStream(
                  index, new ByteArrayInputStream((byte[]) value), ((byte[]) value).length);
      // Only there is a LOB another thing than its content.
      case "blob" ->
          strictTypes
              ? (statement, index) -> statement.setBlob(index, new SerialBlob((byte[]) value))
              : typed(value, type, into);
      case "clob" ->
          strictTypes
              ? (statement, index) ->
                  statement.setClob(index, new SerialClob(((String) value).toCharArray()))
              : typed(value, type, into);
      case "array" ->
          strictTypes ? untyped(arrayText(recorded.json(), type)) : typed(value, type, into);
      default -> typed(value, type, into);
    };
  }

  private Binding typed(Object value, TypeName type, Column.Type into) {
    JDBCType target = type.target();
    Integer scale = type.scale();
    ZoneId zone = type.calendar();
    if (target != null) {
      int code = target.getVendorTypeNumber();
      return scale == null
          ? (statement, index) -> statement.setObject(index, value, code)
          : (statement, index) -> statement.setObject(index, value, code, scale);
    }
    if (zone != null && value instanceof Timestamp stamp) {
      return (statement, index) -> statement.setTimestamp(index, stamp, Moments.calendar(zone));
    }
    if (zone != null && value instanceof Date date) {
      return (statement, index) -> statement.setDate(index, date, Moments.calendar(zone));
    }
    if (zone != null && value instanceof Time time) {
      return (statement, index) -> statement.setTime(index, time, Moments.calendar(zone));
    }
    if (strictTypes && !fits(value, into)) {
      return untyped(value.toString());
    }
    return (statement, index) -> statement.setObject(index, value);
  }

  private static boolean fits(Object value, Column.Type into) {
    return switch (into) {
      case TEXT, PADDED_TEXT -> true;
      case INTEGER, DECIMAL, FLOAT -> !(value instanceof String || value instanceof Boolean);
      case BOOLEAN -> value instanceof Boolean;
      default -> !(value instanceof String || value instanceof Boolean || value instanceof Number);
    };
  }

  private static Binding untyped(String text) {
    return (statement, index) -> statement.setObject(index, text, Types.OTHER);
  }

  /** An array as PostgreSQL spells it, which needs no name for the type of its elements. */
  private static String arrayText(JsonNode json, TypeName type) {
    if (json.isArray()) {
      return json.valueStream()
          .map(item -> arrayText(item, type))
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (json.isNull()) {
      return "NULL";
    }
    String text =
        type.element().equals("binary")
            ? "\\x" + HexFormat.of().formatHex(Base64.getDecoder().decode(json.asText()))
            : json.asText();
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  /** Of any other object a record has only its {@code toString()}, which may not be its value. */
  private void requireSelfSpelling(String text, TypeName type, Column column)
      throws UnsendableRecord {
    String name = type.base().substring("object:".length());
    boolean sentAsText =
        type.target() != null
            || dialect instanceof SqliteDialect
            || SELF_SPELLING.matcher(type.base()).matches();
    if (!sentAsText || text.startsWith(name + "@")) {
      throw new UnsendableRecord(
          "%s was an object of the class %s, of which only a description was recorded. Write its value, and remove its entry in types."
              .formatted(column.name(), Terminal.shortened(name, 100)));
    }
  }
}
