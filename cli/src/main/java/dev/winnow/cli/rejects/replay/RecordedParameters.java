package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import java.io.ByteArrayInputStream;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** Makes of a recorded value what the loader binds as the program that sent it did. */
final class RecordedParameters {

  /** Classes whose text the database reads as the value itself. */
  private static final Pattern SELF_SPELLING =
      Pattern.compile(
          "object:(org\\.postgresql\\.|org\\.h2\\.api\\.|org\\.locationtech\\.|java\\.net\\.|java\\.time\\.).*");

  private final Dialect dialect;
  // PostgreSQL converts a value to its column's type only if it is sent with no type of its own.
  private final boolean strictTypes;

  RecordedParameters(Dialect dialect) {
    this.dialect = dialect;
    this.strictTypes = dialect.has(Trait.STRICT_PARAMETER_TYPES);
  }

  /**
   * A plain value, or a setter.
   *
   * @param direct whether it goes straight into its column, and not into an expression
   */
  @Nullable Object of(RecordedValue recorded, Column column, boolean direct)
      throws UnsendableRecord {
    TypeName type;
    Object value;
    try {
      type = TypeName.parse(recorded.type());
      value = type.read(recorded.json());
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
      return null;
    }
    if (value instanceof String text && type.base().startsWith("object:")) {
      requireSelfSpelling(text, type, column);
    }
    InputRow.Setter setter = setter(value, recorded.json(), type);
    if (setter != null) {
      return setter;
    }
    // The loader sends text without a type, for the column to read.
    return direct && strictTypes && !fits(value, column.type()) ? value.toString() : value;
  }

  /** Leaves the type of text to the statement, as a wire client does. */
  @Nullable Object untyped(@Nullable Object value) {
    return strictTypes && value instanceof String text
        ? (InputRow.Setter) (statement, index) -> statement.setObject(index, text, Types.OTHER)
        : value;
  }

  /** Null if the value's class says all. */
  private InputRow.@Nullable Setter setter(Object value, JsonNode json, TypeName type) {
    // Only with strict types is a LOB another thing than its content.
    if (!strictTypes && List.of("blob", "clob", "array").contains(type.base())) {
      return typed(value, type);
    }
    return switch (type.base()) {
      case "java_object" -> (statement, index) -> statement.setBytes(index, (byte[]) value);
      case "ascii_stream" ->
          (statement, index) ->
              statement.setAsciiStream(
                  index, new ByteArrayInputStream((byte[]) value), ((byte[]) value).length);
      case "blob" -> (statement, index) -> statement.setBlob(index, new SerialBlob((byte[]) value));
      case "clob" ->
          (statement, index) ->
              statement.setClob(index, new SerialClob(((String) value).toCharArray()));
      case "array" ->
          (statement, index) -> statement.setObject(index, arrayText(json, type), Types.OTHER);
      default -> typed(value, type);
    };
  }

  private static InputRow.@Nullable Setter typed(Object value, TypeName type) {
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
      return (statement, index) -> statement.setTimestamp(index, stamp, TypeName.calendarIn(zone));
    }
    if (zone != null && value instanceof Date date) {
      return (statement, index) -> statement.setDate(index, date, TypeName.calendarIn(zone));
    }
    if (zone != null && value instanceof Time time) {
      return (statement, index) -> statement.setTime(index, time, TypeName.calendarIn(zone));
    }
    return null;
  }

  private static boolean fits(Object value, Column.Type into) {
    return switch (into) {
      case TEXT, PADDED_TEXT -> true;
      case INTEGER, DECIMAL, FLOAT -> !(value instanceof String || value instanceof Boolean);
      case BOOLEAN -> value instanceof Boolean;
      default -> !(value instanceof String || value instanceof Boolean || value instanceof Number);
    };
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
            || dialect.has(Trait.OBJECTS_AS_TEXT)
            || SELF_SPELLING.matcher(type.base()).matches();
    if (!sentAsText || text.startsWith(name + "@")) {
      throw new UnsendableRecord(
          "%s was an object of the class %s, of which only a description was recorded. Write its value, and remove its entry in types."
              .formatted(column.name(), Terminal.shortened(name, 100)));
    }
  }
}
