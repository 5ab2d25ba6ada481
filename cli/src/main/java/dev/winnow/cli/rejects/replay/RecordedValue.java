package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Base64;
import java.util.UUID;

/**
 * A value as a record spells it.
 *
 * @param type its name in the record; empty for a plain value
 */
record RecordedValue(JsonNode json, String type) {
  static final RecordedValue NULL = new RecordedValue(NullNode.getInstance(), "");

  /** A key that the database generated. */
  static RecordedValue read(ResultSet keys, int column) throws SQLException {
    Object key = keys.getObject(column);
    if (key == null) {
      return NULL;
    }
    if (key instanceof Number) {
      return new RecordedValue(
          JsonNodeFactory.instance.numberNode(new BigDecimal(key.toString())), "");
    }
    if (key instanceof byte[] bytes) {
      return new RecordedValue(
          TextNode.valueOf(Base64.getEncoder().encodeToString(bytes)), "binary");
    }
    return new RecordedValue(
        TextNode.valueOf(keys.getString(column)), key instanceof UUID ? "uuid" : "");
  }

  /** By its shape, as {@code types} may give the type of its worked-out value instead. */
  boolean expression() {
    return json.path("sql").isTextual() && json.path("parameters").isArray();
  }
}
