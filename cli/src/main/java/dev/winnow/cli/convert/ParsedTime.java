package dev.winnow.cli.convert;

import java.time.LocalDate;
import java.time.LocalDateTime;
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
}
