package dev.winnow.internal.binding;

import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Turns JDBC's own value classes into plain Java ones. */
public final class PlainValues {
  private PlainValues() {}

  /**
   * Converts a value.
   *
   * @param calendar the calendar in which to read a date or time; null for the default
   */
  @SuppressWarnings("JavaUtilDate")
  public static @Nullable Object of(@Nullable Object value, @Nullable Calendar calendar) {
    // A test for an interface is slow where it fails.
    if (value instanceof Number
        || value instanceof String
        || value instanceof LocalDate
        || value instanceof LocalDateTime) {
      return value;
    }
    if (value instanceof java.util.Date moment) {
      Timestamp stamp = value instanceof Timestamp exact ? exact : new Timestamp(moment.getTime());
      LocalDateTime local =
          calendar == null
              ? stamp.toLocalDateTime()
              : LocalDateTime.ofInstant(stamp.toInstant(), calendar.getTimeZone().toZoneId());
      return value instanceof Date
          ? local.toLocalDate()
          : value instanceof Time ? local.toLocalTime() : local;
    }
    if (value instanceof Calendar moment) {
      return moment.toInstant().atZone(moment.getTimeZone().toZoneId()).toOffsetDateTime();
    }
    if (value instanceof ArraySnapshot array) {
      return of(array.getArray(), null);
    }
    if (value instanceof Object[] elements) {
      return Arrays.stream(elements).map(element -> of(element, null)).toArray();
    }
    return value instanceof Character || value instanceof CharSequence ? value.toString() : value;
  }

  /** The instant that a local date, time or both stand for: the way back from {@link #of}. */
  public static Timestamp instantOf(Object local, @Nullable Calendar calendar) {
    LocalDateTime time =
        local instanceof LocalDate date
            ? date.atStartOfDay()
            : local instanceof LocalTime clock
                ? clock.atDate(LocalDate.EPOCH)
                : (LocalDateTime) local;
    return calendar == null
        ? Timestamp.valueOf(time)
        : Timestamp.from(time.atZone(calendar.getTimeZone().toZoneId()).toInstant());
  }
}
