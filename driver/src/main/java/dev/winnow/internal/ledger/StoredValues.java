package dev.winnow.internal.ledger;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The values in an entry, each as a letter for its type and its content. */
final class StoredValues {
  private static final Map<Class<?>, Character> TAGS =
      Map.ofEntries(
          Map.entry(Long.class, 'L'),
          Map.entry(Integer.class, 'I'),
          Map.entry(Short.class, 'I'),
          Map.entry(BigDecimal.class, 'N'),
          Map.entry(BigInteger.class, 'N'),
          Map.entry(Double.class, 'F'),
          Map.entry(Boolean.class, 'Y'),
          Map.entry(LocalDate.class, 'D'),
          Map.entry(LocalTime.class, 'H'),
          Map.entry(LocalDateTime.class, 'T'),
          Map.entry(OffsetDateTime.class, 'Z'),
          Map.entry(UUID.class, 'U'),
          Map.entry(byte[].class, 'B'));

  private StoredValues() {}

  static char tag(@Nullable Object value) {
    return value == null ? '0' : TAGS.getOrDefault(value.getClass(), 'S');
  }

  static byte[] content(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? bytes
        : Objects.toString(value, "").getBytes(StandardCharsets.UTF_8);
  }

  static @Nullable Object value(char tag, byte[] content) {
    String text = new String(content, StandardCharsets.UTF_8);
    return switch (tag) {
      case '0' -> null;
      case 'L' -> Long.valueOf(text);
      case 'I' -> Integer.valueOf(text);
      case 'N' -> new BigDecimal(text);
      case 'F' -> Double.valueOf(text);
      case 'Y' -> Boolean.valueOf(text);
      case 'D' -> LocalDate.parse(text);
      case 'H' -> LocalTime.parse(text);
      case 'T' -> LocalDateTime.parse(text);
      case 'Z' -> OffsetDateTime.parse(text);
      case 'U' -> UUID.fromString(text);
      case 'B' -> content;
      default -> text;
    };
  }
}
