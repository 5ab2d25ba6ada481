package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Brings a value to a normal form: the one that its column would store, whatever its Java type.
 *
 * <p>Two keys that the database may tell apart never share a normal form. One key may have two, and
 * then the database is asked. So an instant is never made a local time, nor the reverse: that
 * depends on the session's zone, and loses an hour when clocks go back.
 */
public final class KeyValues {
  // No column holds more digits, and rounding 1e999999999 would take minutes.
  private static final int MAX_DIGITS = 2_000;
  private static final long MAX_SECONDS = 1L << 50;
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");
  private static final Pattern ISO_DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private final boolean truncatesSeconds;

  KeyValues(boolean truncatesSeconds) {
    this.truncatesSeconds = truncatesSeconds;
  }

  static boolean exact(Column column) {
    return column.type() == Column.Type.INTEGER || column.type() == Column.Type.DECIMAL;
  }

  /** The normal form of a value that is not NULL. */
  public Object normal(Object value, Column column) {
    return switch (column.type()) {
      case INTEGER, DECIMAL, FLOAT, BOOLEAN -> number(value, column);
      case TEXT -> textOrBytes(value);
      case PADDED_TEXT -> textOrBytes(value) instanceof String text ? unpadded(text) : other(value);
      case UUID -> value instanceof String text ? text.toLowerCase(Locale.ROOT) : other(value);
      case DATE ->
          local(moment(value)) instanceof LocalDateTime time ? time.toLocalDate() : other(value);
      case TIMESTAMP -> timestamp(moment(value), column.scale());
      case BINARY, TIME, OTHER -> other(value);
    };
  }

  /**
   * A normal form as a column of another type would have it. Storing may round a value, but
   * comparing does not.
   */
  Object comparedWith(Object normal, Column column) {
    if (normal instanceof BigDecimal && exact(column)) {
      return normal;
    }
    boolean hasTime =
        local(normal) instanceof LocalDateTime time
            && !time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return hasTime && column.type() == Column.Type.DATE ? normal : normal(normal, column);
  }

  /** The value as a number; null if it is none, or is absurdly long. */
  public static @Nullable BigDecimal decimal(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    if (value instanceof Integer || value instanceof Long) {
      return BigDecimal.valueOf(((Number) value).longValue());
    }
    if (!(value instanceof Number || value instanceof String)) {
      return null;
    }
    try {
      BigDecimal number = value instanceof BigDecimal given ? given : parse(value.toString());
      return number != null && Math.abs((long) number.scale()) <= MAX_DIGITS ? number : null;
    } catch (NumberFormatException notANumber) {
      return null;
    }
  }

  /**
   * A key without case, accents, padding or offset: equal for keys that the database may equate.
   */
  public static Object folded(Object key) {
    if (key instanceof List<?> parts) {
      return parts.stream().map(KeyValues::folded).toList();
    }
    if (key instanceof String text) {
      if (ascii(text)) {
        return unpadded(text).toLowerCase(Locale.ROOT);
      }
      String bare =
          ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD)).replaceAll("");
      return unpadded(bare).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }
    return local(key);
  }

  /**
   * Adds a value to a digest of 64 bits. Unlike a hash code, it is the same for two values only by
   * rare chance.
   */
  public static long digest(long earlier, @Nullable Object value) {
    Object form = value == null ? null : other(value);
    String text = form == null ? "" : spell(form);
    long digest = mix(earlier, form == null ? -1 : text.length());
    for (int i = 0; i < text.length(); i++) {
      digest = mix(digest, text.charAt(i));
    }
    return digest;
  }

  private static long mix(long digest, int unit) {
    long mixed = (digest + unit + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 29);
  }

  /** Spells a normal form for people. */
  public static String spell(Object normal) {
    if (normal instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    return text(normal);
  }

  private static boolean ascii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable BigDecimal parse(String text) {
    return text.length() > MAX_DIGITS ? null : new BigDecimal(text.trim());
  }

  private static Object number(Object value, Column column) {
    if (value instanceof Long) {
      return value;
    }
    if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    BigDecimal number = decimal(value);
    if (number == null) {
      return value instanceof byte[] ? other(value) : value.toString();
    }
    boolean rounded = exact(column) && column.scale() >= 0 && number.scale() > column.scale();
    return canonical(rounded ? number.setScale(column.scale(), RoundingMode.HALF_UP) : number);
  }

  private static Object canonical(BigDecimal number) {
    BigDecimal stripped = number.stripTrailingZeros();
    if (stripped.scale() <= 0 && stripped.toBigInteger().bitLength() < Long.SIZE) {
      return stripped.longValue();
    }
    return stripped;
  }

  /** Bytes that are no UTF-8 stay bytes, as all such would decode to the same character. */
  private static Object textOrBytes(Object value) {
    if (value instanceof byte[] bytes) {
      String text = new String(bytes, StandardCharsets.UTF_8);
      return Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes) ? text : other(value);
    }
    return value instanceof ByteBuffer ? value : text(value);
  }

  private static String text(Object value) {
    return value instanceof BigDecimal number && decimal(number) != null
        ? number.toPlainString()
        : value.toString();
  }

  public static String unpadded(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }

  private static Object moment(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    if (value instanceof OffsetDateTime
        || value instanceof ZonedDateTime
        || value instanceof Instant) {
      Instant instant = Instant.from((TemporalAccessor) value);
      // Java's extremes stand for infinity, and cannot be moved to another offset.
      return Math.abs(instant.getEpochSecond()) > MAX_SECONDS
          ? value.toString()
          : instant.atOffset(ZoneOffset.UTC);
    }
    if (value instanceof String text) {
      try {
        return ISO_DATE.matcher(text).matches()
            ? LocalDate.parse(text).atStartOfDay()
            : LocalDateTime.parse(text.replace(' ', 'T'));
      } catch (DateTimeException otherSpelling) {
        return text;
      }
    }
    return value;
  }

  /** An instant as this process's clock shows it; anything else as it is. */
  private static Object local(Object normal) {
    return normal instanceof OffsetDateTime instant
        ? instant.atZoneSameInstant(ZoneId.systemDefault()).toLocalDateTime()
        : normal;
  }

  private Object timestamp(Object moment, int digits) {
    if (moment instanceof OffsetDateTime instant) {
      return ((LocalDateTime) timestamp(instant.toLocalDateTime(), digits))
          .atOffset(ZoneOffset.UTC);
    }
    if (!(moment instanceof LocalDateTime time)) {
      return other(moment);
    }
    if (digits < 0 || digits >= 9 || time.getYear() == LocalDateTime.MAX.getYear()) {
      return time;
    }
    long step = (long) Math.pow(10, 9 - digits);
    long nanos = time.toLocalTime().toNanoOfDay() + (truncatesSeconds ? 0 : step / 2);
    return time.toLocalDate().atStartOfDay().plusNanos(nanos / step * step);
  }

  private static Object other(Object value) {
    if (value instanceof Object[] elements) {
      // An array's own text is a hash. Lengths keep the elements apart, whatever they hold.
      return Arrays.stream(elements)
          .map(element -> element == null ? null : spell(other(element)))
          .map(text -> text == null ? "NULL" : text.length() + ":" + text)
          .collect(Collectors.joining(",", "{", "}"));
    }
    if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }
    BigDecimal number = value instanceof Number ? decimal(value) : null;
    if (number != null) {
      return canonical(number);
    }
    return value instanceof ByteBuffer ? value : value.toString();
  }
}
