package dev.winnow.cli.convert;

import dev.winnow.cli.command.Failure;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's own spelling of dates. A time of day may follow a pattern that has none. */
public final class DatePattern {
  private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])(?:yy|uu)(?![yu])");
  private static final Pattern YEAR_DAY_MONTH = Pattern.compile("[yu]+[^M]*d.*");
  private static final Pattern YEAR_LAST =
      Pattern.compile("(?:(dd?)|MM?)([-/.])(?:dd?|MM?)\\2[yu]");

  // As POSIX reads a year of two digits.
  private static final int FIRST_SHORT_YEAR = 1969;
  private static final int MAX_LENGTH = 200;

  private final String pattern;
  private final DateTimeFormatter format;
  private final Conventions.@Nullable Clue order;
  private final char separator;

  /** Throws a {@link Failure} for a pattern that does not give a date back. */
  public DatePattern(String pattern) {
    // Java's formatter calls itself for each bracket.
    if (pattern.length() > MAX_LENGTH) {
      throw unusable();
    }
    this.pattern = pattern;
    Matcher yearLast = YEAR_LAST.matcher(pattern);
    boolean swappable = yearLast.lookingAt();
    this.order =
        !swappable
            ? null
            : yearLast.group(1) == null ? Conventions.Clue.MONTH_FIRST : Conventions.Clue.DAY_FIRST;
    this.separator = swappable ? yearLast.group(2).charAt(0) : ' ';
    ZonedDateTime sample = ZonedDateTime.of(2024, 11, 23, 15, 46, 0, 0, ZoneOffset.UTC);
    try {
      DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
      String[] pieces = SHORT_YEAR.split(pattern, -1);
      for (int i = 0; i < pieces.length; i++) {
        if (i > 0) {
          builder.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR);
        }
        builder.appendPattern(pieces[i]);
      }
      this.format =
          builder
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      TemporalAccessor back = format.parse(format.format(sample));
      boolean losesTime =
          back.query(TemporalQueries.localTime()) == null
              && !format.format(sample).equals(format.format(sample.with(LocalTime.of(1, 1, 1))));
      if (losesTime || !sample.toLocalDate().equals(back.query(TemporalQueries.localDate()))) {
        throw unusable();
      }
    } catch (IllegalArgumentException | DateTimeException mistake) {
      throw unusable();
    }
  }

  String pattern() {
    return pattern;
  }

  /** Whether a date that does not fit could be taken for year, month, day. */
  boolean allowsYearFirst() {
    return !YEAR_DAY_MONTH.matcher(pattern).matches();
  }

  /** Fails if the column shows that the pattern has day and month the wrong way round. */
  void requireOrderIn(Conventions column) throws AmbiguousValue {
    if (order != null) {
      column.requireOrder(order, separator);
    }
  }

  /** Null if the text does not fit the pattern. */
  @Nullable ParsedTime read(String text) throws UnconvertibleValue {
    if (format.parseUnresolved(text, new ParsePosition(0)) == null) {
      return null;
    }
    ParsePosition end = new ParsePosition(0);
    TemporalAccessor parsed = format.parse(text, end);
    LocalDate date = LocalDate.from(parsed);
    LocalTime time = parsed.query(TemporalQueries.localTime());
    String rest = text.substring(end.getIndex());
    if (!rest.isEmpty() && (time != null || Character.isDigit(rest.charAt(0)))) {
      return null;
    }
    if (time == null) {
      return ParsedTime.of(date, rest);
    }
    boolean zoned = parsed.query(TemporalQueries.zone()) != null;
    return new ParsedTime(date.atTime(time), zoned ? ZonedDateTime.from(parsed).getOffset() : null);
  }

  private static Failure unusable() {
    return Failure.wrongUse(
        "A date format needs a day (d), a month (M) and a year (y), and may have hours (H), minutes (m) and seconds (s). Write it as in dd/MM/yyyy or 'M/d/yy h:mm a'.");
  }
}
