package dev.winnow.proxy.rows;

import dev.winnow.internal.backend.Column;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Gives a value that came as text the Java type of its column, where the text can mean only one
 * value. The engine can then compare and screen it as it does a JDBC parameter.
 */
public final class ParameterTypes {
  private static final int MAX_LONG_DIGITS = 18;
  private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,100}(?:\\.\\d{1,100})?");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern TIMESTAMP =
      Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,6})?");
  private static final int DATE_LENGTH = "2026-01-31".length();

  private ParameterTypes() {}

  /** The typed value, or else the text itself. Binary columns are the protocol's matter. */
  public static Object of(String text, Column column) {
    try {
      return switch (column.type()) {
        case INTEGER -> isWhole(text) ? (Object) Long.parseLong(text) : text;
        case DECIMAL -> DECIMAL.matcher(text).matches() ? new BigDecimal(text) : text;
        case FLOAT -> DECIMAL.matcher(text).matches() ? number(text) : text;
        case BOOLEAN -> truth(text);
        case UUID -> UUID_TEXT.matcher(text).matches() ? UUID.fromString(text) : text;
        case DATE -> date(text);
        case TIMESTAMP ->
            TIMESTAMP.matcher(text).matches() && !text.startsWith("0000")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : text;
        default -> text;
      };
    } catch (DateTimeException noSuchDay) {
      return text;
    }
  }

  /** A whole number for an integer column is a long, though JavaScript sends it as a double. */
  static Number of(Number number, Column column) {
    boolean whole =
        number instanceof BigDecimal exact
            ? exact.scale() == 0 && exact.precision() <= MAX_LONG_DIGITS
            : number instanceof Double real && real == Math.rint(real) && Math.abs(real) < 0x1p53;
    return whole && column.type() == Column.Type.INTEGER ? (Number) number.longValue() : number;
  }

  /** A decimal has no negative zero. */
  private static Object number(String text) {
    BigDecimal number = new BigDecimal(text);
    return number.signum() == 0 && text.startsWith("-") ? text : number;
  }

  private static boolean isWhole(String text) {
    int from = text.startsWith("-") ? 1 : 0;
    return text.length() > from
        && text.length() <= MAX_LONG_DIGITS
        && allDigits(text, from, text.length());
  }

  private static Object truth(String text) {
    return switch (text) {
      case "t", "true", "TRUE" -> true;
      case "f", "false", "FALSE" -> false;
      default -> text;
    };
  }

  private static Object date(String text) {
    boolean iso =
        text.length() == DATE_LENGTH
            && text.charAt(4) == '-'
            && text.charAt(7) == '-'
            && allDigits(text, 0, 4)
            && allDigits(text, 5, 7)
            && allDigits(text, 8, 10)
            && !text.startsWith("0000");
    return iso
        ? LocalDate.of(
            Integer.parseInt(text, 0, 4, 10),
            Integer.parseInt(text, 5, 7, 10),
            Integer.parseInt(text, 8, 10, 10))
        : text;
  }

  private static boolean allDigits(String text, int from, int to) {
    for (int i = from; i < to; i++) {
      if (text.charAt(i) < '0' || text.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
