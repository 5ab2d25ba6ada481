package dev.winnow.cli.convert;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How one column spells numbers and dates, where neither a value nor the user says it. */
public interface Conventions {
  /** What a value proves of its column. */
  enum Clue {
    DECIMAL_POINT,
    DECIMAL_COMMA,
    DAY_FIRST,
    MONTH_FIRST;

    /** As flags and rejects spell it. */
    public String word() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /**
   * Finds the decimal sign, for a number that has a comma or may have a point between thousands.
   *
   * @param own what the number itself proves
   */
  Clue sign(String number, @Nullable Clue own) throws AmbiguousValue;

  /** Fails unless the column shows its decimal sign, for a whole number such as 12.000. */
  default void requireShownSign() throws AmbiguousValue {}

  /** Finds the order of day and month from the dates that have the same separator. */
  Clue order(char separator) throws AmbiguousValue;

  /** Fails if the column has some dates with the day first, and some with the month. */
  default void requireOneOrder() throws AmbiguousValue {}

  /** Fails if a date of the column, with this separator, is valid only in the other order. */
  default void requireOrder(Clue given, char separator) throws AmbiguousValue {}

  /** The text without the white space around it, no-break spaces included. */
  static String bare(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && blank(text.charAt(from))) {
      from++;
    }
    while (to > from && blank(text.charAt(to - 1))) {
      to--;
    }
    return to - from == text.length() ? text : text.substring(from, to);
  }

  private static boolean blank(char unit) {
    return unit <= ' ' ? Character.isWhitespace(unit) : unit >= 0xA0 && Character.isSpaceChar(unit);
  }
}
