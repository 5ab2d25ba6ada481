package dev.winnow.it.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A schema's tables in a real database, and the spelling of its rows there. */
final class SchemaTables {
  private static final int UNSENT = 1_000_000;
  private static final int KEYS_PER_LOAD = 1_000;

  private final TestDatabase db;
  private final GeneratedSchema schema;
  private final Map<Integer, Number> generated = new HashMap<>();
  private Map<Integer, Number> ofStoredRows = Map.of();
  // A process keeps skipped keys for a while, so each load has keys of its own.
  private int offset;

  SchemaTables(TestDatabase db, GeneratedSchema schema) {
    this.db = db;
    this.schema = schema;
    parentsFirst().forEach(table -> db.execute(definition(table)));
  }

  TestDatabase db() {
    return db;
  }

  String linksOption() {
    StringJoiner links = new StringJoiner(",", "hierarchy=", "").setEmptyValue("");
    for (int table = 0; schema.declared() && table < schema.tables(); table++) {
      for (int link = 0; link < links(table).size(); link++) {
        links.add(
            "t"
                + table
                + "("
                + columns("f" + link)
                + ")->t"
                + links(table).get(link)
                + "("
                + columns("k")
                + ")");
      }
    }
    return links.toString();
  }

  void reset(List<GeneratedRow> stored) throws SQLException {
    List<Integer> order = parentsFirst();
    Collections.reverse(order);
    for (int table : order) {
      int self = links(table).indexOf(table);
      if (self >= 0) {
        db.execute("UPDATE t" + table + " SET f" + self + " = NULL");
      }
      db.execute("DELETE FROM t" + table);
    }
    generated.clear();
    offset += KEYS_PER_LOAD;
    for (GeneratedRow row : stored) {
      db.execute(literal(row));
      if (schema.key() == GeneratedSchema.Key.GENERATED) {
        generated.put(row.key(), Integer.valueOf(db.rows("SELECT k FROM t" + row.table()).get(0)));
      }
    }
    ofStoredRows = Map.copyOf(generated);
  }

  /** As a program that starts again would. */
  void forgetKeysOfSentRows() {
    generated.clear();
    generated.putAll(ofStoredRows);
  }

  void send(Connection connection, List<GeneratedRow> rows, Scenario.Form form)
      throws SQLException {
    if (form == Scenario.Form.LITERAL_BATCH) {
      try (Statement statement = connection.createStatement()) {
        for (GeneratedRow row : rows) {
          statement.addBatch(literal(row));
        }
        statement.executeBatch();
      }
      return;
    }
    boolean batch = form == Scenario.Form.BATCH;
    boolean keys = schema.key() == GeneratedSchema.Key.GENERATED;
    String tuple =
        "(" + String.join(", ", Collections.nCopies(values(rows.get(0)).size(), "?")) + ")";
    String sql =
        head(rows.get(0).table())
            + String.join(", ", Collections.nCopies(batch ? 1 : rows.size(), tuple));
    try (PreparedStatement insert =
        connection.prepareStatement(
            sql, keys ? Statement.RETURN_GENERATED_KEYS : Statement.NO_GENERATED_KEYS)) {
      if (batch) {
        Cases.addAll(
            insert, rows.stream().map(row -> values(row).toArray()).toArray(Object[][]::new));
        insert.executeBatch();
      } else {
        Cases.bind(insert, rows.stream().flatMap(row -> values(row).stream()).toArray());
        insert.executeUpdate();
      }
      if (keys) {
        List<Long> given = Cases.numbers(insert.getGeneratedKeys());
        assertThat(given).hasSameSizeAs(rows);
        for (int i = 0; i < rows.size(); i++) {
          long key = given.get(i);
          generated.put(rows.get(i).key(), key == (int) key ? (Number) (int) key : (Number) key);
        }
      }
    }
  }

  /** The committed rows. A generated key is told by the row that has it in the database. */
  List<String> read() {
    Map<String, Integer> serials = new HashMap<>();
    for (int table = 0; table < schema.tables(); table++) {
      for (String row : db.rows("SELECT k, n FROM t" + table)) {
        serials.put(
            table + "|" + row.substring(0, row.indexOf('|')),
            Integer.valueOf(row.substring(row.indexOf('|') + 1)));
      }
    }
    List<String> rows = new ArrayList<>();
    for (int table = 0; table < schema.tables(); table++) {
      String links =
          IntStream.range(0, links(table).size())
              .mapToObj(link -> ", f" + link)
              .collect(Collectors.joining());
      for (String row : db.rows("SELECT n" + links + " FROM t" + table)) {
        String[] values = row.split("\\|", -1);
        List<Integer> parents = new ArrayList<>();
        for (int link = 1; link < values.length; link++) {
          String key = values[link].replace("key", "");
          parents.add(
              key.equals("null")
                  ? null
                  : schema.key() == GeneratedSchema.Key.GENERATED
                      ? serials.get(links(table).get(link - 1) + "|" + key)
                      : Integer.valueOf(Integer.parseInt(key) - offset));
        }
        rows.add(LoadOutcome.row(table, Integer.parseInt(values[0]), parents));
      }
    }
    return rows.stream().sorted().toList();
  }

