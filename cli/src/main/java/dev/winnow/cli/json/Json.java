package dev.winnow.cli.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Reads and writes JSON so that every value keeps its digits, and none is dropped unseen. */
public final class Json {
  private static final int MAX_NUMBER_LENGTH = 200_000;
  private static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxStringLength(Integer.MAX_VALUE)
                          .maxNumberLength(MAX_NUMBER_LENGTH)
                          .maxNestingDepth(100)
                          .build())
                  .build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private Json() {}

  public static ObjectNode object() {
    return MAPPER.createObjectNode();
  }

  /** Reads text that a user may have edited. A complaint never quotes it. */
  public static JsonNode parse(String text) throws UnreadableRecord {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException | NumberFormatException broken) {
      JsonLocation at =
          broken instanceof JsonProcessingException syntax ? syntax.getLocation() : null;
      if (at == null) {
        throw new UnreadableRecord("holds a number or a nesting that is out of bounds");
      }
      if (String.valueOf(broken.getMessage()).startsWith("Duplicate field")) {
        throw new UnreadableRecord("repeats a name near character " + at.getColumnNr());
      }
      boolean unfinished =
          String.valueOf(broken.getMessage()).startsWith("Unexpected end-of-input")
              || (text.startsWith("{") && text.indexOf('}') < 0);
      throw new UnreadableRecord(
          unfinished ? "is cut short" : "is not valid JSON near character " + at.getColumnNr());
    }
  }

  /** The value in UTF-8, on one line. Half a surrogate pair is escaped, and so survives. */
  public static byte[] bytes(JsonNode value) {
    try {
      return MAPPER.writeValueAsBytes(value);
    } catch (JsonProcessingException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** The value as text that a database of any encoding can store. */
  public static String ascii(JsonNode value) {
    try {
      return MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value);
    } catch (JsonProcessingException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** A value for people: text without its quotes, and anything else as JSON. */
  public static String spell(JsonNode value) {
    return value.isTextual() ? value.textValue() : value.toString();
  }
}
