package dev.winnow.cli.convert;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date and time as a file spells them, with the offset if it gives one. */
record ParsedTime(LocalDateTime local, @Nullable ZoneOffset offset) {
  private static final Pattern TIME =
      Pattern.compile(
          "(?i)(?:T|,?\\h+)?(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?\\h*([AP]M)?\\h*(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?");

  /** Adds the time of day that follows a date. */
  static ParsedTime at(LocalDate date, String time) throws UnconvertibleValue {
    LocalTime plain = plain(time);
    if (plain != null) {
      return new ParsedTime(date.atTime(plain), null);
    }
    Matcher parts = TIME.matcher(time);
    if (!parts.matches()) {
      throw new UnconvertibleValue("has no time of day such as 13:45:00");
    }
    int hour = Integer.parseInt(parts.group(1));
    String half = parts.group(5);
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw impossible();
      }
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String seconds = parts.group(3);
    String fraction = parts.group(4);
    String zone = parts.group(6);
    return new ParsedTime(
        date.atTime(
            hour,
            Integer.parseInt(parts.group(2)),
            seconds == null ? 0 : Integer.parseInt(seconds),
            fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9))),
        zone == null
            ? null
            : Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
  }

  /** A date, and the text after it, which may be empty. */
  static ParsedTime of(LocalDate date, String rest) throws UnconvertibleValue {
    return rest.isEmpty() ? new ParsedTime(date.atStartOfDay(), null) : at(date, rest);
  }

  static UnconvertibleValue impossible() {
    return new UnconvertibleValue("is a date or time that does not exist");
  }

  /** The number that so many ASCII digits spell; -1 if the text has none such there. */
  static int digits(String text, int from, int count) {
    int number = 0;
    for (int i = from; i < from + count; i++) {
      int digit = i < text.length() ? text.charAt(i) - '0' : -1;
      if (digit < 0 || digit > 9) {
        return -1;
      }
      number = number * 10 + digit;
    }
    return number;
  }

  /** The commonest spelling after a date, without the cost of a pattern; null for any other. */
  private static @Nullable LocalTime plain(String time) {
    if (time.length() != " 13:45:00".length()
        || (time.charAt(0) != ' ' && time.charAt(0) != 'T')
        || time.charAt(3) != ':'
        || time.charAt(6) != ':') {
      return null;
    }
    int hour = digits(time, 1, 2);
    int minute = digits(time, 4, 2);
    int second = digits(time, 7, 2);
    return hour >= 0 && minute >= 0 && second >= 0 ? LocalTime.of(hour, minute, second) : null;
  }
}
