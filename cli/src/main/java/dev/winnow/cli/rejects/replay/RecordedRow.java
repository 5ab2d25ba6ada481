package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.rejects.source.StoredReject;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A record's row, with its names found in the catalog.
 *
 * @param generated the keys that the row was given, or their placeholders
 */
record RecordedRow(
    TargetTable target, Map<Field, RecordedValue> values, Map<Field, RecordedValue> generated) {
  static RecordedRow of(StoredReject reject, TargetTable target) throws UnsendableRecord {
    RecordedRow row = new RecordedRow(target, new LinkedHashMap<>(), new LinkedHashMap<>());
    JsonNode types = reject.json().path("types");
    for (Map.Entry<String, JsonNode> named : reject.row().properties()) {
      Field field = target.column(named.getKey());
      if (field == null) {
        throw new UnsendableRecord(
            target.name() + " has no column " + named.getKey() + ". Correct or remove it.");
      }
      if (row.values.put(field, RecordedValue.of(named, types)) != null) {
        throw new UnsendableRecord("it has two values for " + field.name() + ". Remove one.");
      }
    }
    for (Map.Entry<String, JsonNode> named : reject.json().path("generated").properties()) {
      Field field = target.column(named.getKey());
      RecordedValue sent = row.values.get(field);
      // A row's own key may be a placeholder here. Any other value was worked out for the row.
      if (field != null && row.pointedTo(field) && !row.points(field)) {
        row.generated.put(field, RecordedValue.of(named, types));
      } else if (field != null && sent != null && sent.expression()) {
        row.values.put(field, RecordedValue.of(named, types));
      }
    }
    return row;
  }

  /** Whether other rows may know a row by this column. */
  boolean pointedTo(Field field) {
    return target.table().identifies(field.column())
        || target.table().facts().referencedBy().stream()
            .anyMatch(key -> key.parentColumns().contains(field.name()));
  }

  boolean points(Field field) {
    return target.table().constraints().stream()
        .anyMatch(link -> link.child().names().contains(field.name()));
  }

  /** Whether a time zone may change what the row stores. */
  boolean dependsOnZone() {
    return values.entrySet().stream()
        .filter(value -> !value.getValue().json().isNull())
        .anyMatch(
            value ->
                switch (value.getKey().column().type()) {
                  case DATE, TIME, TIMESTAMP, OTHER -> true;
                  default ->
                      Stream.of("date", "time", "instant", "expression")
                          .anyMatch(value.getValue().type()::contains);
                });
  }
}
