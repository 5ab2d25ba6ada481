package dev.winnow.proxy.mysql.packet;

import dev.winnow.proxy.text.WireCharset;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of values into the forms that the engine uses, and back. */
public final class FieldValues {
  private static final int MAX_NUMBER_LENGTH = 100;
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(?:\\.\\d+)?");

  private FieldValues() {}

  /** A bound parameter. Only the blob types are free of the client's character set. */
  public static @Nullable Object ofParameter(int type, byte[] bytes, WireCharset charset)
      throws MalformedPacketException {
    int code = FieldTypes.code(type);
    if (code == FieldTypes.NULL) {
      return null;
    }
    boolean blob =
        (code >= FieldTypes.TINY_BLOB && code <= FieldTypes.BLOB) || code == FieldTypes.GEOMETRY;
    return ofBinary(type, bytes, blob ? null : charset);
  }

  /**
   * A value of a result.
   *
   * @param charset null for a column of bytes
   */
  public static Object ofResult(
      RowFormat format, int type, byte[] bytes, @Nullable WireCharset charset)
      throws MalformedPacketException {
    if (format == RowFormat.BINARY) {
      return ofBinary(type, bytes, charset);
    }
    if (FieldTypes.width(type) < 0 && !FieldTypes.temporal(type)) {
      return ofString(type, bytes, charset);
    }
    String text = new String(bytes, StandardCharsets.US_ASCII);
    if (FieldTypes.temporal(type)) {
      return temporal(type, text);
    }
    return FieldTypes.integer(type) ? narrow(new BigInteger(text)) : (Object) Double.valueOf(text);
  }

  /** The bytes for a made-up value of a result; null if its column cannot show it. */
  public static byte @Nullable [] bytes(
      RowFormat format, int type, @Nullable Object value, WireCharset charset) {
    if (value == null) {
      return null;
    }
    Object plain = value instanceof Boolean truth ? (Object) (truth ? 1L : 0L) : value;
    if (format == RowFormat.BINARY && (FieldTypes.width(type) >= 0 || FieldTypes.temporal(type))) {
      return binary(type, plain);
    }
    return plain instanceof byte[] bytes ? bytes : charset.encode(text(plain));
  }

  /** A value as the server spells it. */
  public static String text(Object value) {
    if (value instanceof LocalDateTime time) {
      return java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
    return value instanceof BigDecimal number ? number.toPlainString() : value.toString();
  }

  private static Object ofBinary(int type, byte[] bytes, @Nullable WireCharset charset)
      throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(bytes);
    if (FieldTypes.integer(type)) {
      long bits = fields.longNumber(bytes.length);
      int unused = Long.SIZE - Byte.SIZE * bytes.length;
      return (type & FieldTypes.UNSIGNED) == 0
          ? (Object) (bits << unused >> unused)
          : bits >= 0 ? (Object) bits : new BigInteger(Long.toUnsignedString(bits));
    }
    return switch (FieldTypes.code(type)) {
      case FieldTypes.FLOAT -> Float.intBitsToFloat(fields.number(4));
      case FieldTypes.DOUBLE -> Double.longBitsToDouble(fields.longNumber(8));
      case FieldTypes.TIME -> duration(fields);
      case FieldTypes.DATE, FieldTypes.DATETIME, FieldTypes.TIMESTAMP -> temporal(type, fields);
      default -> ofString(type, bytes, charset);
    };
  }

  private static Object ofString(int type, byte[] bytes, @Nullable WireCharset charset) {
    int code = FieldTypes.code(type);
    if (code == FieldTypes.DECIMAL || code == FieldTypes.NEW_DECIMAL) {
      String text = WireCharset.UTF8.decode(bytes);
      return bytes.length <= MAX_NUMBER_LENGTH && NUMBER.matcher(text).matches()
          ? new BigDecimal(text)
          : text;
    }
    if (charset == null) {
      return code == FieldTypes.JSON ? WireCharset.UTF8.decode(bytes) : bytes;
    }
    return charset.decode(bytes);
  }

  private static Object narrow(BigInteger number) {
    return number.bitLength() < Long.SIZE ? (Object) number.longValue() : number;
  }

  /** Fields that are zero may be left off the end. */
  private static int part(PayloadReader fields, int bytes) throws MalformedPacketException {
    return fields.remaining() < bytes ? 0 : fields.number(bytes);
  }

  private static Object temporal(int type, PayloadReader fields) throws MalformedPacketException {
    int year = part(fields, 2);
    int month = part(fields, 1);
    int day = part(fields, 1);
    String date = padded(year, 4) + "-" + padded(month, 2) + "-" + padded(day, 2);
    return temporal(
        type, FieldTypes.code(type) == FieldTypes.DATE ? date : date + " " + clock(0, fields));
  }

  /** A zero date, or one that no calendar has, stays text. */
  private static Object temporal(int type, String text) {
    try {
      return switch (FieldTypes.code(type)) {
        case FieldTypes.TIME -> text;
        case FieldTypes.DATE -> LocalDate.parse(text);
        default -> LocalDateTime.parse(text.replace(' ', 'T'));
      };
    } catch (DateTimeException noSuchDay) {
      return text;
    }
  }

  private static String duration(PayloadReader fields) throws MalformedPacketException {
    String sign = part(fields, 1) == 0 ? "" : "-";
    return sign + clock(part(fields, 4), fields);
  }

  private static String clock(long days, PayloadReader fields) throws MalformedPacketException {
    String time =
        padded(24 * days + part(fields, 1), 2)
            + ":"
            + padded(part(fields, 1), 2)
            + ":"
            + padded(part(fields, 1), 2);
    int micros = part(fields, 4);
    return micros == 0 ? time : time + "." + padded(micros, 6);
  }

  private static String padded(long number, int digits) {
    String text = Long.toString(number);
    return "0".repeat(Math.max(0, digits - text.length())) + text;
  }

  private static byte @Nullable [] binary(int type, Object value) {
    PayloadBuilder payload = new PayloadBuilder();
    if (value instanceof Number number && FieldTypes.width(type) > 0) {
      long bits =
          switch (FieldTypes.code(type)) {
            case FieldTypes.FLOAT -> Float.floatToIntBits(number.floatValue());
            case FieldTypes.DOUBLE -> Double.doubleToLongBits(number.doubleValue());
            default -> number.longValue();
          };
      return payload.number(bits, FieldTypes.width(type)).build();
    }
    Object moment = value instanceof LocalDate date ? date.atStartOfDay() : value;
    if (!(moment instanceof LocalDateTime time)
        || !FieldTypes.temporal(type)
        || FieldTypes.code(type) == FieldTypes.TIME) {
      return null;
    }
    payload
        .number(time.getYear(), 2)
        .number(time.getMonthValue(), 1)
        .number(time.getDayOfMonth(), 1);
    if (FieldTypes.code(type) != FieldTypes.DATE) {
      payload.number(time.getHour(), 1).number(time.getMinute(), 1).number(time.getSecond(), 1);
      payload.number(time.getNano() / 1_000, 4);
    }
    return payload.build();
  }
}
