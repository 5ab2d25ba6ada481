package dev.winnow.internal.sql;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Finds the value of a constant other than NULL. */
final class Literals {
  // Beyond these, arithmetic on the number or printing it could take unbounded time and memory.
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final int MAX_EXPONENT = 308;

  /** With an exponent a number is a double on most databases, which keeps this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private final Tokens tokens;
  private final Family family;

  Literals(Tokens tokens, Family family) {
    this.tokens = tokens;
    this.family = family;
  }

  /** The value of these tokens; null unless it is certain. */
  @Nullable Object valueOf(int from, int to) {
    int last = to - 1;
    if (tokens.kind(last) == TokenKind.NUMBER) {
      boolean signed = to - from == 2 && (tokens.is(from, '-') || tokens.is(from, '+'));
      BigDecimal number = signed || from == last ? number(last) : null;
      return number != null && tokens.is(from, '-') ? number.negate() : number;
    }
    if (from == last) {
      return tokens.isAny(from, "TRUE", "FALSE") ? (Object) tokens.is(from, "TRUE") : string(from);
    }
    if (to - from == 2) {
      return prefixed(from);
    }
    boolean escape = tokens.is(from, '{') && tokens.isAny(from + 1, "D", "T", "TS");
    if (escape && to - from == 4) {
      return string(from + 2);
    }
    Cursor cursor = new Cursor(tokens, new Span(from, last));
    return cursor.takeAny("TIME", "TIMESTAMP")
            && cursor.take("WITH", "TIME", "ZONE")
            && cursor.done()
        ? string(last)
        : null;
  }

  @Nullable String string(int i) {
    String value = tokens.string(i);
    // Oracle stores NULL for an empty string.
    return family == Family.ORACLE && "".equals(value) ? null : value;
  }

  private @Nullable Object prefixed(int prefix) {
    String value = string(prefix + 1);
    if (value == null) {
      return null;
    }
    boolean joined =
        tokens.end(prefix) == tokens.start(prefix + 1)
            && tokens.sql().charAt(tokens.end(prefix)) == '\'';
    return switch (tokens.word(prefix)) {
      case "DATE", "TIME", "TIMESTAMP", "_UTF8", "_UTF8MB3", "_UTF8MB4" -> value;
      // PostgreSQL reads N'' as CHAR, which sheds trailing spaces, and X'' as bits.
      case "N" -> joined && !(family == Family.POSTGRESQL && value.endsWith(" ")) ? value : null;
      case "X" -> joined && family != Family.POSTGRESQL ? hex(value) : null;
      // These reinterpret the bytes sent, which are certain only for ASCII.
      case "_LATIN1", "_ASCII" -> isAscii(value) ? value : null;
      case "_BINARY" -> isAscii(value) ? value.getBytes(StandardCharsets.US_ASCII) : null;
      default -> null;
    };
  }

  private static boolean isAscii(String value) {
    return value.chars().allMatch(c -> c < 0x80);
  }

  private static byte @Nullable [] hex(String digits) {
    return digits.length() % 2 == 0 && digits.chars().allMatch(HexFormat::isHexDigit)
        ? HexFormat.of().parseHex(digits)
        : null;
  }

  /** A long insert is mostly short numbers, so these are read where they stand. */
  private @Nullable BigDecimal number(int i) {
    String sql = tokens.sql();
    int end = tokens.end(i);
    long digits = 0;
    int scale = 0;
    for (int at = tokens.start(i); at < end; at++) {
      char c = sql.charAt(at);
      if (c == '.') {
        scale = end - at - 1;
      } else if (Lexer.isDigit(c) && digits < Long.MAX_VALUE / 100 && scale < MAX_EXPONENT) {
        digits = digits * 10 + (c - '0');
      } else {
        return number(tokens.text(i));
      }
    }
    return BigDecimal.valueOf(digits, scale);
  }

  private static @Nullable BigDecimal number(String text) {
    int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
    if (text.length() > MAX_NUMBER_LENGTH || (exponent >= 0 && text.length() - exponent > 6)) {
      return null;
    }
    BigDecimal number = new BigDecimal(text);
    boolean exact =
        exponent < 0
            || (number.precision() <= DOUBLE_DIGITS
                && Math.abs(number.precision() - number.scale() - 1) < MAX_EXPONENT);
    return exact ? number : null;
  }
}
