package dev.winnow.cli.convert;

import dev.winnow.cli.convert.Conventions.Clue;
import java.time.LocalDate;
import java.time.Month;
import java.time.YearMonth;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date in any of its common spellings, and the time of day after it. */
record DateParser(@Nullable DatePattern given, Conventions conventions) {
  private static final int ISO_LENGTH = "2024-01-31".length();
  private static final Pattern YEAR_FIRST =
      Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)(?!\\d)");
  private static final Pattern COMPACT =
      Pattern.compile("((?:19|20)\\d\\d)()(\\d\\d)(\\d\\d)(?!\\d)");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4}|\\d\\d)(?!\\d)");
  private static final String WEEKDAY = "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
  private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
  private static final String MONTH = "(?<month>[a-z]{3,9})\\.?";
  private static final String YEAR = "(?<year>\\d{4}|\\d\\d)(?![\\d:])";
  private static final List<Pattern> WITH_NAMES =
      List.of(
          Pattern.compile(WEEKDAY + DAY + "[-/ ]?" + MONTH + ",?[-/ ]?" + YEAR),
          Pattern.compile(WEEKDAY + MONTH + "[-/ ]" + DAY + ",?[-/ ]" + YEAR));

  static @Nullable Clue clue(String text) {
    Matcher parts = YEAR_LAST.matcher(text);
    if (!parts.lookingAt()) {
      return null;
    }
    int first = number(parts, 1);
    int second = number(parts, 3);
    int month = Math.min(first, second);
    Clue order = order(first, second);
    // A date that exists in neither order is just a bad one.
    return order != null
            && month > 0
            && YearMonth.of(number(parts, 4), month).isValidDay(Math.max(first, second))
        ? order
        : null;
  }

  ParsedTime read(String text) throws UnconvertibleValue, AmbiguousValue {
    if (given != null) {
      given.requireOrderIn(conventions);
    }
    ParsedTime moment = given == null ? null : given.read(text);
    if (moment != null) {
      return moment;
    }
    LocalDate iso = given == null ? iso(text) : null;
    if (iso != null) {
      return ParsedTime.of(iso, text.substring(ISO_LENGTH));
    }
    Matcher parts = YEAR_FIRST.matcher(text);
    if ((given == null || given.allowsYearFirst())
        && (parts.lookingAt() || (given == null && parts.usePattern(COMPACT).lookingAt()))) {
      return moment(number(parts, 1), number(parts, 3), number(parts, 4), text, parts);
    }
    if (given != null) {
      throw new UnconvertibleValue("is not a date as --date-format spells it");
    }
    if (parts.usePattern(YEAR_LAST).lookingAt()) {
      return yearLast(text, parts);
    }
    for (Pattern spelling : WITH_NAMES) {
      int month = parts.usePattern(spelling).lookingAt() ? month(parts.group("month")) : 0;
      if (month > 0) {
        int year = year(parts.group("year"), "d-MMM-yy");
        return moment(year, month, Integer.parseInt(parts.group("day")), text, parts);
      }
    }
    throw new UnconvertibleValue("is not a date in a known spelling (see --date-format)");
  }

  /** The commonest spelling, without the cost of a pattern; null for any other. */
  private static @Nullable LocalDate iso(String text) {
    if (text.length() < ISO_LENGTH
        || text.charAt(4) != '-'
        || text.charAt(7) != '-'
        || ParsedTime.digits(text, ISO_LENGTH, 1) >= 0) {
      return null;
    }
    int year = ParsedTime.digits(text, 0, 4);
    int month = ParsedTime.digits(text, 5, 2);
    int day = ParsedTime.digits(text, 8, 2);
    return year > 0 && month >= 0 && day >= 0 ? LocalDate.of(year, month, day) : null;
  }

  private ParsedTime yearLast(String text, Matcher parts)
      throws UnconvertibleValue, AmbiguousValue {
    int first = number(parts, 1);
    int second = number(parts, 3);
    if (Math.min(first, second) > 12 || Math.min(first, second) == 0) {
      throw ParsedTime.impossible();
    }
    int year = year(parts.group(4), "d/M/yy or M/d/yy".replace("/", parts.group(2)));
    Clue order = order(first, second);
    conventions.requireOneOrder();
    boolean dayFirst =
        first == second
            || (order == null ? conventions.order(parts.group(2).charAt(0)) : order)
                == Clue.DAY_FIRST;
    return moment(year, dayFirst ? second : first, dayFirst ? first : second, text, parts);
  }

  private static ParsedTime moment(int year, int month, int day, String text, Matcher date)
      throws UnconvertibleValue {
    if (year == 0) {
      throw ParsedTime.impossible();
    }
    return ParsedTime.of(LocalDate.of(year, month, day), text.substring(date.end()));
  }

  private static @Nullable Clue order(int first, int second) {
    if (Math.min(first, second) > 12
        || Math.max(first, second) <= 12
        || Math.max(first, second) > 31) {
      return null;
    }
    return first > 12 ? Clue.DAY_FIRST : Clue.MONTH_FIRST;
  }

  private static int year(String digits, String patterns) throws AmbiguousValue {
    if (digits.length() == 2) {
      throw new AmbiguousValue(
          "has a year of two digits. Give its spelling with --date-format, such as %s, which reads years from 1969 to 2068."
              .formatted(patterns));
    }
    return Integer.parseInt(digits);
  }

  /** From 1; 0 if it is no month's English name, or the start of one. */
  private static int month(String name) {
    for (Month month : Month.values()) {
      if (month.name().startsWith(name.toUpperCase(Locale.ROOT))) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }
}
