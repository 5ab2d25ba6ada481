package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a recorded value back into the Java value that was bound. It loads no class by name. */
final class JavaValues {
  // No database holds more digits, and spelling out 1e999999999 would exhaust the heap.
  private static final int MAX_DIGITS = 200_000;
  private static final Pattern FLOATING =
      Pattern.compile("NaN|-?Infinity|-?[0-9.]+([eE][-+]?[0-9]+)?");

  private JavaValues() {}

  /** Throws an unchecked exception if the value is not of its type. */
  static @Nullable Object of(JsonNode json, TypeName type) {
    if (json.isNull()) {
      return null;
    }
    return switch (type.base()) {
      case "", "plain", "expression" -> plain(json);
      case "double" -> Double.valueOf(floating(json));
      case "float" -> Float.valueOf(floating(json));
      case "binary", "blob", "ascii_stream", "java_object" ->
          Base64.getDecoder().decode(text(json));
      case "clob", "xml", "json" -> text(json);
      case "uuid" -> uuid(text(json));
      case "date", "time", "timestamp" -> Moments.of(type.base(), iso(json), type.calendar());
      case "local_date" -> LocalDate.parse(text(json));
      case "local_time" -> LocalTime.parse(text(json));
      case "local_timestamp" -> LocalDateTime.parse(iso(json));
      case "time_with_offset" -> OffsetTime.parse(text(json));
      case "timestamp_with_offset" -> OffsetDateTime.parse(iso(json));
      case "timestamp_with_zone" -> ZonedDateTime.parse(iso(json));
      case "instant" -> Instant.parse(iso(json));
      case "object:java.time.Duration" -> Duration.parse(text(json));
      case "object:java.time.Period" -> Period.parse(text(json));
      case "array" -> array(json, TypeName.parse(type.element()));
      case "map" -> map(json);
      default -> {
        require(type.base().startsWith("object:"));
        yield text(json);
      }
    };
  }

  private static Object plain(JsonNode json) {
    if (json.isBoolean()) {
      return json.booleanValue();
    }
    if (json.isIntegralNumber() && json.canConvertToInt()) {
      return json.intValue();
    }
    if (json.isIntegralNumber() && json.canConvertToLong()) {
      return json.longValue();
    }
    if (json.isNumber()) {
      require(Math.abs((long) json.decimalValue().scale()) <= MAX_DIGITS);
      return json.decimalValue();
    }
    return text(json);
  }

  private static String floating(JsonNode json) {
    require(FLOATING.matcher(json.asText()).matches());
    return json.asText();
  }

  private static UUID uuid(String text) {
    UUID uuid = UUID.fromString(text);
    require(uuid.toString().equalsIgnoreCase(text));
    return uuid;
  }

  private static @Nullable Object[] array(JsonNode json, TypeName element) {
    require(json.isArray());
    return json.valueStream()
        .map(item -> item.isArray() ? array(item, element) : of(item, element))
        .toArray();
  }

  private static Map<String, @Nullable String> map(JsonNode json) {
    require(json.isObject());
    Map<String, @Nullable String> map = new LinkedHashMap<>();
    json.forEachEntry((key, value) -> map.put(key, value.isNull() ? null : text(value)));
    return map;
  }

  /** People type a space where ISO 8601 has a T. */
  private static String iso(JsonNode json) {
    return text(json).replace(' ', 'T');
  }

  private static String text(JsonNode json) {
    require(json.isTextual());
    return json.textValue();
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new IllegalArgumentException("not of its type");
    }
  }
}