  private String definition(int table) {
    String type = schema.key() == GeneratedSchema.Key.TEXT ? " VARCHAR(12)" : " INT";
    StringJoiner parts = new StringJoiner(", ", "CREATE TABLE t" + table + " (", ")");
    parts.add(
        schema.key() == GeneratedSchema.Key.GENERATED
            ? "k " + Cases.autoId(db.kind())
            : columns("k").replace(",", type + ",") + type);
    parts.add(
        "n INT, u INT" + (schema.unique() ? " UNIQUE" : "") + ", v INT NOT NULL CHECK (v > 0)");
    parts.add(db.kind() == Database.SQLITE ? "s TEXT CHECK (length(s) <= 3)" : "s VARCHAR(3)");
    for (int link = 0; link < links(table).size(); link++) {
      parts.add(columns("f" + link).replace(",", type + ",") + type);
    }
    if (!schema.declared() && schema.key() != GeneratedSchema.Key.GENERATED) {
      parts.add("PRIMARY KEY (" + columns("k") + ")");
    }
    for (int link = 0; !schema.declared() && link < links(table).size(); link++) {
      parts.add(
          "FOREIGN KEY ("
              + columns("f" + link)
              + ") REFERENCES t"
              + links(table).get(link)
              + " ("
              + columns("k")
              + ")");
    }
    return parts.toString();
  }

  /** The row's values by their columns, with its key even where that could be generated. */
  Map<String, Object> valuesByColumn(GeneratedRow row) {
    Map<String, Object> byColumn = new LinkedHashMap<>();
    Iterator<Object> values = values(row).iterator();
    for (String column : sentColumns(row.table()).split(", ?", -1)) {
      byColumn.put(column, values.next());
    }
    byColumn.putIfAbsent("k", spelled(row.key()).get(0));
    return byColumn;
  }

  private String head(int table) {
    return "INSERT INTO t" + table + " (" + sentColumns(table) + ") VALUES ";
  }

  private String sentColumns(int table) {
    StringJoiner names = new StringJoiner(", ").add("n, u, v, s");
    if (schema.key() != GeneratedSchema.Key.GENERATED) {
      names.add(columns("k"));
    }
    IntStream.range(0, links(table).size()).forEach(link -> names.add(columns("f" + link)));
    return names.toString();
  }

  private List<Object> values(GeneratedRow row) {
    List<Object> values = new ArrayList<>(List.of(row.serial(), row.other()));
    // HSQLDB looks at keys before checks, and the generic dialect cannot see a check behind a
    // duplicate.
    boolean check = row.flaw() == GeneratedRow.Flaw.CHECK && db.kind() != Database.HSQLDB;
    values.add(
        check
            ? (Object) 0
            : row.flaw() == GeneratedRow.Flaw.NULL || row.flaw() == GeneratedRow.Flaw.CHECK
                ? null
                : (Object) 1);
    values.add(row.flaw() == GeneratedRow.Flaw.TOO_LONG ? "long" : "ok");
    if (schema.key() != GeneratedSchema.Key.GENERATED) {
      values.addAll(spelled(row.key()));
    }
    row.parents().forEach(parent -> values.addAll(spelled(parent)));
    return values;
  }

  private List<Object> spelled(Integer key) {
    if (key == null) {
      return Collections.nCopies(schema.key() == GeneratedSchema.Key.COMPOSITE ? 2 : 1, null);
    }
    return switch (schema.key()) {
      case NUMBER -> List.of(offset + key);
      case TEXT -> List.of("key" + (offset + key));
      case COMPOSITE -> List.of(offset + key, key % 3);
      case GENERATED -> List.of(generated.getOrDefault(key, UNSENT + key));
    };
  }

  private String literal(GeneratedRow row) {
    return head(row.table())
        + values(row).stream()
            .map(value -> value instanceof String ? "'" + value + "'" : String.valueOf(value))
            .collect(Collectors.joining(", ", "(", ")"));
  }

  private String columns(String name) {
    return schema.key() == GeneratedSchema.Key.COMPOSITE ? name + "," + name + "b" : name;
  }

  private List<Integer> links(int table) {
    return schema.links().get(table);
  }

  private List<Integer> parentsFirst() {
    List<Integer> order = new ArrayList<>(IntStream.range(0, schema.tables()).boxed().toList());
    Collections.rotate(order, schema.lookup() == GeneratedSchema.NO_LOOKUP ? 0 : 1);
    return order;
  }
}
