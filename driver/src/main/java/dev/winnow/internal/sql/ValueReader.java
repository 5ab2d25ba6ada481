package dev.winnow.internal.sql;

import dev.winnow.internal.sql.ValueText.Form;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a statement's values in order, numbering their parameters as it goes. */
final class ValueReader {
  // Beyond these, arithmetic on the number or printing it could take unbounded time and memory.
  private static final int MAX_NUMBER_LENGTH = 1000;
  private static final int MAX_EXPONENT = 308;

  /** With an exponent a number is a double on most databases, which keeps this many digits. */
  private static final int DOUBLE_DIGITS = 15;

  private final Tokens tokens;
  private final Family family;

  private final Casts casts;
  private int parameters;

  ValueReader(Tokens tokens) {
    this.tokens = tokens;
    this.family = tokens.family();
    this.casts = new Casts(tokens);
  }

  /** How many parameters the values read so far hold. */
  int parameters() {
    return parameters;
  }

  ValueText read(Span value) {
    TokenKind kind = value.to() - value.from() == 1 ? tokens.kind(value.from()) : TokenKind.END;
    Object known =
        kind == TokenKind.NUMBER
            ? constant(value.from(), value.to())
            : kind == TokenKind.STRING ? string(value.from()) : null;
    return known == null
        ? readAny(value)
        : new ValueText(tokens.text(value.from()), Form.LITERAL, parameters, 0, known);
  }

  private ValueText readAny(Span value) {
    Casts.Cast cast = uncast(value);
    int first = cast.operand().from();
    int end = cast.operand().to();
    CastType limit = cast.limit();
    if (!cast.keepsValue(family)) {
      return value(value, Form.EXPRESSION, null, null);
    }
    if (end - first == 1) {
      if (tokens.kind(first) == TokenKind.PARAMETER) {
        return value(value, limit == null ? Form.PARAMETER : Form.EXPRESSION, null, limit);
      }
      if (tokens.is(first, "NULL")) {
        return value(value, Form.LITERAL, null, null);
      }
      if (cast.operand().equals(value) && tokens.is(first, "DEFAULT")) {
        return value(value, Form.DEFAULT, null, null);
      }
    }
    Object literal = constant(first, end);
    boolean certain =
        literal != null
            && (cast.types().isEmpty() || readAsItIs(literal, end - first, cast.types().get(0)))
            && (limit == null || limit.leaves(literal));
    return certain
        ? value(value, Form.LITERAL, literal, null)
        : value(value, Form.EXPRESSION, null, null);
  }

  private Casts.Cast uncast(Span value) {
    int from = value.from();
    if (value.to() - from == 3
        && tokens.has(from + 1, "FORMAT", "JSON")
        && (tokens.isString(from)
            || tokens.kind(from) == TokenKind.PARAMETER
            || tokens.is(from, "NULL"))) {
      return new Casts.Cast(new Span(from, from + 1), List.of());
    }
    Casts.Cast cast = casts.of(value);
    // Only PostgreSQL's clients put brackets around the values that they spell out.
    return cast.types().isEmpty() && family != Family.POSTGRESQL
        ? new Casts.Cast(value, List.of())
        : cast;
  }

  /** A cast reads a string, but may round a number or turn it into something else. */
  private static boolean readAsItIs(Object literal, int length, CastType type) {
    CastType.Kind kind = type.array() ? CastType.Kind.UNKNOWN : type.kind();
    if (literal instanceof BigDecimal number) {
      return kind == CastType.Kind.DECIMAL
          || kind == CastType.Kind.DOUBLE
          || (kind == CastType.Kind.INTEGER && number.scale() == 0);
    }
    return literal instanceof Boolean ? kind == CastType.Kind.BOOLEAN : length == 1;
  }

  private ValueText value(
      Span span, Form form, @Nullable Object literal, @Nullable CastType limit) {
    int first = parameters;
    parameters += tokens.count(TokenKind.PARAMETER, span.from(), span.to());
    return new ValueText(
        tokens.text(span.from(), span.to()), form, first, parameters - first, literal, limit);
  }

  /**
   * The value of these tokens, if they are a constant other than NULL; null unless it is certain.
   */
  private @Nullable Object constant(int from, int to) {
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

  private @Nullable String string(int i) {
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
