package dev.winnow.it.model.program;

import dev.winnow.it.model.program.Step.Empty;
import dev.winnow.it.model.program.Step.Form;
import dev.winnow.it.model.program.Step.Insert;
import dev.winnow.it.model.program.Step.UpdateNotes;
import dev.winnow.it.model.program.Step.Write;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables in a real database, and a program's statements as they are spelled there. */
final class ProgramTables {
  private static final int KEYS_PER_PROGRAM = 1_000;

  private final TestDatabase db;
  private final ProgramSetup setup;
  private final Map<Refusal, String> ownAnswers = new EnumMap<>(Refusal.class);
  // The generated keys that the program has been told, by the model's ids.
  private final Map<Integer, Long> generated = new HashMap<>();
  // A process keeps skipped keys for a while, so each program has keys of its own.
  private int offset;

  ProgramTables(TestDatabase db, ProgramSetup setup) throws SQLException {
    this.db = db;
    this.setup = setup;
    String rest = ", who INT, means INT, amount INT NOT NULL";
    db.execute(
        "CREATE TABLE claims (id %s, code INT UNIQUE%s)"
            .formatted(setup.generatedKeys() ? Cases.autoId(db.kind()) : "INT PRIMARY KEY", rest),
        "CREATE TABLE claim_lines (id INT PRIMARY KEY, claim_id INT%s, FOREIGN KEY (claim_id) REFERENCES claims (id)%s)"
            .formatted(rest, setup.cascades() ? " ON DELETE CASCADE" : ""),
        "CREATE TABLE notes (id INT, topic INT" + rest + ")");
    if (db.kind() == Database.SQLITE) {
      db.execute("PRAGMA foreign_keys = ON");
    }
    reset();
    learn(Refusal.NULL_VALUE, "INSERT INTO notes VALUES (0, 0, 0, 0, NULL)");
    learn(Refusal.DUPLICATE, "INSERT INTO claim_lines SELECT * FROM claim_lines");
    learn(Refusal.NO_PARENT, "INSERT INTO claim_lines VALUES (0, 0, 0, 0, 0)");
    if (!setup.cascades()) {
      learn(Refusal.HAS_CHILDREN, "DELETE FROM claims");
    }
  }

  private void learn(Refusal refusal, String sql) {
    try {
      db.execute(sql);
    } catch (IllegalStateException refused) {
      ownAnswers.put(refusal, answer((SQLException) refused.getCause()));
      return;
    }
    throw new AssertionError("The database took " + sql);
  }

  /** Whether the database says the same of that fault without Winnow. */
  boolean isOwnAnswer(Refusal refusal, SQLException failure) {
    return answer(failure).equals(ownAnswers.get(refusal));
  }

  private static String answer(SQLException failure) {
    return failure.getSQLState() + " " + failure.getErrorCode();
  }

  /** Leaves the rows that were stored long ago, for the next program. */
  void reset() {
    offset += KEYS_PER_PROGRAM;
    generated.clear();
    db.execute("DELETE FROM claim_lines", "DELETE FROM claims", "DELETE FROM notes");
    for (Table table : Table.values()) {
      List<Row> rows = StepGenerator.STORED.stream().filter(row -> row.table() == table).toList();
      db.execute(text(new Insert(rows, Form.LITERAL, false, false)));
      if (generates(table)) {
        learnKeys(db.rows("SELECT who, id FROM claims"), rows);
      }
    }
  }

  /** Whether the program can spell this claim's id. */
  boolean knows(int id) {
    return !setup.generatedKeys() || generated.containsKey(id);
  }

  private boolean generates(Table table) {
    return setup.generatedKeys() && table == Table.CLAIMS;
  }

  private Object id(Table table, int id) {
    if (generates(table) && id == StepGenerator.MISSING) {
      return 1_000_000;
    }
    if (!generates(table)) {
      return offset + id;
    }
    Long key = generated.get(id);
    return key != null && key == key.intValue() ? (Object) key.intValue() : key;
  }

  private List<Object> values(Row row) {
    Object ref = row.parent() == null ? offset + row.ref() : id(Table.CLAIMS, row.ref());
    return Arrays.asList(id(row.table(), row.id()), ref, row.who(), row.means(), row.amount());
  }

  /** A statement with a mark for each parameter, and the values of each execution. */
  private record Call(String sql, List<List<Object>> executions) {
    Call(String sql, Object... values) {
      this(sql, List.of(Arrays.asList(values)));
    }

    String withLiterals() {
      return executions.stream()
          .map(values -> sql.replace("?", "%s").formatted(values.toArray()))
          .collect(Collectors.joining("; "));
    }
  }

  private Call call(Step step) {
    if (step instanceof Insert insert) {
      return call(insert);
    } else if (step instanceof Write write) {
      return call(write);
    } else if (step instanceof UpdateNotes update) {
      return new Call("UPDATE notes SET amount = ? WHERE amount > 0", update.amount());
    }
    return new Call("DELETE FROM " + ((Empty) step).table());
  }

  private Call call(Insert insert) {
    Table table = insert.table();
    int first = generates(table) ? 1 : 0;
    List<List<Object>> rows =
        insert.rows().stream().map(row -> values(row).subList(first, 5)).toList();
    String head =
        "INSERT INTO %s (%s%s, who, means, amount) VALUES "
            .formatted(table, first == 0 ? "id, " : "", table.refColumn());
    String marks = "(" + String.join(", ", Collections.nCopies(5 - first, "?")) + ")";
    String tail = insert.upsert() ? setup.upsertClause() : "";
    return insert.form() == Form.BATCH
        ? new Call(head + marks + tail, rows)
        : new Call(
            head + String.join(", ", Collections.nCopies(rows.size(), marks)) + tail,
            rows.stream().flatMap(List::stream).toArray());
  }

