package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Syntax.Feature;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decodes string tokens. */
public final class Strings {
  private static final Pattern UNICODE_ESCAPE =
      Pattern.compile("\\\\(?:\\\\|(\\p{XDigit}{4})|\\+((?:0\\p{XDigit}|10)\\p{XDigit}{4}))");

  private Strings() {}

  /**
   * The value of the token between two offsets; null if it is no string, or depends on the server.
   */
  static @Nullable String decode(TokenKind kind, String sql, int start, int end, Syntax syntax) {
    return switch (kind) {
      case STRING -> plain(sql.substring(start + 1, end - 1), sql.charAt(start), syntax);
      case ESCAPE_STRING ->
          unescape(sql.substring(sql.indexOf('\'', start) + 1, end - 1), '\'', true);
      case DOLLAR_STRING -> {
        int body = sql.indexOf('$', start + 1) + 1;
        yield sql.substring(body, end - (body - start));
      }
      case Q_STRING -> sql.substring(sql.indexOf('\'', start) + 2, end - 2);
      default -> null;
    };
  }

  private static @Nullable String plain(String body, char quote, Syntax syntax) {
    if (body.indexOf('\\') >= 0 && syntax.has(Feature.BACKSLASH_ESCAPES)) {
      return unescape(body, quote, Family.of(syntax) == Family.POSTGRESQL);
    }
    return quote == '"' ? body.replace("\"\"", "\"") : body.replace("''", "'");
  }

  private static @Nullable String unescape(String body, char quote, boolean postgres) {
    StringBuilder value = new StringBuilder(body.length());
    int at = 0;
    while (at >= 0 && at < body.length()) {
      char c = body.charAt(at++);
      if (c != '\\') {
        value.append(c);
        at += c == quote ? 1 : 0;
      } else if (postgres) {
        at = appendPostgresEscape(body, at, value);
      } else {
        appendMySqlEscape(body.charAt(at++), value);
      }
    }
    return at < 0 ? null : value.toString();
  }

  private static void appendMySqlEscape(char escaped, StringBuilder value) {
    // These two keep their backslash, for the sake of LIKE.
    if (escaped == '%' || escaped == '_') {
      value.append('\\');
    }
    int known = "0bnrtZ".indexOf(escaped);
    value.append(known < 0 ? escaped : "\0\b\n\r\t\032".charAt(known));
  }

  /** Returns the offset after the escape, or -1 if its meaning is not certain. */
  private static int appendPostgresEscape(String body, int at, StringBuilder value) {
    char escaped = body.charAt(at);
    boolean octal = escaped >= '0' && escaped <= '7';
    if (!octal && "xuU".indexOf(escaped) < 0) {
      int known = "bfnrt".indexOf(escaped);
      value.append(known < 0 ? escaped : "\b\f\n\r\t".charAt(known));
      // Newer servers read \v as a vertical tab, older ones as the letter.
      return escaped == 'v' ? -1 : at + 1;
    }
    int radix = octal ? 8 : 16;
    int from = octal ? at : at + 1;
    int most = octal ? 3 : escaped == 'x' ? 2 : escaped == 'u' ? 4 : 8;
    int to = from;
    while (to < Math.min(body.length(), from + most)
        && body.charAt(to) < 0x80
        && Character.digit(body.charAt(to), radix) >= 0) {
      to++;
    }
    boolean unicode = most >= 4;
    long code = to == from ? 0 : Long.parseLong(body, from, to, radix);
    // A byte above ASCII means what the server's encoding makes of it.
    if (code == 0 || (unicode ? to - from < most || code > Character.MAX_CODE_POINT : code > 127)) {
      return -1;
    }
    value.appendCodePoint((int) code);
    return to;
  }

  /** Decodes the escapes of {@code U&"name"}, which H2 also uses in its messages. */
  public static String decodeUnicodeEscapes(String text) {
    return UNICODE_ESCAPE
        .matcher(text)
        .replaceAll(
            escape -> {
              String hex = escape.group(1) != null ? escape.group(1) : escape.group(2);
              int codePoint = hex == null ? '\\' : Integer.parseInt(hex, 16);
              return Matcher.quoteReplacement(Character.toString(codePoint));
            });
  }
}
