package dev.winnow.cli.plan;

import dev.winnow.cli.CommandRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * A folder with an H2 database whose table {@code trace} shows which tasks ran, and in what order.
 */
abstract class PlanCases {

  @TempDir Path folder;

  @BeforeEach
  void createTrace() throws SQLException {
    query(
        "CREATE TABLE trace (n INT GENERATED ALWAYS AS IDENTITY, task VARCHAR); CREATE TABLE broken (task VARCHAR)");
  }

  String url() {
    return "jdbc:h2:" + folder.resolve("db").toString().replace('\\', '/');
  }

  /** Writes the plan. In it, {@code <a>} is a task that traces a, and fails while a is broken. */
  void plan(String steps) throws IOException {
    String task =
        "{name: $1, sql: \"INSERT INTO trace (task) SELECT '$1'; SELECT 1 / (1 - COUNT(*)) FROM broken WHERE task = '$1'\"}";
    Files.writeString(
        folder.resolve("plan.yaml"),
        "name: nightly\nurl: " + url() + "\n" + steps.replaceAll("<(\\w+)>", task));
  }

  CommandRun winnow(String command) {
    return winnow(command, folder.resolve("plan.yaml"));
  }

  static CommandRun winnow(String command, Path plan) {
    return CommandRun.of("plan", command, plan);
  }

  void breakOnly(String... tasks) throws SQLException {
    query("DELETE FROM broken");
    for (String task : tasks) {
      query("INSERT INTO broken VALUES ('" + task + "')");
    }
  }

  /** The tasks that have committed since it was last asked. */
  List<String> ran() throws SQLException {
    List<String> tasks = query("SELECT task FROM trace ORDER BY n");
    query("DELETE FROM trace");
    return tasks;
  }

  List<String> query(String sql) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url());
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
