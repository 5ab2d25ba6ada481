package dev.winnow.internal.reject;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.Row;
import java.io.IOException;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Spells a row's values in JSON without loss, naming the type where JSON has none for it. */
final class JsonValues {
  private static final Map<Class<?>, String> TYPES =
      Map.of(
          byte[].class, "binary",
          Double.class, "double",
          Float.class, "float",
          UUID.class, "uuid",
          LocalDate.class, "date",
          LocalTime.class, "time",
          OffsetTime.class, "time_with_offset",
          LocalDateTime.class, "timestamp",
          Row.Expression.class, "expression");

  private JsonValues() {}

  /** The type's name; null for NULL, text, exact numbers and truth values. */
  static @Nullable String type(@Nullable Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Boolean
        || exactNumber(value)) {
      return null;
    }
    if (value instanceof LargeValue large) {
      return large.text() ? null : "binary";
    }
    if (value instanceof OffsetDateTime
        || value instanceof ZonedDateTime
        || value instanceof Instant) {
      return "timestamp_with_offset";
    }
    String type = TYPES.get(value.getClass());
    if (type != null) {
      return type;
    }
    return value.getClass().isArray() ? "array" : "object:" + value.getClass().getName();
  }

  static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Boolean truth) {
      json.writeBoolean(truth);
    } else if (exactNumber(value)) {
      json.writeNumber(value.toString());
    } else if (value instanceof Double number) {
      json.writeNumber(number);
    } else if (value instanceof Float number) {
      json.writeNumber(number);
    } else if (value instanceof byte[] bytes) {
      json.writeBinary(bytes);
    } else if (value instanceof LargeValue large) {
      writeLarge(json, large);
    } else if (value instanceof Row.Expression expression) {
      json.writeStartObject();
      json.writeStringField("sql", expression.sql());
      json.writeFieldName("parameters");
      write(json, expression.parameters().toArray());
      json.writeEndObject();
    } else if (value.getClass().isArray()) {
      json.writeStartArray();
      for (int i = 0; i < Array.getLength(value); i++) {
        write(json, Array.get(value, i));
      }
      json.writeEndArray();
    } else {
      json.writeString(
          (value instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : value).toString());
    }
  }

  private static void writeLarge(JsonGenerator json, LargeValue large) throws IOException {
    if (large.text()) {
      json.writeString(large.characters(), -1);
    } else {
      json.writeBinary(large.bytes(), -1);
    }
  }

  private static boolean exactNumber(Object value) {
    return value instanceof Integer
        || value instanceof Long
        || value instanceof BigDecimal
        || value instanceof Short
        || value instanceof Byte
        || value instanceof BigInteger;
  }
}
