package dev.winnow.cli.rejects.replay;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.vendor.mysql.MariaDbDialect;
import dev.winnow.internal.vendor.sqlite.SqliteDialect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes the INSERT for a recorded row. */
final class RowRebuilder {
  private static final Pattern SESSION_STATE =
      Pattern.compile(
          "(?i)last_insert|lastval|currval|(current|previous)\\s+value|identity\\s*\\(|@");
  private static final Pattern TEXT_LITERAL = Pattern.compile("'[^']*'");

  private final Dialect dialect;
  private final Syntax syntax;
  private final RecordedParameters recordedParameters;
  private final boolean runExpressions;

  RowRebuilder(Dialect dialect, Syntax syntax, boolean runExpressions) {
    this.dialect = dialect;
    this.syntax = syntax;
    this.recordedParameters = new RecordedParameters(dialect);
    this.runExpressions = runExpressions;
  }

  /** Whether keys come as the result of the statement, which therefore cannot be batched. */
  boolean returning(List<Column> asked) {
    return !asked.isEmpty()
        && dialect.traits().keyDelivery() != DatabaseTraits.KeyDelivery.ANY_COLUMN
        && !(asked.size() == 1 && asked.get(0).identity());
  }

  /**
   * Prepares a row.
   *
   * @param inherited its parents' new keys, by its own columns
   */
  Outgoing of(ReplayEntry entry, RecordedRow row, Map<String, RecordedValue> inherited)
      throws UnsendableRecord {
    Map<Column, RecordedValue> values = new LinkedHashMap<>(row.values());
    values.replaceAll((column, value) -> inherited.getOrDefault(column.name(), value));
    Map<String, RecordedValue> given = new HashMap<>(inherited);
    List<Column> asked = new ArrayList<>();
    row.generated()
        .forEach(
            (column, old) -> {
              RecordedValue own = values.get(column);
              boolean readable = column.identity() || returnsAnyColumn();
              if (own != null
                  && own.expression()
                  && runExpressions
                  && !readable
                  && row.table().linkedKeys().stream()
                      .anyMatch(key -> key.columns().contains(column))) {
                // Its result could not be read back, so it stays what the load worked out.
                values.put(column, old);
                given.put(column.name(), old);
              } else if (own != null && !own.expression() && !asksForKey(own, column)) {
                given.put(column.name(), own);
              } else if (readable) {
                asked.add(column);
              }
            });
    List<RecordedParameters.Binding> bound = new ArrayList<>();
    StringJoiner names = new StringJoiner(", ", " (", ")");
    StringJoiner places = new StringJoiner(", ", " VALUES (", ")");
    boolean overriding = false;
    for (Map.Entry<Column, RecordedValue> value : values.entrySet()) {
      names.add(dialect.quote(value.getKey().name()));
      places.add(place(value.getKey(), value.getValue(), bound));
      overriding |= value.getKey().filling() == Column.Filling.IDENTITY_ALWAYS;
    }
    if (values.isEmpty()) {
      // DEFAULT VALUES is not a form that every database has.
      Column first = row.table().facts().columns().get(0);
      names.add(dialect.quote(first.name()));
      places.add(dialect instanceof SqliteDialect && first.identity() ? "NULL" : "DEFAULT");
    }
    String sql =
        "INSERT INTO "
            + dialect.quote(row.table().id())
            + names
            + (overriding ? " OVERRIDING SYSTEM VALUE" : "")
            + places;
    if (returning(asked)) {
      sql +=
          asked.stream()
              .map(column -> dialect.quote(column.name()))
              .collect(Collectors.joining(", ", " RETURNING ", ""));
    }
    // Any other row would pass the driver by, and its failure would not be recorded.
    if (values.values().stream().anyMatch(RecordedValue::expression)
        && !(Recogniser.recognise(sql, syntax, true) instanceof InsertText text
            && text.tuples().size() == 1
            && text.tuples().get(0).values().size() == values.size()
            && text.tailParameterCount() == 0
            && text.tuples().get(0).parameterCount() == bound.size())) {
      throw new UnsendableRecord(
          "the SQL of an expression is not one value with its parameters. Correct it.");
    }
    return new Outgoing(entry, sql, bound, asked, given);
  }

  private boolean returnsAnyColumn() {
    return dialect.traits().keyDelivery() == DatabaseTraits.KeyDelivery.ANY_COLUMN
        || dialect instanceof SqliteDialect
        || dialect instanceof MariaDbDialect;
  }

  private boolean asksForKey(RecordedValue value, Column column) {
    return value.json().isNull()
        || (column.identity()
            && value.json().asText().equals("0")
            && dialect.traits().has(DatabaseTraits.Trait.ZERO_GENERATES_KEY));
  }

  /** Adds a value's parameters, and gives its text. */
  private String place(Column column, RecordedValue value, List<RecordedParameters.Binding> bound)
      throws UnsendableRecord {
    if (!value.expression()) {
      bound.add(recordedParameters.of(value, column));
      return recordedParameters.place(value);
    }
    String sql = value.json().path("sql").asText();
    if (SESSION_STATE.matcher(TEXT_LITERAL.matcher(sql).replaceAll("''")).find()) {
      throw new UnsendableRecord(
          column.name()
              + " is an SQL expression that reads the state of a session which is gone. Write its value instead.");
    }
    if (!runExpressions) {
      throw new UnsendableRecord(
          column.name()
              + " is an SQL expression. Write its value instead, or pass --run-expressions.");
    }
    JsonNode parameters = value.json().path("parameters");
    for (int i = 0; i < parameters.size(); i++) {
      bound.add(
          recordedParameters.inExpression(
              new RecordedValue(parameters.get(i), value.json().path("types").path(i).asText("")),
              column));
    }
    return sql;
  }
}
