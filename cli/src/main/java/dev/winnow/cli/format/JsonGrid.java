package dev.winnow.cli.format;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.file.Grid;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.ListedRecords;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A file of JSON as headings and cells, for choosing its columns. Lists and objects stay JSON. */
final class JsonGrid implements Grid {
  private static final int MAX_KEYS = 2_000;

  private final InputBytes bytes;
  private final Charset encoding;
  private final List<String> headings;

  JsonGrid(InputBytes bytes, Charset encoding) throws IOException {
    this.bytes = bytes;
    this.encoding = encoding;
    Set<String> keys = new LinkedHashSet<>();
    try (JsonTexts texts = JsonTexts.open(bytes, encoding, count -> {})) {
      for (JsonNode object = next(texts); object != null; object = next(texts)) {
        object.fieldNames().forEachRemaining(keys::add);
        if (keys.size() > MAX_KEYS) {
          throw Failure.fatal(
              "%s, line %d: the objects have more keys than a table can have columns."
                  .formatted(bytes.name(), texts.line()));
        }
      }
    }
    this.headings = List.copyOf(keys);
  }

  static Records.Form form(JsonNode value) {
    if (value.isNull() || value.isMissingNode()) {
      return Records.Form.NULL;
    }
    return value.isContainerNode()
        ? Records.Form.JSON
        : value.isTextual() ? Records.Form.STRING : Records.Form.LITERAL;
  }

  static String text(JsonNode value) {
    if (value.isBigDecimal() && Math.abs(value.decimalValue().scale()) < 100) {
      return value.decimalValue().toPlainString();
    }
    return value.isContainerNode() ? value.toString() : value.asText("");
  }

  @Override
  public List<String> headings() {
    return headings;
  }

  @Override
  public long headerLine() {
    return 0;
  }

  @Override
  public Records read(LongConsumer progress) throws IOException {
    JsonTexts texts = JsonTexts.open(bytes, encoding, progress);
    return new ListedRecords() {
      @Override
      protected boolean fill() {
        JsonNode object = JsonGrid.next(texts);
        if (object != null) {
          headings.stream()
              .map(object::path)
              .forEach(value -> add(JsonGrid.form(value), JsonGrid.text(value)));
        }
        return object != null;
      }

      @Override
      public long line() {
        return texts.line();
      }

      @Override
      public void close() throws IOException {
        texts.close();
      }
    };
  }

  private static @Nullable JsonNode next(JsonTexts texts) {
    for (String text = texts.next(); text != null; text = texts.next()) {
      try {
        return Json.parse(text);
      } catch (UnreadableRecord rejectedByTheLoad) {
        // It says nothing of the columns.
      }
    }
    return null;
  }
}
