package dev.winnow.proxy.postgres.values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the spellings that mean the same on every server, and under every setting. */
final class TextDecoder {
  private static final int MAX_NUMBER_LENGTH = 1_000;
  private static final int DIGITS_OF_A_LONG = 18;
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,3})?");
  private static final Pattern ZERO = Pattern.compile("[-+0.]*(?:[eE].*)?");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private TextDecoder() {}

  /** Null if the value is best left as text. */
  static @Nullable Object read(int type, byte[] bytes, int from, int to) {
    return switch (type) {
      case Oids.INT2, Oids.INT4, Oids.INT8 -> whole(bytes, from, to, type == Oids.INT8);
      case Oids.NUMERIC -> decimal(bytes, from, to);
      case Oids.FLOAT4, Oids.FLOAT8 -> floating(bytes, from, to, type == Oids.FLOAT4);
      case Oids.BOOL -> truth(ascii(bytes, from, to));
      case Oids.BYTEA -> binary(bytes, from, to);
      case Oids.UUID -> uuid(ascii(bytes, from, to));
      case Oids.DATE, Oids.TIME, Oids.TIMETZ, Oids.TIMESTAMP, Oids.TIMESTAMPTZ ->
          DateTimeParser.read(type, bytes, from, to);
      default -> null;
    };
  }

  private static @Nullable Object whole(byte[] bytes, int from, int to, boolean wide) {
    boolean negative = from < to && bytes[from] == '-';
    int first = negative || (from < to && bytes[from] == '+') ? from + 1 : from;
    if (first == to || to - first > MAX_NUMBER_LENGTH) {
      return null;
    }
    long number = 0;
    for (int at = first; at < to; at++) {
      if (bytes[at] < '0' || bytes[at] > '9') {
        return null;
      }
      number = number * 10 + (bytes[at] - '0');
    }
    if (to - first > DIGITS_OF_A_LONG) {
      BigInteger large = new BigInteger(ascii(bytes, from, to));
      return large.bitLength() < Long.SIZE ? (Object) large.longValue() : new BigDecimal(large);
    }
    long signed = negative ? -number : number;
    return wide || signed != (int) signed ? (Object) signed : (Object) (int) signed;
  }

  private static @Nullable BigDecimal decimal(byte[] bytes, int from, int to) {
    BigDecimal small = smallDecimal(bytes, from, to);
    if (small != null) {
      return small;
    }
    String text = number(bytes, from, to);
    return text == null ? null : new BigDecimal(text);
  }

  /** The usual case, without a pattern or a string. */
  private static @Nullable BigDecimal smallDecimal(byte[] bytes, int from, int to) {
    int first = from < to && bytes[from] == '-' ? from + 1 : from;
    if (first == to || to - first > DIGITS_OF_A_LONG) {
      return null;
    }
    long digits = 0;
    int point = -1;
    for (int at = first; at < to; at++) {
      if (bytes[at] >= '0' && bytes[at] <= '9') {
        digits = digits * 10 + (bytes[at] - '0');
      } else if (bytes[at] == '.' && point < 0 && at > first) {
        point = at;
      } else {
        return null;
      }
    }
    return BigDecimal.valueOf(first > from ? -digits : digits, point < 0 ? 0 : to - point - 1);
  }

  private static @Nullable Object floating(byte[] bytes, int from, int to, boolean single) {
    String text = number(bytes, from, to);
    if (text == null) {
      return null;
    }
    Number value = single ? (Number) Float.valueOf(text) : (Number) Double.valueOf(text);
    // The server refuses what Java rounds to infinity or to zero.
    boolean lost =
        Double.isInfinite(value.doubleValue())
            || (value.doubleValue() == 0 && !ZERO.matcher(text).matches());
    return lost ? null : value;
  }

  private static @Nullable String number(byte[] bytes, int from, int to) {
    String text = to - from > MAX_NUMBER_LENGTH ? "" : ascii(bytes, from, to);
    return NUMBER.matcher(text).matches() ? text : null;
  }

  private static @Nullable Boolean truth(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "t", "true", "y", "yes", "on", "1" -> true;
      case "f", "false", "n", "no", "off", "0" -> false;
      default -> null;
    };
  }

  private static @Nullable UUID uuid(String text) {
    return UUID_TEXT.matcher(text).matches() ? UUID.fromString(text) : null;
  }

  private static byte @Nullable [] binary(byte[] bytes, int from, int to) {
    if (to - from >= 2 && bytes[from] == '\\' && bytes[from + 1] == 'x') {
      try {
        return HexFormat.of().parseHex(ascii(bytes, from + 2, to));
      } catch (IllegalArgumentException notHex) {
        return null;
      }
    }
    for (int at = from; at < to; at++) {
      // Other bytes are escapes, or depend on the server's encoding.
      if (bytes[at] <= 0 || bytes[at] == '\\') {
        return null;
      }
    }
    return Arrays.copyOfRange(bytes, from, to);
  }

  private static String ascii(byte[] bytes, int from, int to) {
    return new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
  }
}
