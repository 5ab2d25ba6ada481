package dev.winnow.cli.file;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import java.util.stream.Collectors;

/** Spells a list of JSON's as one of PostgreSQL's arrays. */
final class ArrayText {
  private ArrayText() {}

  /** Any other text stays as it is, for the database to refuse. */
  static String of(String json) {
    try {
      JsonNode list = Json.parse(json);
      return list.isArray() ? element(list) : json;
    } catch (UnreadableRecord tooDeep) {
      return json;
    }
  }

  private static String element(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(ArrayText::element).collect(Collectors.joining(",", "{", "}"));
    }
    return value.isNull()
        ? "NULL"
        : '"' + Json.spell(value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
