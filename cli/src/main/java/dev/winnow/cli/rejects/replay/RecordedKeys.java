package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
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
record RecordedKeys(TableId table, Map<String, JsonNode> sent, Map<String, JsonNode> generated) {
  static final RecordedKeys NONE = new RecordedKeys(new TableId("", ""), Map.of(), Map.of());

  static RecordedKeys of(RecordedRow row) {

    Map<String, JsonNode> sent = new HashMap<>();
    Map<String, JsonNode> generated = new HashMap<>();
    row.values()
        .forEach(
            (field, value) -> {
              if (row.pointedTo(field) || row.points(field)) {
                sent.put(field.name(), value.json());
              }
            });
    row.generated().forEach((field, value) -> generated.put(field.name(), value.json()));
    return new RecordedKeys(row.target().table().id(), Map.copyOf(sent), Map.copyOf(generated));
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
