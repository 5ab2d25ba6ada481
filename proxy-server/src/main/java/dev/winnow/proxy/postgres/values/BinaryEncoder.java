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
    return switch (type) {
      case Oids.BOOL -> out.put((byte) ((Boolean) value ? 1 : 0));
      case Oids.INT2 ->
          value instanceof Integer number && number == number.shortValue()
              ? out.putShort(number.shortValue())
              : null;
      case Oids.INT4 -> value instanceof Integer number ? out.putInt(number) : null;
      case Oids.INT8 -> value instanceof Long number ? out.putLong(number) : null;
      case Oids.FLOAT4 -> out.putFloat((Float) value);
      case Oids.FLOAT8 -> out.putDouble((Double) value);
      case Oids.UUID ->
          out.putLong(((UUID) value).getMostSignificantBits())
              .putLong(((UUID) value).getLeastSignificantBits());
      case Oids.DATE ->
          out.putInt(
              (int) ChronoUnit.DAYS.between(DateTimes.EPOCH.toLocalDate(), (LocalDate) value));
      case Oids.TIME -> out.putLong(((LocalTime) value).toNanoOfDay() / 1_000);
      case Oids.TIMETZ ->
          out.putLong(((OffsetTime) value).toLocalTime().toNanoOfDay() / 1_000)
              .putInt(-((OffsetTime) value).getOffset().getTotalSeconds());
      case Oids.TIMESTAMP ->
          out.putLong(ChronoUnit.MICROS.between(DateTimes.EPOCH, (LocalDateTime) value));
      // Which instant a local time is depends on the session.
      case Oids.TIMESTAMPTZ ->
          value instanceof OffsetDateTime zoned
              ? out.putLong(
                  ChronoUnit.MICROS.between(DateTimes.EPOCH.atOffset(ZoneOffset.UTC), zoned))
              : null;
      default -> null;
    };
  }
}
