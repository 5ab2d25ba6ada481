package dev.winnow.internal.answer;

import dev.winnow.internal.binding.Lobs;
import dev.winnow.internal.binding.PlainValues;
import dev.winnow.internal.jdbc.ReturnedValue;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Gives a returned value as the type that a getter asks for. */
final class Conversions {
  private Conversions() {}

  /**
   * Converts a value.
   *
   * @param zoned whether a timestamp is an instant, and not a time on a wall clock
   * @param calendar the zone in which to read a wall clock; null for the default
   */
  static @Nullable Object of(
      ReturnedValue returned, Class<?> type, boolean zoned, @Nullable Calendar calendar)
      throws SQLException {
    Object value = returned.value();
    if (value == null) {
      return type.isPrimitive()
          ? java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(type, 1), 0)
          : null;
    }
    Class<?> boxed = MethodType.methodType(type).wrap().returnType();
    if (boxed.isInstance(value) && calendar == null) {
      return value;
    }
    String text =
        returned.text() != null
            ? returned.text()
            : value instanceof byte[] bytes
                ? new String(bytes, StandardCharsets.UTF_8)
                : value.toString();
    try {
      Object converted;
      if (Number.class.isAssignableFrom(boxed)) {
        converted =
            number(
                value instanceof Boolean truth
                    ? (truth ? "1" : "0")
                    : value instanceof Number ? value.toString() : text.trim(),
                boxed);
      } else if (Temporal.class.isAssignableFrom(boxed)
          || java.util.Date.class.isAssignableFrom(boxed)) {
        // java.sql.Time keeps only milliseconds.
        converted =
            value instanceof Time && boxed == LocalTime.class && text.matches("[\\d:.]+")
                ? LocalTime.parse(text)
                : moment(
                    value,
                    boxed,
                    zoned,
                    calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId());
      } else {
        converted = other(value, text, boxed);
      }
      if (converted != null) {
        return converted;
      }
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | ClassCastException failure) {
      throw new SQLDataException(
          "The returned value is no " + boxed.getSimpleName() + ".", "22018", failure);
    }
    throw new SQLDataException(
        "A returned " + value.getClass().getName() + " cannot be read as " + boxed.getName() + ".",
        "22018");
  }

  private static @Nullable Object number(String text, Class<?> type) {
    return switch (type.getSimpleName()) {
      case "Long" -> new BigDecimal(text).toBigInteger().longValueExact();
      case "Integer" -> new BigDecimal(text).toBigInteger().intValueExact();
      case "Short" -> new BigDecimal(text).toBigInteger().shortValueExact();
      case "Byte" -> new BigDecimal(text).toBigInteger().byteValueExact();
      case "BigInteger" -> new BigDecimal(text).toBigInteger();
      case "BigDecimal" -> new BigDecimal(text);
      case "Double" -> Double.valueOf(text);
      case "Float" -> Float.valueOf(text);
      default -> null;
    };
  }

  @SuppressWarnings("JavaUtilDate")
  private static @Nullable Object moment(Object value, Class<?> type, boolean zoned, ZoneId zone) {
    Object plain =
        zoned && value instanceof Timestamp stamp
            ? stamp.toInstant().atOffset(ZoneOffset.UTC)
            : PlainValues.of(value, null);
    // SQLite keeps a time as text, or as the milliseconds that its client sent.
    if (plain instanceof String text) {
      plain =
          text.contains("-")
              ? (text.contains(":")
                  ? LocalDateTime.parse(text.replace(' ', 'T'))
                  : LocalDate.parse(text))
              : LocalTime.parse(text);
    } else if (plain instanceof Number millis) {
      plain = Instant.ofEpochMilli(millis.longValue()).atZone(zone);
    }
    ZonedDateTime time;
    if (plain instanceof LocalDate date) {
      time = date.atStartOfDay(zone);
    } else if (plain instanceof LocalTime clock) {
      time = LocalDate.EPOCH.atTime(clock).atZone(zone);
    } else if (plain instanceof LocalDateTime local) {
      // Not by way of a zone, which would move a time that summer time skips.
      if (type == LocalDateTime.class) {
        return local;
      }
      time = local.atZone(zone);
    } else {
      time =
          plain instanceof Instant instant
              ? instant.atZone(zone)
              : ZonedDateTime.from((TemporalAccessor) Objects.requireNonNull(plain));
    }
    return switch (type.getName()) {
      case "java.sql.Timestamp", "java.util.Date" -> Timestamp.from(time.toInstant());
      case "java.sql.Date" ->
          new Date(
              time.withZoneSameInstant(zone)
                  .truncatedTo(ChronoUnit.DAYS)
                  .toInstant()
                  .toEpochMilli());
      case "java.sql.Time" ->
          new Time(time.withZoneSameInstant(zone).with(LocalDate.EPOCH).toInstant().toEpochMilli());
      case "java.time.LocalDate" -> time.toLocalDate();
      case "java.time.LocalTime" -> time.toLocalTime();
      case "java.time.LocalDateTime" -> time.withZoneSameInstant(zone).toLocalDateTime();
      case "java.time.OffsetDateTime" -> time.toOffsetDateTime();
      case "java.time.ZonedDateTime" -> time;
      case "java.time.Instant" -> time.toInstant();
      default -> null;
    };
  }

  private static @Nullable Object other(Object value, String text, Class<?> type)
      throws SQLException {
    return switch (type.getSimpleName()) {
      case "String" -> text;
      case "Boolean" ->
          value instanceof Number number
              ? number.doubleValue() != 0
              : text.matches("(?i)1|t|true|y|yes|on");
      case "UUID" -> UUID.fromString(text);
      case "Reader" -> new StringReader(text);
      case "Clob", "NClob" -> Lobs.standIn(NClob.class, text);
      case "byte[]" -> bytes(value, text);
      case "InputStream" -> new ByteArrayInputStream(bytes(value, text));
      case "Blob" -> Lobs.standIn(Blob.class, bytes(value, text));
      default -> null;
    };
  }

  private static byte[] bytes(Object value, String text) throws SQLException {
    if (value instanceof Blob blob) {
      return blob.getBytes(1, (int) blob.length());
    }
    return value instanceof byte[] bytes ? bytes : text.getBytes(StandardCharsets.UTF_8);
  }
}
