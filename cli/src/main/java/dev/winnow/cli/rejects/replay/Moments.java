package dev.winnow.cli.rejects.replay;

import dev.winnow.internal.binding.PlainValues;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the three date and time classes of {@code java.sql}, each of which is an instant. */
final class Moments {
  private static final Pattern WITH_OFFSET = Pattern.compile(".*T.*[-+Z].*");

  private Moments() {}

  /**
   * Reads a value in the default zone, or in its calendar's.
   *
   * @return a {@code java.time} value where no instant has this local time, which would shift it
   */
  @SuppressWarnings("JavaUtilDate")
  static Object of(String type, String text, @Nullable ZoneId calendar) {
    if (WITH_OFFSET.matcher(text).matches()) {
      Instant instant = OffsetDateTime.parse(text).toInstant();
      // Timestamp.from overflows without a word.
      if (!Timestamp.from(instant).toInstant().equals(instant)) {
        throw new ArithmeticException("beyond the range of a Timestamp");
      }
      return asType(type, Timestamp.from(instant));
    }
    Object local =
        switch (type) {
          case "date" -> LocalDate.parse(text);
          case "time" -> LocalTime.parse(text);
          default ->
              text.contains("T") ? LocalDateTime.parse(text) : LocalDate.parse(text).atStartOfDay();
        };
    Calendar zoned = calendar == null ? null : calendar(calendar);
    Object moment = asType(type, PlainValues.instantOf(local, zoned));
    return local.equals(PlainValues.of(moment, zoned)) ? moment : local;
  }

  static Calendar calendar(ZoneId zone) {
    return new GregorianCalendar(TimeZone.getTimeZone(zone));
  }

  @SuppressWarnings("JavaUtilDate")
  private static Object asType(String type, Timestamp stamp) {
    return switch (type) {
      case "date" -> new Date(stamp.getTime());
      case "time" -> new Time(stamp.getTime());
      default -> stamp;
    };
  }
}
