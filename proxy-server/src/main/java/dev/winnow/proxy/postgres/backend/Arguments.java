package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.values.Values;
import dev.winnow.proxy.rows.Parameter;
import dev.winnow.proxy.text.WireCharset;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts parameters into the form in which they go on the wire. */
final class Arguments {
  static final int UNTYPED = 0;
  static final int VARCHAR = 1043;

  private static final Map<Class<?>, Integer> TYPES =
      Map.ofEntries(
          Map.entry(Boolean.class, 16),
          Map.entry(byte[].class, 17),
          Map.entry(Long.class, 20),
          Map.entry(Short.class, 21),
          Map.entry(Integer.class, 23),
          Map.entry(Float.class, 700),
          Map.entry(Double.class, 701),
          Map.entry(LocalDate.class, 1082),
          Map.entry(java.time.LocalTime.class, 1083),
          Map.entry(LocalDateTime.class, 1114),
          Map.entry(OffsetDateTime.class, 1184),
          Map.entry(BigDecimal.class, 1700),
          Map.entry(BigInteger.class, 1700),
          Map.entry(UUID.class, 2950));

  private Arguments() {}

  static Argument of(Parameter parameter, WireCharset charset) {
    return parameter.type() == Parameter.OWN
        ? own(parameter.value(), charset)
        : new Argument(parameter.type(), parameter.binary(), parameter.bytes());
  }

  /** A value that Winnow read or worked out. Text stays untyped, so that it fits any column. */
  static Argument own(@Nullable Object value, WireCharset charset) {
    if (value == null) {
      return new Argument(UNTYPED, false, null);
    }
    int type = TYPES.getOrDefault(value.getClass(), UNTYPED);
    byte[] text = type == UNTYPED ? null : Values.encode(type, false, value, charset);
    return new Argument(type, false, text == null ? charset.encode(value.toString()) : text);
  }
}
