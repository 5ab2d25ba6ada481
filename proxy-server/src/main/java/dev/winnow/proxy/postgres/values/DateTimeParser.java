package dev.winnow.proxy.postgres.values;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Reads dates and times in ISO 8601, as far as the server keeps them exactly. */
final class DateTimeParser {
  private static final int MAX_OFFSET_HOURS = 15;

  private final byte[] bytes;
  private final int end;
  private int at;
  private boolean wrong;

  private DateTimeParser(byte[] bytes, int from, int to) {
    this.bytes = bytes;
    this.at = from;
    this.end = to;
  }

  /** Null for any other spelling. A timestamptz without an offset is a local time. */
  static @Nullable Object read(int type, byte[] bytes, int from, int to) {
    DateTimeParser text = new DateTimeParser(bytes, from, to);
    try {
      Object value = text.value(type);
      return text.wrong || text.at < to ? null : value;
    } catch (DateTimeException noSuchMoment) {
      return null;
    }
  }

  private @Nullable Object value(int type) {
    if (type == Oids.TIME || type == Oids.TIMETZ) {
      LocalTime time = time();
      return type == Oids.TIME ? time : OffsetTime.of(time, offset());
    }
    int year = digits(4);
    int month = after('-');
    int day = after('-');
    if (wrong || year == 0) {
      return null;
    }
    LocalDate date = LocalDate.of(year, month, day);
    if (type == Oids.DATE) {
      return date;
    }
    if (!take(' ') && !take('T')) {
      return date.atStartOfDay();
    }
    LocalDateTime local = date.atTime(time());
    return type == Oids.TIMESTAMPTZ && at < end ? local.atOffset(offset()) : local;
  }

  private LocalTime time() {
    int hour = digits(2);
    int minute = after(':');
    if (!take(':')) {
      return LocalTime.of(hour, minute);
    }
    int second = digits(2);
    int nanos = 0;
    if (take('.')) {
      int unit = 100_000_000;
      do {
        nanos += digits(1) * unit;
        unit /= 10;
      } while (unit >= 1_000 && at < end && bytes[at] >= '0' && bytes[at] <= '9');
    }
    return LocalTime.of(hour, minute, second, nanos);
  }

  private ZoneOffset offset() {
    if (take('Z')) {
      return ZoneOffset.UTC;
    }
    boolean west = take('-');
    wrong |= !west && !take('+');
    int hours = digits(2);
    int minutes = at < end ? after(':') : 0;
    int seconds = at < end ? after(':') : 0;
    wrong |= hours > MAX_OFFSET_HOURS || minutes > 59 || seconds > 59;
    return ZoneOffset.ofTotalSeconds((west ? -1 : 1) * (hours * 3_600 + minutes * 60 + seconds));
  }

  private int after(char separator) {
    wrong |= !take(separator);
    return digits(2);
  }

  private boolean take(char wanted) {
    boolean there = at < end && bytes[at] == wanted;
    at += there ? 1 : 0;
    return there;
  }

  private int digits(int count) {
    int number = 0;
    for (int i = 0; i < count; i++) {
      if (at == end || bytes[at] < '0' || bytes[at] > '9') {
        wrong = true;
        return 0;
      }
      number = number * 10 + (bytes[at++] - '0');
    }
    return number;
  }
}
