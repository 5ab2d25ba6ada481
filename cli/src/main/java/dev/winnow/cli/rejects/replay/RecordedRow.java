package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.rejects.source.StoredReject;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A record's row, with its names found in the catalog.
 *
 * @param generated the keys that the row was given, or their placeholders
 */
record RecordedRow(
    Table table, Map<Column, RecordedValue> values, Map<Column, RecordedValue> generated) {
  static RecordedRow of(StoredReject reject, Table table) throws UnsendableRecord {
    JsonNode types = reject.json().path("types");
    Map<Column, RecordedValue> values = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : reject.row().properties()) {
      Column column = table.column(new Identifier(field.getKey(), true));
      if (column == null) {
        throw new UnsendableRecord(
            table.id().name() + " has no column " + field.getKey() + ". Correct or remove it.");
      }
      if (values.put(
              column, new RecordedValue(field.getValue(), types.path(field.getKey()).asText("")))
          != null) {
        throw new UnsendableRecord("it has two values for " + column.name() + ". Remove one.");
      }
    }
    Map<Column, RecordedValue> generated = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : reject.json().path("generated").properties()) {
      Column column = table.column(new Identifier(field.getKey(), true));
      if (column == null) {
        continue;
      }
      RecordedValue value =
          new RecordedValue(field.getValue(), types.path(field.getKey()).asText(""));
      RecordedValue sent = values.get(column);
      // A row's own key may be a placeholder here. Any other value was worked out for the row.
      if (RecordedKeys.pointedTo(table, column) && !RecordedKeys.points(table, column)) {
        generated.put(column, value);
      } else if (sent != null && sent.expression()) {
        values.put(column, value);
      }
    }
    return new RecordedRow(table, values, generated);
  }

  /** Whether a time zone may change what the row stores. */
  boolean dependsOnZone() {
    return values.entrySet().stream()
        .filter(value -> !value.getValue().json().isNull())
        .anyMatch(
            value ->
                switch (value.getKey().type()) {
                  case DATE, TIME, TIMESTAMP, OTHER -> true;
                  default ->
                      Stream.of("date", "time", "instant", "expression")
                          .anyMatch(value.getValue().type()::contains);
                });
  }
}
