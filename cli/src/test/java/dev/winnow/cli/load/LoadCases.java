package dev.winnow.cli.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.CommandRun;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.json.UnreadableRecord;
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
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A database and a folder for each test, and a way to run the commands on them. */
abstract class LoadCases {
  @TempDir Path folder;
  final String url = "jdbc:h2:mem:" + UUID.randomUUID();
  Connection database;
  String out = "";
  String err = "";

  @BeforeEach
  void createTables() throws SQLException {
    database = DriverManager.getConnection(url);
    execute(
        """
        CREATE TABLE p (id INT PRIMARY KEY, name VARCHAR(5) NOT NULL);
        CREATE TABLE c (id INT PRIMARY KEY, pid INT REFERENCES p (id), qty INT CHECK (qty > 0));
        CREATE TABLE v (id INT, note VARCHAR(20), due_on DATE, amount DECIMAL(10, 3))""");
  }

  @AfterEach
  void dropDatabase() throws SQLException {
    database.close();
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Each row as its values joined by {@code |}. */
  List<String> rows(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /**
   * Writes a file, and gives the argument that loads it into the table that its name starts with.
   */
  String file(String name, String text) throws IOException {
    return name.replaceFirst("[-.].*", "") + "=" + Files.writeString(folder.resolve(name), text);
  }

  Path rejectFile() {
    return folder.resolve("rejects.jsonl");
  }

  int load(String... arguments) {
    return run(
        Stream.concat(
                Stream.of("load", "--url", url, "-o", "rejectFile=" + rejectFile()),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  void loaded(String... arguments) {
    int exitCode = load(arguments);
    assertThat(exitCode).as(err).isZero();
  }

  int run(String... words) {
    CommandRun run = CommandRun.of((Object[]) words);
    out = run.out();
    err = run.err();
    return run.exitCode();
  }

  /** Each reject as its table, record, line and codes. */
  List<String> rejects() throws IOException, UnreadableRecord {
    List<String> rejects = new ArrayList<>();
    for (String line : Files.readAllLines(rejectFile())) {
      JsonNode reject = Json.parse(line);
      rejects.add(
          String.join(
              " ",
              reject.path("table").asText(),
              reject.at("/source/record") + ":" + reject.at("/source/line"),
              reject.path("error_codes").toString().replaceAll("[\\[\\]\"]", "")));
    }
    return rejects;
  }
}
