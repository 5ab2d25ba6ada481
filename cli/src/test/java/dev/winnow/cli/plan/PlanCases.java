package dev.winnow.cli.plan;

import dev.winnow.cli.CommandRun;
import dev.winnow.cli.Winnow;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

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

  /** Runs a command, with any flags after its name, on these variables alone. */
  CommandRun winnow(String command, Map<String, String> variables) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    CommandLine line =
        Winnow.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err));
    line.getSubcommands().get("plan").<PlanCommand>getCommand().useEnvironment(variables);
    List<String> arguments = new ArrayList<>(List.of(("plan " + command).split(" ", -1)));
    arguments.add(folder.resolve("plan.yaml").toString());
    return new CommandRun(
        line.execute(arguments.toArray(String[]::new)), out.toString(), err.toString());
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