  private Call call(Write write) {
    Key key = write.key();
    Object value = key.primary() ? id(key.table(), key.value()) : (Object) (offset + key.value());
    String where = " WHERE " + key.column() + " = ?";
    String ofClaim =
        key.primary()
            ? " WHERE claim_id = ?"
            : " WHERE claim_id IN (SELECT id FROM claims" + where + ")";
    return switch (write.action()) {
      case UPDATE ->
          new Call("UPDATE " + key.table() + " SET amount = ?" + where, write.serial(), value);
      case DELETE -> new Call("DELETE FROM " + key.table() + where, value);
      case UPDATE_LINES ->
          new Call("UPDATE claim_lines SET amount = ?" + ofClaim, write.serial(), value);
      case DELETE_LINES -> new Call("DELETE FROM claim_lines" + ofClaim, value);
      case ADD_LINE ->
          new Call(
              "INSERT INTO claim_lines SELECT %d, id, %d, %d, 1 FROM claims%s"
                  .formatted(offset + write.serial(), write.serial(), write.means(), where),
              value);
    };
  }

  /** An insert or another write, with its values in its text. */
  String text(Step step) {
    return call(step).withLiterals();
  }

  /** Runs an insert or another write, and gives its first count. */
  int send(Step step, Connection connection) throws SQLException {
    Call call = call(step);
    Form form =
        step instanceof Insert insert
            ? insert.form()
            : step instanceof Write write ? write.form() : Form.LITERAL;
    boolean asks = step instanceof Insert insert && insert.asksForKeys();
    int keys = asks ? Statement.RETURN_GENERATED_KEYS : Statement.NO_GENERATED_KEYS;
    try (Statement statement =
        form == Form.LITERAL
            ? connection.createStatement()
            : connection.prepareStatement(call.sql(), keys)) {
      int count;
      if (form == Form.LITERAL) {
        count = statement.executeUpdate(call.withLiterals(), keys);
      } else if (form == Form.BATCH) {
        Cases.addAll(
            (PreparedStatement) statement,
            call.executions().stream().map(List::toArray).toArray(Object[][]::new));
        count = statement.executeBatch()[0];
      } else {
        Cases.bind((PreparedStatement) statement, call.executions().get(0).toArray());
        count = ((PreparedStatement) statement).executeUpdate();
      }
      if (asks) {
        takeKeys(((Insert) step).rows(), Cases.numbers(statement.getGeneratedKeys()));
      }
      return count;
    }
  }

  private void takeKeys(List<Row> rows, List<Long> keys) {
    if (keys.size() != rows.size()) {
      throw new Finding(Finding.Kind.WRONG_RESULT, "not one key for each row", keys);
    }
    for (int i = 0; i < rows.size(); i++) {
      generated.put(rows.get(i).id(), keys.get(i));
    }
  }

  /** Takes keys from rows that begin with who they are and their id. */
  private void learnKeys(List<String> found, List<Row> claims) {
    for (String row : found) {
      String[] values = row.split("\\|", -1);
      claims.stream()
          .filter(claim -> claim.who() == Integer.parseInt(values[0]))
          .forEach(claim -> generated.putIfAbsent(claim.id(), Long.valueOf(values[1])));
    }
  }

  /** Compares one table, as the program's own query sees it, with the model's. */
  void checkRead(Table table, Connection connection, State expected) throws SQLException {
    List<String> found = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT who, id, amount FROM " + table)) {
      while (result.next()) {
        found.add(result.getInt(1) + "|" + result.getLong(2) + "|" + result.getInt(3));
      }
    }
    if (generates(table)) {
      learnKeys(found, expected.rowsOf(table));
    }
    compare(
        found,
        expected.rowsOf(table).stream()
            .map(row -> row.who() + "|" + id(table, row.id()) + "|" + row.amount())
            .toList());
  }

  /** Compares all committed rows with the model's. */
  void checkCommitted(State expected) {
    List<String> found =
        db.rows(
            Stream.of(Table.values())
                .map(
                    table ->
                        "SELECT who, id, %s, means, amount FROM %s"
                            .formatted(table.refColumn(), table))
                .collect(Collectors.joining(" UNION ALL ")));
    if (setup.generatedKeys()) {
      learnKeys(found, expected.rowsOf(Table.CLAIMS));
    }
    compare(found, expected.rows.stream().map(this::asCommitted).toList());
  }

  private String asCommitted(Row row) {
    List<Object> values = values(row);
    return "%d|%s|%s|%d|%d"
        .formatted(row.who(), values.get(0), values.get(1), row.means(), row.amount());
  }

  private static void compare(List<String> found, List<String> expected) {
    List<String> missing = new ArrayList<>(expected);
    List<String> extra = new ArrayList<>();
    found.stream().filter(row -> !missing.remove(row)).forEach(extra::add);
    if (!missing.isEmpty() || !extra.isEmpty()) {
      throw new Finding(
          Finding.Kind.WRONG_RESULT,
          missing.isEmpty() ? "rows too many" : extra.isEmpty() ? "rows missing" : "other rows",
          "missing " + missing + ", too many " + extra + ", each by who it is and its id");
    }
  }
}
