package dev.winnow.proxy.postgres.values;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Dates and times, between the server's counts, Java's classes and the server's text. */
final class DateTimes {
  /** The server counts days and microseconds from here. */
  static final LocalDateTime EPOCH = LocalDateTime.of(2000, 1, 1, 0, 0);

  private static final long MICROS_OF_A_DAY = 86_400_000_000L;
  private static final int SECONDS_OF_16_HOURS = 57_600;

  private DateTimes() {}

  static Object date(int days) {
    if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
      return infinity(days);
    }
    LocalDate date = EPOCH.toLocalDate().plusDays(days);
    return ordinary(date) ? date : text(date);
  }

  static Object timestamp(long micros, boolean zoned) {
    if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
      return infinity(micros);
    }
    LocalDateTime local = EPOCH.plus(micros, ChronoUnit.MICROS);
    Temporal value = zoned ? local.atOffset(ZoneOffset.UTC) : local;
    return ordinary(local.toLocalDate()) ? value : text(value);
  }

  /** Null if there is no such time. */
  static @Nullable Object time(long micros) {
    if (micros < 0 || micros > MICROS_OF_A_DAY) {
      return null;
    }
    return micros == MICROS_OF_A_DAY ? "24:00:00" : LocalTime.ofNanoOfDay(micros * 1_000);
  }

  static @Nullable Object time(long micros, int secondsWest) {
    Object time = time(micros);
    if (time == null || Math.abs((long) secondsWest) >= SECONDS_OF_16_HOURS) {
      return null;
    }
    ZoneOffset offset = ZoneOffset.ofTotalSeconds(-secondsWest);
    return time instanceof LocalTime local ? local.atOffset(offset) : time + spell(offset);
  }

  /** In ISO 8601, whose signs mean the same under every IntervalStyle. */
  static String interval(long micros, int days, int months) {
    if (micros == Long.MAX_VALUE && days == Integer.MAX_VALUE && months == Integer.MAX_VALUE) {
      return infinity(1);
    }
    if (micros == Long.MIN_VALUE && days == Integer.MIN_VALUE && months == Integer.MIN_VALUE) {
      return infinity(-1);
    }
    long minutes = micros / 60_000_000;
    String seconds =
        BigDecimal.valueOf(micros % 60_000_000, 6).stripTrailingZeros().toPlainString();
    return "P"
        + months
        + "M"
        + days
        + "DT"
        + minutes / 60
        + "H"
        + minutes % 60
        + "M"
        + seconds
        + "S";
  }

  /** The server has no year 0, and names the era after the time. */
  static String text(Temporal value) {
    Temporal moment = value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
    LocalDate date = moment.query(TemporalQueries.localDate());
    LocalTime time = moment.query(TemporalQueries.localTime());
    ZoneOffset offset = moment.query(TemporalQueries.offset());
    String clock =
        time == null
            ? ""
            : DateTimeFormatter.ISO_LOCAL_TIME.format(time) + (offset == null ? "" : spell(offset));
    if (date == null) {
      return clock;
    }
    int year = date.getYear();
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year > 0 ? year : 1 - year,
        date.getMonthValue(),
        date.getDayOfMonth(),
        time == null ? "" : " " + clock,
        year > 0 ? "" : " BC");
  }

  private static boolean ordinary(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9_999;
  }

  private static String infinity(long sign) {
    return sign < 0 ? "-infinity" : "infinity";
  }

  private static String spell(ZoneOffset offset) {
    return offset.getTotalSeconds() == 0 ? "+00" : offset.getId();
  }
}
