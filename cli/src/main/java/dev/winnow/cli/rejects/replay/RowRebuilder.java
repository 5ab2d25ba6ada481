package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.InputRow;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Upsert;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.wrapper.LoadConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a row for the loader of a recorded one. */
final class RowRebuilder {
  /**
   * A row that is ready to be sent.
   *
   * @param newKeys those that differ from the keys that its children know, apart from what the
   *     database will generate
   */
  record Rebuilt(
      RowShape shape,
      List<@Nullable Object> values,
      Map<String, RecordedValue> newKeys,
      boolean upsert) {}

  private final LoadConnection connection;
  private final RecordedParameters parameters;
  private final boolean runExpressions;
  // Rows come table by table, so most have the shape of the one before.
  private List<Object> lastParts = List.of();
  private @Nullable RowShape lastShape;

  RowRebuilder(LoadConnection connection, boolean runExpressions) {
    this.connection = connection;
    this.parameters = new RecordedParameters(connection.direct().dialect());
    this.runExpressions = runExpressions;
  }

  /**
   * Rebuilds a row.
   *
   * @param recordedUpsert a missing node for a plain insert
   * @param inherited its parents' new keys, by its own columns
   */
  Rebuilt of(RecordedRow row, JsonNode recordedUpsert, Map<String, RecordedValue> inherited)
      throws UnsendableRecord, SQLException {
    TargetTable target = row.target();
    Map<Field, RecordedValue> values = new LinkedHashMap<>(row.values());
    values.replaceAll((field, value) -> inherited.getOrDefault(field.name(), value));
    Map<String, RecordedValue> newKeys = new HashMap<>(inherited);
    List<String> asked = new ArrayList<>();
    for (Map.Entry<Field, RecordedValue> key : row.generated().entrySet()) {
      Column column = key.getKey().column();
      RecordedValue own = values.get(key.getKey());
      boolean readable = column.identity() || connection.tellsAnyKey();
      boolean linked =
          target.table().linkedKeys().stream().anyMatch(space -> space.columns().contains(column));
      if (own != null && own.expression() && runExpressions && !readable && linked) {
        // Its result could not be read back, so it stays what the load worked out.
        values.put(key.getKey(), key.getValue());
        newKeys.put(column.name(), key.getValue());
      } else if (own != null && !own.expression() && !asksForKey(own, column)) {
        newKeys.put(column.name(), own);
      } else if (readable) {
        asked.add(column.name());
      }
    }
    List<String> placeholders = new ArrayList<>();
    List<@Nullable Object> bound = new ArrayList<>();
    for (Map.Entry<Field, RecordedValue> each : values.entrySet()) {
      Column column = each.getKey().column();
      RecordedValue value = each.getValue();
      String cast = TypeName.cast(value.type());
      if (value.expression()) {
        placeholders.add(value.json().path("sql").asText());
        bound.add(expression(value.json(), column));
      } else if (cast != null) {
        placeholders.add("CAST(? AS " + cast + ")");
        bound.add(
            new InputRow.Expression(
                Collections.singletonList(parameters.of(value, column, false))));
      } else {
        placeholders.add(target.placeholder(value.type().equals("json")));
        bound.add(parameters.of(value, column, true));
      }
    }
    Upsert upsert =
        recordedUpsert.isObject()
            ? RecordedUpsert.of(recordedUpsert, connection, runExpressions)
            : null;
    if (upsert != null) {
      List<@Nullable Object> ofClause = parametersOf(recordedUpsert, RecordedUpsert.CLAUSE);
      ofClause.replaceAll(parameters::untyped);
      bound.add(new InputRow.Expression(ofClause));
    }
    RowShape shape = shape(target, List.copyOf(values.keySet()), placeholders, asked, upsert);
    int count =
        bound.stream()
            .mapToInt(
                value -> value instanceof InputRow.Expression sql ? sql.parameters().size() : 1)
            .sum();
    // Any other row would pass the driver by, and its failure would not be recorded.
    if ((upsert != null || values.values().stream().anyMatch(RecordedValue::expression))
        && !connection.isOneRow(shape.sql(), Math.max(1, values.size()), count)) {
      throw new UnsendableRecord(
          upsert == null
              ? "the SQL of an expression is not one value with its parameters. Correct it."
              : "its upsert clause, or an expression, does not fit its parameters, or is more than that. Correct it.");
    }
    return new Rebuilt(shape, bound, newKeys, upsert != null);
  }

  private RowShape shape(
      TargetTable target,
      List<Field> fields,
      List<String> placeholders,
      List<String> keys,
      @Nullable Upsert upsert) {
    List<Object> parts = List.of(target, fields, placeholders, keys, Optional.ofNullable(upsert));
    if (lastShape == null || !parts.equals(lastParts)) {
      lastShape = new RowShape(target, fields, placeholders, keys, upsert);
      lastParts = parts;
    }
    return lastShape;
  }

  private boolean asksForKey(RecordedValue value, Column column) {
    return value.json().isNull()
        || (column.identity()
            && value.json().asText().equals("0")
            && connection.direct().dialect().has(Trait.ZERO_GENERATES_KEY));
  }

  private InputRow.Expression expression(JsonNode json, Column column)
      throws UnsendableRecord, SQLException {
    String sql = json.path("sql").asText();
    if (connection.readsSessionState(sql)) {
      throw new UnsendableRecord(
          column.name()
              + " is an SQL expression that reads the state of a session which is gone. Write its value instead.");
    }
    if (!runExpressions) {
      throw new UnsendableRecord(
          column.name()
              + " is an SQL expression. Write its value instead, or pass --run-expressions.");
    }
    return new InputRow.Expression(parametersOf(json, column));
  }

  private List<@Nullable Object> parametersOf(JsonNode json, Column column)
      throws UnsendableRecord {
    List<@Nullable Object> bound = new ArrayList<>();
    for (JsonNode parameter : json.path("parameters")) {
      String type = json.path("types").path(bound.size()).asText("");
      bound.add(parameters.of(new RecordedValue(parameter, type), column, false));
    }
    return bound;
  }
}
