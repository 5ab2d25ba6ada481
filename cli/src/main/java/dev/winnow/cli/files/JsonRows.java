package dev.winnow.cli.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.Failure;
import dev.winnow.cli.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.records.Json;
import dev.winnow.cli.records.Unreadable;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a JSON Lines file: an object a line, with the rows of child tables nested in it. */
final class JsonRows implements Rows {
  private static final int ROW_WEIGHT = 100;

  private final TextLines lines;
  private final Destination root;
  private final Destinations tables;
  private final Settings settings;
  private final Drafts drafts;
  private long record;
  private String line = "";

  JsonRows(
      TextLines lines, Destination root, Destinations tables, Settings settings, Drafts drafts) {
    this.lines = lines;
    this.root = root;
    this.tables = tables;
    this.settings = settings;
    this.drafts = drafts;
  }

  @Override
  public @Nullable FileRow next() throws SQLException, DatabaseError {
    String text = lines.next();
    while (text != null && text.isBlank()) {
      text = lines.next();
    }
    if (text == null) {
      return null;
    }
    line = TextLines.withoutEnd(text);
    if (++record == 1 && (line.strip().equals("{") || line.strip().startsWith("["))) {
      throw Failure.fatal(
          drafts.place(lines.number())
              + ": JSON Lines needs one whole object on each line. Convert the file, as with jq -c '.[]'.");
    }
    try {
      return row(Json.parse(line), root, null, null);
    } catch (Unreadable why) {
      return row(JsonSalvage.of(line), root, null, "the line " + why.getMessage());
    }
  }

  private FileRow row(
      JsonNode object, Destination table, @Nullable FileRow parent, @Nullable String broken)
      throws SQLException, DatabaseError {
    String problem = broken != null || object.isObject() ? broken : "the record is no JSON object";
    Map<String, JsonNode> given = new HashMap<>();
    List<Map.Entry<Destination, JsonNode>> nested = new ArrayList<>(0);
    for (Map.Entry<String, JsonNode> entry : object.properties()) {
      String key = entry.getKey();
      JsonNode value = entry.getValue();
      if (settings.skips(key)) {
        continue;
      }
      Field field = table.field(key);
      Destination child =
          field == null && (value.isContainerNode() || value.isNull())
              ? tables.nestedIn(table, key)
              : null;
      if (child != null) {
        nested.add(Map.entry(child, value));
      } else if (field == null || field.column().filling() == Column.Filling.COMPUTED) {
        String unknown = "\"%s\" is no column or child table that %s takes (see --skip-column)";
        problem =
            problem != null
                ? problem
                : unknown.formatted(Terminal.shortened(key, 60), table.name());
      } else if (given.put(field.name(), value) != null && problem == null) {
        problem = "two keys name " + field.name();
      }
    }
    Link link = parent == null ? null : table.linkTo(parent.shape().destination());
    Shape shape = shape(table, given.keySet(), link);
    Draft draft = drafts.start(table, shape, record, lines.number());
    if (problem != null) {
      draft.malformed(problem, parent == null ? line : object.toString());
    }
    for (int i = 0; i < shape.fields().size(); i++) {
      set(draft, i, shape.fields().get(i), given.get(shape.fields().get(i).name()));
    }
    if (parent != null && link != null) {
      inherit(draft, shape, link, parent);
    }
    table.keysToState().forEach(draft::require);
    List<FileRow> children = new ArrayList<>(0);
    FileRow row =
        draft.row(parent == null ? line.length() + nestedRows(nested) * ROW_WEIGHT : 0, children);
    for (Map.Entry<Destination, JsonNode> group : nested) {
      for (JsonNode child :
          group.getValue().isObject() ? List.of(group.getValue()) : group.getValue()) {
        children.add(row(child, group.getKey(), row, null));
      }
    }
    return row;
  }

  private static int nestedRows(List<Map.Entry<Destination, JsonNode>> nested) {
    return nested.stream().mapToInt(group -> group.getValue().size()).sum();
  }

  /** A missing key is sent as NULL where that means the same, so that rows share a batch. */
  private static Shape shape(Destination table, Set<String> given, @Nullable Link link) {
    List<Field> fields = new ArrayList<>(table.fields().size());
    for (Field field : table.fields()) {
      if (given.contains(field.name())
          || (field.column().filling() == Column.Filling.NONE && field.kind() != Field.Kind.OTHER)
          || (link != null && link.child().names().contains(field.name()))) {
        fields.add(field);
      }
    }
    return table.shape(fields);
  }

  private void set(Draft draft, int position, Field field, @Nullable JsonNode value) {
    if (value == null || value.isNull()) {
      return;
    }
    if (field.kind() == Field.Kind.JSON || value.isContainerNode()) {
      draft.set(position, value.toString(), false);
      return;
    }
    String text = value.asText();
    if (value.isBigDecimal() && Math.abs(value.decimalValue().scale()) < 100) {
      text = value.decimalValue().toPlainString();
    }
    boolean empty = field.kind() != Field.Kind.TEXT && text.isBlank();
    if (!empty && !(value.isTextual() && settings.nulls().contains(text))) {
      draft.set(position, text, value.isNumber());
    }
  }

  /** Gives a nested row those of its parent's keys that the file has. */
  private static void inherit(Draft draft, Shape shape, Link link, FileRow parent) {
    for (int i = 0; i < link.child().columns().size(); i++) {
      Column own = link.child().columns().get(i);
      Column key = link.parent().columns().get(i);
      int position = shape.position(own);
      Object stated = draft.get(position);
      Object inherited = parent.value(key);
      if (stated != null
          && (inherited == null || !KeyText.of(stated).equals(KeyText.of(inherited)))) {
        draft.flaw(
            ErrorCode.BAD_VALUE,
            position,
            own.name() + " is not the key of the row that holds this one");
      } else if (inherited != null) {
        draft.put(position, inherited);
      } else if (parent.awaits(key)) {
        draft.put(position, FileRow.Key.AWAITED);
      } else {
        draft.flaw(
            key.nullable() ? ErrorCode.NULL_VALUE : ErrorCode.PARENT_REJECTED,
            position,
            "the row that holds this one has no " + key.name());
      }
    }
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
