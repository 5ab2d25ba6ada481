package dev.winnow.proxy.postgres.message;

import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.postgres.values.TextEncoder;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.text.WireCharset;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A parameter as it goes on the wire.
 *
 * @param type its OID, or {@link #UNTYPED}
 * @param bytes null for NULL; text is in the client's encoding
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
public record Argument(int type, boolean binary, byte @Nullable [] bytes) {
  /** Leaves the type to the server. */
  public static final int UNTYPED = 0;

  private static final Map<Class<?>, Integer> TYPES =
      Map.ofEntries(
          Map.entry(Boolean.class, Oids.BOOL),
          Map.entry(byte[].class, Oids.BYTEA),
          Map.entry(Long.class, Oids.INT8),
          Map.entry(Short.class, Oids.INT2),
          Map.entry(Integer.class, Oids.INT4),
          Map.entry(Float.class, Oids.FLOAT4),
          Map.entry(Double.class, Oids.FLOAT8),
          Map.entry(LocalDate.class, Oids.DATE),
          Map.entry(LocalTime.class, Oids.TIME),
          Map.entry(LocalDateTime.class, Oids.TIMESTAMP),
          Map.entry(OffsetDateTime.class, Oids.TIMESTAMPTZ),
          Map.entry(BigDecimal.class, Oids.NUMERIC),
          Map.entry(BigInteger.class, Oids.NUMERIC),
          Map.entry(UUID.class, Oids.UUID));

  public static Argument of(Parameter parameter, WireCharset charset) {
    return parameter.type() == Parameter.OWN
        ? own(parameter.value(), charset)
        : new Argument(parameter.type(), parameter.binary(), parameter.bytes());
  }

  /** A value that Winnow read or worked out. Text stays untyped, so that it fits any column. */
  public static Argument own(@Nullable Object value, WireCharset charset) {
    if (value == null) {
      return new Argument(UNTYPED, false, null);
    }
    int type = TYPES.getOrDefault(value.getClass(), UNTYPED);
    return new Argument(
        type, false, charset.encode(type == UNTYPED ? value.toString() : TextEncoder.text(value)));
  }
}
