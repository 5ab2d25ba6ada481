package dev.winnow.cli.convert;

import dev.winnow.cli.convert.Conventions.Clue;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.ErrorCode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers with either decimal sign, and with or without separators between thousands. */
record NumberParser(@Nullable Clue givenSign, Conventions conventions) {
  // No column holds more digits, and spelling out 1e999999999 would exhaust the heap.
  private static final int MAX_DIGITS = 1_000;
  private static final int DIGITS_OF_A_LONG = 18;
  private static final long NO_DIGITS = Long.MIN_VALUE;
  private static final Pattern WITH_POINT = spelling("\\.", ",");
  private static final Pattern WITH_COMMA = spelling(",", "\\.");
  private static final Pattern THOUSANDS = Pattern.compile("[-+\\u2212]?[1-9]\\d{0,2}\\.000");
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)nan|[-+]?inf(inity)?");

  static @Nullable Clue clue(String text) {
    if (text.length() > MAX_DIGITS) {
      return null;
    }
    // Most numbers are plain, and every one of a file may be asked about.
    int at = plainPoint(text);
    if (at >= 0 && text.length() - at != 4) {
      return at == text.length() ? null : Clue.DECIMAL_POINT;
    }
    String number = usual(text);
    boolean point = WITH_POINT.matcher(number).matches();
    return point == WITH_COMMA.matcher(number).matches()
        ? null
        : point ? Clue.DECIMAL_POINT : Clue.DECIMAL_COMMA;
  }

  Object integer(String text, Column column, boolean literal)
      throws UnconvertibleValue, AmbiguousValue {
    long plain = digits(text, -1);
    if (plain != NO_DIGITS) {
      return narrowest(plain);
    }
    if (!literal && givenSign == null && THOUSANDS.matcher(usual(text)).matches()) {
      conventions.requireShownSign();
    }
    BigDecimal number = exact(text, literal);
    if (!literal && number.scale() < 0 && number.precision() > 2) {
      throw new UnconvertibleValue("has lost its last digits, as long numbers do in a spreadsheet");
    }
    if (number.stripTrailingZeros().scale() > 0) {
      throw new UnconvertibleValue("holds whole numbers, and this one would be rounded");
    }
    BigInteger whole = number.toBigIntegerExact();
    if (whole.bitLength() < Long.SIZE) {
      return narrowest(whole.longValue());
    }
    Column.Range range = column.range();
    if (range == null || whole.signum() < 0 || whole.compareTo(range.max()) > 0) {
      throw tooLarge();
    }
    return new BigDecimal(whole);
  }

  BigDecimal decimal(String text, Column column, boolean literal)
      throws UnconvertibleValue, AmbiguousValue {
    BigDecimal number = exact(text, literal);
    if (column.scale() >= 0) {
      requireScale(number, column.scale());
    }
    return number.scale() < 0 ? number.setScale(0) : number;
  }

  static void requireScale(BigDecimal number, int kept) throws UnconvertibleValue {
    if (number.scale() > kept
        && number.signum() != 0
        && number.stripTrailingZeros().scale() > kept) {
      throw new UnconvertibleValue(
          "keeps " + kept + " digits after the point, and would be rounded");
    }
  }

  Double floating(String text, boolean literal) throws UnconvertibleValue, AmbiguousValue {
    if (plainPoint(text) < 0 && NOT_FINITE.matcher(text).matches()) {
      return text.equalsIgnoreCase("nan")
          ? Double.NaN
          : text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    BigDecimal number = exact(text, literal);
    double nearest = number.doubleValue();
    if (Double.isInfinite(nearest) || (nearest == 0 && number.signum() != 0)) {
      throw tooLarge();
    }
    return nearest;
  }

  static BigDecimal fittingDouble(BigDecimal number) throws UnconvertibleValue {
    double nearest = number.doubleValue();
    boolean asLong = number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
    if (!asLong
        && (Double.isInfinite(nearest) || BigDecimal.valueOf(nearest).compareTo(number) != 0)) {
      throw new UnconvertibleValue(
          "has more digits than this database keeps, and would be rounded");
    }
    return number;
  }

  private BigDecimal exact(String text, boolean literal) throws UnconvertibleValue, AmbiguousValue {
    if (text.length() > MAX_DIGITS) {
      throw tooLarge();
    }
    int point = plainPoint(text);
    // Only with three digits after it may a point lie between thousands.
    boolean plain =
        point == text.length()
            || (point >= 0 && text.length() - point != 4 && givenSign != Clue.DECIMAL_COMMA);
    long digits = plain ? digits(text, point) : NO_DIGITS;
    if (digits != NO_DIGITS) {
      return BigDecimal.valueOf(digits, Math.max(0, text.length() - point - 1));
    }
    try {
      BigDecimal number = new BigDecimal(literal || plain ? text : respelled(usual(text)));
      if (Math.abs((long) number.scale()) > MAX_DIGITS) {
        throw tooLarge();
      }
      return number;
    } catch (NumberFormatException hugeExponent) {
      throw tooLarge();
    }
  }

  private String respelled(String text) throws UnconvertibleValue, AmbiguousValue {
    boolean point = WITH_POINT.matcher(text).matches();
    boolean comma = WITH_COMMA.matcher(text).matches();
    if (!point && !comma) {
      throw new UnconvertibleValue("is not a number (see --null)");
    }
    Clue sign = givenSign;
    if (sign == null) {
      sign =
          !comma || (text.indexOf(',') < 0 && text.indexOf('.') < 0)
              ? Clue.DECIMAL_POINT
              : conventions.sign(text, point ? null : Clue.DECIMAL_COMMA);
    }
    boolean byComma = sign == Clue.DECIMAL_COMMA;
    if (byComma ? !comma : !point) {
      throw new UnconvertibleValue(
          "is not a number with a decimal " + (byComma ? "comma" : "point (see --decimal-comma)"));
    }
    StringBuilder digits = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit == (byComma ? ',' : '.')) {
        digits.append('.');
      } else if (unit == '-' || unit == '\u2212') {
        digits.append('-');
      } else if (Character.isLetterOrDigit(unit)) {
        digits.append(unit);
      }
    }
    return digits.toString();
  }

  /** With ASCII's digits, and a minus in front where accountants put brackets or one behind. */
  private static String usual(String text) {
    char[] units = text.toCharArray();
    for (int i = 0; i < units.length; i++) {
      if (units[i] >= '\uFF0B' && units[i] <= '\uFF19') {
        units[i] = (char) (units[i] - '\uFF10' + '0');
      }
    }
    String narrow = new String(units);
    if (narrow.startsWith("(") && narrow.endsWith(")")) {
      return "-" + narrow.substring(1, narrow.length() - 1);
    }
    return narrow.endsWith("-") ? "-" + narrow.substring(0, narrow.length() - 1) : narrow;
  }

  /** For digits with perhaps a minus and a point: where the point is, else the length. Or -1. */
  private static int plainPoint(String text) {
    int point = text.length();
    int digits = 0;
    for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit >= '0' && unit <= '9') {
        digits++;
      } else if (unit == '.' && point == text.length()) {
        point = i;
      } else {
        return -1;
      }
    }
    return digits == 0 ? -1 : point;
  }

  /**
   * The number that a few digits spell, with perhaps a minus, and without the point at an index.
   */
  private static long digits(String text, int point) {
    int length = text.length();
    int first = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    if (length == first || length > DIGITS_OF_A_LONG) {
      return NO_DIGITS;
    }
    long number = 0;
    for (int i = first; i < length; i++) {
      int digit = text.charAt(i) - '0';
      if (digit >= 0 && digit <= 9) {
        number = 10 * number + digit;
      } else if (i != point) {
        return NO_DIGITS;
      }
    }
    return first == 0 ? number : -number;
  }

  private static Object narrowest(long number) {
    return number == (int) number ? (Object) (int) number : (Object) number;
  }

  private static UnconvertibleValue tooLarge() {
    return new UnconvertibleValue(ErrorCode.OUT_OF_RANGE, "is out of its column's range");
  }

  private static Pattern spelling(String sign, String separator) {
    String grouped =
        "[1-9]\\d{0,2}([" + separator + " '\\u00a0\\u202f\\u2019])\\d{3}(?:\\1\\d{3})*+";
    String fraction = "(?:" + sign + "\\d*+)?";
    String ungrouped = "(?:\\d++" + fraction + "|" + sign + "\\d++)(?:[eE][-+]?\\d++)?";
    return Pattern.compile("[-+\\u2212]?(?:" + grouped + fraction + "|" + ungrouped + ")");
  }
}
