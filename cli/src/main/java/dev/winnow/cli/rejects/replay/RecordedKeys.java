package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Table;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A record's keys, by column.
 *
 * @param sent those of the row, with an expression's worked-out value in its place
 * @param generated the placeholders or rolled-back keys by which its children know it
 */
record RecordedKeys(Map<String, JsonNode> sent, Map<String, JsonNode> generated) {
  static final RecordedKeys NONE = new RecordedKeys(Map.of(), Map.of());

  static RecordedKeys of(RecordedRow row) {
    Table table = row.table();
    Map<String, JsonNode> sent = new HashMap<>();
    Map<String, JsonNode> generated = new HashMap<>();
    row.values()
        .forEach(
            (column, value) -> {
              if (pointedTo(table, column) || points(table, column)) {
                sent.put(column.name(), value.json());
              }
            });
    row.generated().forEach((column, value) -> generated.put(column.name(), value.json()));
    return new RecordedKeys(Map.copyOf(sent), Map.copyOf(generated));
  }

  /** Whether other rows may know a row by this column. */
  static boolean pointedTo(Table table, Column column) {
    return table.identifies(column)
        || table.facts().referencedBy().stream()
            .anyMatch(key -> key.parentColumns().contains(column.name()));
  }

  static boolean points(Table table, Column column) {
    return table.constraints().stream()
        .anyMatch(link -> link.child().names().contains(column.name()));
  }

  /** The key that the row has now, spelled for comparing; null if a part is NULL or unknown. */
  @Nullable List<String> sent(KeySpace own, KeySpace parent) {
    return spell(own, parent, sent::get);
  }

  /** The key that the row's children were given for it. */
  @Nullable List<String> known(KeySpace space) {
    return spell(space, space, name -> generated.getOrDefault(name, sent.get(name)));
  }

  private static @Nullable List<String> spell(
      KeySpace own, KeySpace parent, Function<String, @Nullable JsonNode> values) {
    List<String> key = new ArrayList<>();
    for (int i = 0; i < own.names().size(); i++) {
      JsonNode value = values.apply(own.names().get(i));
      if (value == null || value.isNull() || value.isContainerNode()) {
        return null;
      }
      Column.Type type = parent.columns().get(i).type();
      boolean numeric =
          type == Column.Type.INTEGER || type == Column.Type.DECIMAL || type == Column.Type.FLOAT;
      BigDecimal number = numeric ? KeyValues.decimal(value.asText()) : null;
      key.add(number == null ? value.asText() : number.stripTrailingZeros().toPlainString());
    }
    return List.copyOf(key);
  }
}
