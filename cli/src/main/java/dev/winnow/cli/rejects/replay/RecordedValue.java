package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.winnow.internal.reject.JsonValues;
import dev.winnow.internal.wrapper.PreparedInsert;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/**
 * A value as a record spells it.
 *
 * @param type its name in the record; empty for a plain value
 */
record RecordedValue(JsonNode json, String type) {
  static final RecordedValue NULL = new RecordedValue(NullNode.getInstance(), "");

  /** One of a record's named values, with its entry in {@code types}. */
  static RecordedValue of(Map.Entry<String, JsonNode> named, JsonNode types) {
    return new RecordedValue(named.getValue(), types.path(named.getKey()).asText(""));
  }

  static RecordedValue of(PreparedInsert.Key key) {
    Object value = key.value();
    return of(
        value instanceof Number || value instanceof byte[] || value instanceof UUID
            ? value
            : key.text());
  }

  /** A value that was converted from a file's text, or that the database generated. */
  static RecordedValue of(Object value) {
    if (value instanceof Boolean truth) {
      return new RecordedValue(BooleanNode.valueOf(truth), "");
    }
    if (value instanceof Number && !(value instanceof Double)) {
      return new RecordedValue(DecimalNode.valueOf(new BigDecimal(value.toString())), "");
    }
    String text =
        value instanceof byte[] bytes
            ? Base64.getEncoder().encodeToString(bytes)
            : value.toString();
    return new RecordedValue(TextNode.valueOf(text), Objects.toString(JsonValues.type(value), ""));
  }

  /** By its shape, as {@code types} may give the type of its worked-out value instead. */
  boolean expression() {
    return json.path("sql").isTextual() && json.path("parameters").isArray();
  }
}
