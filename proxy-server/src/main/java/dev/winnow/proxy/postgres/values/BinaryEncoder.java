package dev.winnow.proxy.postgres.values;

import dev.winnow.proxy.text.WireCharset;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Writes plain values in the server's binary format. */
final class BinaryEncoder {
  private BinaryEncoder() {}

  /** Null unless the value is of the class that {@link TextDecoder} gives for the type. */
  static byte @Nullable [] of(int type, Object value, WireCharset charset) {
    if (value instanceof String text) {
      return type == Oids.JSONB ? charset.encode("\1" + text) : null;
    }
    if (value instanceof byte[] bytes) {
      return bytes;
    }
    if (value instanceof BigDecimal number) {
      return type == Oids.NUMERIC ? Numerics.write(number) : null;
    }
    ByteBuffer out = ByteBuffer.allocate(16);
    return put(type, value, out) == null ? null : Arrays.copyOf(out.array(), out.position());
  }

  private static @Nullable ByteBuffer put(int type, Object value, ByteBuffer out) {
    if (value instanceof Boolean truth) {
      return out.put((byte) (truth ? 1 : 0));
    }
    if (value instanceof Integer number) {
      return type == Oids.INT4
          ? out.putInt(number)
          : number == number.shortValue() ? out.putShort(number.shortValue()) : null;
    }
    if (value instanceof Long number) {
      return type == Oids.INT8 ? out.putLong(number) : null;
    }
    if (value instanceof Float number) {
      return out.putFloat(number);
    }
    if (value instanceof Double number) {
      return out.putDouble(number);
    }
    if (value instanceof UUID uuid) {
      return out.putLong(uuid.getMostSignificantBits()).putLong(uuid.getLeastSignificantBits());
    }
    return putMoment(type, value, out);
  }

  private static @Nullable ByteBuffer putMoment(int type, Object value, ByteBuffer out) {
    if (value instanceof LocalDate date) {
      return out.putInt((int) ChronoUnit.DAYS.between(DateTimes.EPOCH.toLocalDate(), date));
    }
    if (value instanceof LocalTime time) {
      return out.putLong(time.toNanoOfDay() / 1_000);
    }
    if (value instanceof OffsetTime time) {
      return out.putLong(time.toLocalTime().toNanoOfDay() / 1_000)
          .putInt(-time.getOffset().getTotalSeconds());
    }
    if (value instanceof OffsetDateTime zoned) {
      return out.putLong(micros(zoned.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime()));
    }
    // Which instant a local time is depends on the session.
    return value instanceof LocalDateTime local && type == Oids.TIMESTAMP
        ? out.putLong(micros(local))
        : null;
  }

  private static long micros(LocalDateTime time) {
    return ChronoUnit.MICROS.between(DateTimes.EPOCH, time);
  }
}
