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
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns values on the wire into plain Java values, and back. */
public final class Values {
  private Values() {}

  /**
   * The value as a row gives it to the engine. It never fails. Text that is not certainly of its
   * type stays text, and what Java has no class for becomes the text that the server reads as that
   * value. A binary value that is malformed, or of a type that is not known, stays bytes.
   */
  public static Object decode(int type, boolean binary, byte[] bytes, WireCharset charset) {
    return decode(type, binary, bytes, 0, bytes.length, charset);
  }

  /** The same for the bytes from {@code from} up to {@code to}. */
  public static Object decode(
      int type, boolean binary, byte[] bytes, int from, int to, WireCharset charset) {
    if (binary) {
      Object value = BinaryDecoder.read(type, ByteBuffer.wrap(bytes, from, to - from), charset);
      return value == null ? Arrays.copyOfRange(bytes, from, to) : value;
    }
    Object value = TextDecoder.read(type, bytes, from, to);
    return value == null ? charset.decode(bytes, from, to) : value;
  }

  /** The same for text that is decoded already. */
  public static Object typed(int type, String text) {
    if (Oids.textual(type)) {
      return text;
    }
    byte[] bytes = WireCharset.UTF8.encode(text);
    return Objects.requireNonNullElse(TextDecoder.read(type, bytes, 0, bytes.length), text);
  }

  /** A plain value as the server would send it; null if that is not known for the type. */
  public static byte @Nullable [] encode(
      int type, boolean binary, Object value, WireCharset charset) {
    if (!binary || Oids.textual(type)) {
      return charset.encode(TextEncoder.text(value));
    }
    return binary(type, typed(type, TextEncoder.text(value)), charset);
  }

  /** Null unless the value is of the class that {@link TextDecoder} gives for the type. */
  private static byte @Nullable [] binary(int type, Object value, WireCharset charset) {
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
