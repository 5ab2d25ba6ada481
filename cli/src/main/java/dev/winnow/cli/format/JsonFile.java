package dev.winnow.cli.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.CellReader;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.file.Columns;
import dev.winnow.cli.file.InputBytes;
import dev.winnow.cli.file.Records;
import dev.winnow.cli.file.RowBuilder;
import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.file.TableFile.RowReader;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * JSON Lines, or an array of JSON's: an object a record, with the rows of child tables nested in
 * it.
 */
final class JsonFile extends TableFile {
  private static final int ROW_WEIGHT = 100;
  private static final JsonFactory PARSERS = new JsonFactory();

  private final InputBytes bytes;

  JsonFile(TableFile.Source source, InputBytes bytes) {
    super(source);
    this.bytes = bytes;
  }

  @Override
  protected RowReader reader(CellReader cells, LongConsumer progress) throws IOException {
    return new Reading(JsonTexts.open(bytes, source.settings().encoding(), progress), cells);
  }

  @Override
  protected long countRecords() throws IOException {
    try (JsonTexts texts = JsonTexts.open(bytes, source.settings().encoding(), count -> {})) {
      long count = 0;
      while (texts.next() != null) {
        count++;
      }
      return Math.max(count, texts.line());
    }
  }

  @Override
  protected boolean atHand() {
    return bytes.atHand();
  }

  @Override
  public boolean mayNest() {
    return table().table().pointedTo();
  }

  private final class Reading implements RowReader {
    private final JsonTexts texts;
    private final CellReader cells;
    private long record;
    private String line = "";

    Reading(JsonTexts texts, CellReader cells) {
      this.texts = texts;
      this.cells = cells;
    }

    @Override
    public @Nullable InputRow next() {
      String text = texts.next();
      if (text == null) {
        return null;
      }
      line = text;
      record++;
      try {
        return row(Json.parse(line), table(), null, null);
      } catch (UnreadableRecord why) {
        return row(salvage(line), table(), null, "the line " + why.getMessage());
      }
    }

    @Override
    public void close() throws IOException {
      texts.close();
    }

    private InputRow row(
        JsonNode object, TargetTable table, @Nullable InputRow parent, @Nullable String broken) {
      String problem =
          broken != null || object.isObject() ? broken : "the record is no JSON object";
      Columns columns = columnsOf(table);
      Map<String, JsonNode> given = new HashMap<>();
      List<Map.Entry<TargetTable, JsonNode>> nested = new ArrayList<>(0);
      for (Map.Entry<String, JsonNode> entry : object.properties()) {
        String key = entry.getKey();
        JsonNode value = entry.getValue();
        if (columns.skips(key, 0)) {
          continue;
        }
        Field field = columns.field(key, 0);
        TargetTable child =
            field == null && (value.isContainerNode() || value.isNull())
                ? source.tables().nestedIn(table, key)
                : null;
        if (child != null) {
          nested.add(Map.entry(child, value));
        } else if (field == null || field.column().filling() == Column.Filling.COMPUTED) {
          String unknown = "\"%s\" is no column or child table that %s takes (see --skip-column)";
          problem =
              problem != null
                  ? problem
                  : unknown.formatted(Terminal.shortened(key, 60), table.name());
        } else if (columns.constants().containsKey(field)) {
          problem =
              problem != null
                  ? problem
                  : field.name() + " is a column that --set fills (see --skip-column)";
        } else if (given.put(field.name(), value) != null && problem == null) {
          problem = "two keys name " + field.name();
        }
      }
      Link link = parent == null ? null : table.linkTo(parent.shape().target());
      if (link != null) {
        table.nest();
      }
      RowShape shape =
          shape(
              table,
              field -> given.containsKey(field.name()) || columns.constants().containsKey(field),
              link);
      if (problem == null && table.updates() && (parent != null || record == 1)) {
        table.requireUpdateKey(shape.fields(), place(texts.line()));
      }
      RowBuilder builder = new RowBuilder(shape, cells, name(), record, texts.line());
      if (problem != null) {
        builder.malformed(problem, parent == null ? line : object.toString());
      }
      for (int i = 0; i < shape.fields().size(); i++) {
        set(builder, i, shape.fields().get(i), given.get(shape.fields().get(i).name()));
      }
      builder.setConstants(columns);
      if (parent != null && link != null) {
        inherit(builder, shape, link, parent);
      }
      requireKeys(builder, cells);
      List<InputRow> children = new ArrayList<>(0);
      InputRow row =
          builder.row(
              parent == null ? line.length() + nestedRows(nested) * ROW_WEIGHT : 0, children);
      for (Map.Entry<TargetTable, JsonNode> group : nested) {
        for (JsonNode child :
            group.getValue().isObject() ? List.of(group.getValue()) : group.getValue()) {
          children.add(row(child, group.getKey(), row, null));
        }
      }
      return row;
    }
  }

  private static int nestedRows(List<Map.Entry<TargetTable, JsonNode>> nested) {
    return nested.stream().mapToInt(group -> group.getValue().size()).sum();
  }

  /**
   * A missing key is sent as NULL where that means the same, so that rows share a batch. In an
   * update it never does.
   */
  private static RowShape shape(TargetTable table, Predicate<Field> given, @Nullable Link link) {
    List<Field> fields = new ArrayList<>(table.fields().size());
    for (Field field : table.fields()) {
      if (given.test(field)
          || (field.column().filling() == Column.Filling.NONE
              && field.kind() != ValueKind.OTHER
              && !table.updates())
          || (link != null && link.child().names().contains(field.name()))) {
        fields.add(field);
      }
    }
    return table.shape(fields);
  }

  private void set(RowBuilder builder, int position, Field field, @Nullable JsonNode value) {
    if (value != null && !value.isNull()) {
      boolean json = field.kind() == ValueKind.JSON;
      builder.set(
          position,
          json ? value.toString() : JsonGrid.text(value),
          json ? Records.Form.JSON : JsonGrid.form(value),
          source.settings());
    }
  }

  /** Gives a nested row those of its parent's keys that the file has. */
  private static void inherit(RowBuilder builder, RowShape shape, Link link, InputRow parent) {
    for (int i = 0; i < link.child().columns().size(); i++) {
      Column own = link.child().columns().get(i);
      Column key = link.parent().columns().get(i);
      int position = shape.position(own);
      Object stated = builder.get(position);
      Object inherited = parent.value(key);
      if (stated != null
          && (inherited == null || !InputRow.keyText(stated).equals(InputRow.keyText(inherited)))) {
        builder.flaw(
            ErrorCode.BAD_VALUE,
            position,
            own.name() + " is not the key of the row that holds this one");
      } else if (inherited != null) {
        builder.put(position, inherited);
      } else if (parent.awaits(key)) {
        builder.put(position, InputRow.Key.AWAITED);
      } else {
        builder.flaw(
            key.nullable() ? ErrorCode.NULL_VALUE : ErrorCode.PARENT_REJECTED,
            position,
            "the row that holds this one has no " + key.name());
      }
    }
  }

  /**
   * A broken line's plain values, as far as they are sure to be whole, so that its reject has a
   * key.
   */
  private static ObjectNode salvage(String line) {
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
