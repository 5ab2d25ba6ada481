package dev.winnow.cli.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.json.Json;
import java.io.IOException;

/** Reads what can be read of a broken line, so that the rejected row has its key. */
final class JsonSalvage {
  private static final JsonFactory PARSERS = new JsonFactory();

  private JsonSalvage() {}

  /** The object's plain values, as far as they are certain to be whole. */
  static ObjectNode of(String line) {
    ObjectNode whole = Json.object();
    try (JsonParser parser = PARSERS.createParser(line)) {
      JsonToken next = parser.nextToken() == JsonToken.START_OBJECT ? parser.nextToken() : null;
      while (next == JsonToken.FIELD_NAME) {
        String key = parser.currentName();
        JsonToken value = parser.nextToken();
        String text = parser.getText();
        // A number at the end of the line may have lost digits.
        if (value.isScalarValue()
            && value != JsonToken.VALUE_NULL
            && !whole.has(key)
            && (!value.isNumeric() || parser.currentLocation().getCharOffset() < line.length())) {
          whole.put(key, text);
        }
        next = parser.skipChildren().nextToken();
      }
    } catch (IOException whereItBreaks) {
      // The raw text has the rest.
    }
    return whole;
  }
}
