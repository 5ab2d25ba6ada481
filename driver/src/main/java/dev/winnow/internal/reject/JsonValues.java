package dev.winnow.internal.reject;

import com.google.gson.stream.JsonWriter;
import dev.winnow.internal.backend.LargeValue;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Upsert;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.io.Writer;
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
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells a row's values in JSON without loss, naming the type where JSON has none for it. */
public final class JsonValues {
  // A multiple of three, so that pieces of Base64 join without padding.
  private static final int PIECE = 3 << 12;
  private static final Map<Class<?>, String> TYPES =
      Map.ofEntries(
          Map.entry(byte[].class, "binary"),
          Map.entry(Double.class, "double"),
          Map.entry(Float.class, "float"),
          Map.entry(UUID.class, "uuid"),
          Map.entry(LocalDate.class, "local_date"),
          Map.entry(LocalTime.class, "local_time"),
          Map.entry(LocalDateTime.class, "local_timestamp"),
          Map.entry(OffsetTime.class, "time_with_offset"),
          Map.entry(OffsetDateTime.class, "timestamp_with_offset"),
          Map.entry(ZonedDateTime.class, "timestamp_with_zone"),
          Map.entry(Instant.class, "instant"),
          Map.entry(Row.Expression.class, "expression"));

  private JsonValues() {}

  /** The type's name; null for NULL, text, exact numbers and truth values. */
  public static @Nullable String type(@Nullable Object value) {
    if (value == null
        || value instanceof String
        || value instanceof Boolean
        || exactNumber(value)) {
      return null;
    }
    if (value instanceof LargeValue large) {
      return large.text() ? null : "binary";
    }
    if (value instanceof Row.Typed typed) {
      String own = typed.type() == null ? type(typed.value()) : typed.type();
      return (own == null ? "plain" : own) + typed.manner();
    }
    String type = TYPES.get(value.getClass());
    if (type != null) {
      return type;
    }
    if (value.getClass().isArray()) {
      String element = elementType(value);
      return element == null ? "array" : "array of " + element;
    }
    return value instanceof Map ? "map" : "object:" + value.getClass().getName();
  }

  /** Whether it is or holds a moment, which a client may send in a zone of its own choice. */
  public static boolean isMoment(@Nullable Object value) {
    if (value instanceof Row.Expression expression) {
      return expression.parameters().stream().anyMatch(JsonValues::isMoment);
    }
    String type = type(value);
    return type != null && Stream.of("date", "time", "instant").anyMatch(type::startsWith);
  }

  /** That of the first element, at any depth, that has one. */
  private static @Nullable String elementType(Object array) {
    for (int i = 0; i < Array.getLength(array); i++) {
      Object element = Array.get(array, i);
      boolean nested =
          element != null && element.getClass().isArray() && !(element instanceof byte[]);
      String type = element != null && nested ? elementType(element) : type(element);
      if (type != null) {
        return type;
      }
    }
    return null;
  }

  /** Writes a value. A large one goes straight to {@code out}, which lies under {@code json}. */
  static void write(JsonWriter json, Writer out, @Nullable Object value) throws IOException {
    if (value == null || value instanceof String) {
      json.value((String) value);
    } else if (value instanceof Row.Typed typed) {
      write(json, out, typed.value());
    } else if (value instanceof Boolean truth) {
      json.value(truth);
    } else if (exactNumber(value) || ordinaryFloat(value)) {
      json.value((Number) value);
    } else if (value instanceof byte[] bytes) {
      json.value(Base64.getEncoder().encodeToString(bytes));
    } else if (value instanceof LargeValue large) {
      json.jsonValue("\"");
      writeContent(out, large);
      out.write('"');
    } else if (value instanceof Row.Expression expression) {
      writeExpression(json.beginObject(), out, expression);
    } else if (value instanceof Upsert upsert) {
      json.beginObject();
      if (!upsert.modifier().isEmpty()) {
        json.name("modifier").value(upsert.modifier());
      }
      if (!upsert.alias().isEmpty()) {
        json.name("alias").value(upsert.alias());
      }
      writeExpression(json, out, upsert.clause());
    } else if (value instanceof Map<?, ?> map) {
      json.beginObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.name(String.valueOf(entry.getKey())).value(Objects.toString(entry.getValue(), null));
      }
      json.endObject();
    } else if (value.getClass().isArray()) {
      json.beginArray();
      for (int i = 0; i < Array.getLength(value); i++) {
        write(json, out, Array.get(value, i));
      }
      json.endArray();
    } else {
      json.value(value.toString());
    }
  }

  /** Ends the object that is open. */
  private static void writeExpression(JsonWriter json, Writer out, Row.Expression expression)
      throws IOException {
    json.name("sql").value(expression.sql()).name("parameters");
    write(json, out, expression.parameters().toArray());
    if (elementType(expression.parameters().toArray()) != null) {
      json.name("types").beginArray();
      for (Object parameter : expression.parameters()) {
        json.value(type(parameter));
      }
      json.endArray();
    }
    json.endObject();
  }

  /** JSON has no NaN or infinity, and its readers drop the sign of a zero. */
  private static boolean ordinaryFloat(Object value) {
    return (value instanceof Double || value instanceof Float)
        && Double.isFinite(((Number) value).doubleValue())
        && Double.compare(((Number) value).doubleValue(), -0.0) != 0;
  }

  private static void writeContent(Writer out, LargeValue large) throws IOException {
    if (!large.text()) {
      try (InputStream in = large.bytes()) {
        for (byte[] piece = in.readNBytes(PIECE); piece.length > 0; piece = in.readNBytes(PIECE)) {
          out.write(Base64.getEncoder().encodeToString(piece));
        }
      }
      return;
    }
    try (Reader in = large.characters()) {
      char[] piece = new char[PIECE];
      for (int count = in.read(piece); count >= 0; count = in.read(piece)) {
        StringWriter quoted = new StringWriter();
        new JsonWriter(quoted).value(new String(piece, 0, count));
        out.append(quoted.getBuffer(), 1, quoted.getBuffer().length() - 1);
      }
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
