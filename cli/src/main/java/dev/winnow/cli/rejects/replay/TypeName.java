package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.internal.binding.PlainValues;
import java.sql.Date;
import java.sql.JDBCType;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a record's {@code types}, such as {@code timestamp in Asia/Tokyo as DATE}. It turns a
 * recorded value back into the Java value that was bound, and loads no class by name.
 *
 * @param element the type of an array's elements; empty for plain ones
 * @param calendar the zone of the calendar that the value was bound with
 * @param target the SQL type that the value was bound as
 * @param scale the scale that was given with that
 */
record TypeName(
    String base,
    String element,
    @Nullable ZoneId calendar,
    @Nullable JDBCType target,
    @Nullable Integer scale) {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\S*)(?: of (\\S+))?(?: in (\\S+))?(?: as (\\w+)(?:\\((-?\\d{1,9})\\))?)?(?: cast .+)?");
  // Words alone, as they become part of a statement.
  private static final Pattern CAST = Pattern.compile(" cast ((?:[\\w .\\[\\]]|\"[\\w ]++\")++)$");
  // No database holds more digits, and spelling out 1e999999999 would exhaust the heap.
  private static final int MAX_DIGITS = 200_000;
  private static final Pattern FLOATING =
      Pattern.compile("NaN|-?Infinity|-?[0-9.]+([eE][-+]?[0-9]+)?");

  private static final Pattern WITH_OFFSET = Pattern.compile(".*T.*[-+Z].*");

  /** The SQL type that the statement cast the value to; null if none. */
  static @Nullable String cast(String text) {
    Matcher cast = CAST.matcher(text);
    return cast.find() ? cast.group(1) : null;
  }

  /** Throws an unchecked exception for any other form. */
  static TypeName parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches() || (text.contains(" cast ") && cast(text) == null)) {
      throw new IllegalArgumentException("no type");
    }
    return new TypeName(
        parts.group(1),
        Objects.requireNonNullElse(parts.group(2), ""),
        parts.group(3) == null ? null : ZoneId.of(parts.group(3)),
        parts.group(4) == null ? null : JDBCType.valueOf(parts.group(4)),
        parts.group(5) == null ? null : Integer.valueOf(parts.group(5)));
  }

  /** The Java value that was bound. Throws an unchecked exception if it is not of this type. */
  @Nullable Object read(JsonNode json) {
    if (json.isNull()) {
      return null;
    }
    return switch (base) {
      case "", "plain", "expression" -> plain(json);
      case "double" -> Double.valueOf(floating(json));
      case "float" -> Float.valueOf(floating(json));
      case "binary", "blob", "ascii_stream", "java_object" ->
          Base64.getDecoder().decode(text(json));
      case "clob", "xml", "json" -> text(json);
      case "uuid" -> uuid(text(json));
      case "date", "time", "timestamp" -> sqlTime(iso(json));
      case "local_date" -> LocalDate.parse(text(json));
      case "local_time" -> LocalTime.parse(text(json));
      case "local_timestamp" -> LocalDateTime.parse(iso(json));
      case "time_with_offset" -> OffsetTime.parse(text(json));
      case "timestamp_with_offset" -> OffsetDateTime.parse(iso(json));
      case "timestamp_with_zone" -> ZonedDateTime.parse(iso(json));
      case "instant" -> Instant.parse(iso(json));
      case "object:java.time.Duration" -> Duration.parse(text(json));
      case "object:java.time.Period" -> Period.parse(text(json));
      case "array" -> parse(element).array(json);
      case "map" -> map(json);
      default -> {
        require(base.startsWith("object:"));
        yield text(json);
      }
    };
  }

  private static Object plain(JsonNode json) {
    if (json.isBoolean()) {
      return json.booleanValue();
    }
    if (json.isIntegralNumber() && json.canConvertToInt()) {
      return json.intValue();
    }
    if (json.isIntegralNumber() && json.canConvertToLong()) {
      return json.longValue();
    }
    if (json.isNumber()) {
      require(Math.abs((long) json.decimalValue().scale()) <= MAX_DIGITS);
      return json.decimalValue();
    }
    return text(json);
  }

  private static String floating(JsonNode json) {
    require(FLOATING.matcher(json.asText()).matches());
    return json.asText();
  }

  private static UUID uuid(String text) {
    UUID uuid = UUID.fromString(text);
    require(uuid.toString().equalsIgnoreCase(text));
    return uuid;
  }

  /** An array whose elements are of this type. */
  private @Nullable Object[] array(JsonNode json) {
    require(json.isArray());
    return json.valueStream().map(item -> item.isArray() ? array(item) : read(item)).toArray();
  }

  private static Map<String, @Nullable String> map(JsonNode json) {
    require(json.isObject());
    Map<String, @Nullable String> map = new LinkedHashMap<>();
    json.forEachEntry((key, value) -> map.put(key, value.isNull() ? null : text(value)));
    return map;
  }

  /** People type a space where ISO 8601 has a T. */
  private static String iso(JsonNode json) {
    return text(json).replace(' ', 'T');
  }

  private static String text(JsonNode json) {
    require(json.isTextual());
    return json.textValue();
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("not of its type");
    }
  }

  /**
   * Reads a date or time of {@code java.sql}, which is an instant, in the default zone, or in its
   * calendar's.
   *
   * @return a {@code java.time} value where no instant has this local time, which would shift it
   */
  @SuppressWarnings("JavaUtilDate")
  private Object sqlTime(String text) {
    if (WITH_OFFSET.matcher(text).matches()) {
      Instant instant = OffsetDateTime.parse(text).toInstant();
      // Timestamp.from overflows without a word.
      if (!Timestamp.from(instant).toInstant().equals(instant)) {
        throw new ArithmeticException("beyond the range of a Timestamp");
      }
      return asType(Timestamp.from(instant));
    }
    Object local =
        switch (base) {
          case "date" -> LocalDate.parse(text);
          case "time" -> LocalTime.parse(text);
          default ->
              text.contains("T") ? LocalDateTime.parse(text) : LocalDate.parse(text).atStartOfDay();
        };
    Calendar zoned = calendar == null ? null : calendarIn(calendar);
    Object moment = asType(PlainValues.instantOf(local, zoned));
    return local.equals(PlainValues.of(moment, zoned)) ? moment : local;
  }

  static Calendar calendarIn(ZoneId zone) {
    return new GregorianCalendar(TimeZone.getTimeZone(zone));
  }

  @SuppressWarnings("JavaUtilDate")
  private Object asType(Timestamp stamp) {
    return switch (base) {
      case "date" -> new Date(stamp.getTime());
      case "time" -> new Time(stamp.getTime());
      default -> stamp;
    };
  }
}
