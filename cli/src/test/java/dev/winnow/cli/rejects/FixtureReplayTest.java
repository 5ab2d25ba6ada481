package dev.winnow.cli.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stored format-1 records and marks keep their meaning. */
class FixtureReplayTest extends CommandCases {
  private static final String LINES =
      "SELECT CONCAT_WS('|', name, product_id, amount, code, due, RAWTOHEX(scan)) FROM claim_lines JOIN claims ON id = claim_id ORDER BY product_id, name";

  private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE";
  private Connection database;

  @BeforeEach
  void createTables() throws SQLException, IOException {
    database = DriverManager.getConnection(url);
    execute(fixture("schema.sql"));
  }

  @AfterEach
  void drop() throws SQLException {
    database.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rejects.jsonl", "without-ids.jsonl"})
  void recordsAreKnownAgainAfterAnEdit(String name) throws SQLException, IOException {
    Files.writeString(file, fixture(name));
    execute("INSERT INTO products VALUES (999)");
    assertThat(done("replay", file, "--url", url)).contains("1  loaded", "3  still rejected");

    edit("Zoë Åkesson", "Zoë");
    edit("=1+1", "edited");
    assertThat(done("replay", file, "--url", url)).contains("2  loaded", "1  loaded by an earlier");
    assertThat(done("replay", folder.resolve("rejects.replay-1.jsonl"), "--url", url))
        .contains("0  loaded", "2  loaded by an earlier");

    assertThat(column(LINES))
        .containsExactly("Zoë|1|12.50|00123|2026-12-25|00ff", "stored|999|-0.10|=1+1");
  }

  @Test
  void aTimeIsReadInTheZoneOfItsRecord() throws SQLException, IOException {
    edit("Zoë Åkesson", "Zoë");

    done("replay", file, "--url", url);

    assertThat(column("SELECT filed FROM claims WHERE id > 1"))
        .containsExactly("2026-07-01 09:00:00+09");
  }

  @Test
  void aPlaceholderOfTwoUnknownLoadsIsNotGuessed() throws SQLException, IOException {
    List<String> family = fixture("without-ids.jsonl").lines().limit(2).toList();
    String first = String.join("\n", family).replace("Zoë Åkesson", "one");
    Files.write(file, List.of(first, first.replace("\"one", "\"two").replace("T10:", "T11:")));

    done("replay", file, "--url", url);

    assertThat(err).contains("line 4 is not sent: line 1 and line 3 both have the generated key");
    assertThat(column(LINES)).singleElement().asString().startsWith("one|");
  }

  @Test
  void ofTwoRecordsWithOneIdTheLaterIsSent() throws SQLException, IOException {
    String orphan = fixture("rejects.jsonl").lines().toList().get(2);
    Files.write(
        file,
        List.of(
            orphan.replace(":999,", ":1,"),
            orphan.replace(":999,", ":1,").replace("=1+1", "later")));

    done("replay", file, "--url", url);

    assertThat(err).contains("line 1 is not sent: line 2 has the same id");
    assertThat(column("SELECT code FROM claim_lines")).containsExactly("later");
  }

  @Test
  void aStoredRejectTableIsReadAndEmptied() throws SQLException, IOException {
    execute(fixture("table.sql"));
    assertThat(done("list", "--url", url, "--reject-table", "rejects"))
        .contains("TOO_LONG in name: name holds at most 9 characters");

    done("replay", "--url", url, "--reject-table", "rejects");

    assertThat(column(LINES)).containsExactly("Zoë|1|12.50|2026-12-25");
    assertThat(column("SELECT id FROM rejects")).isEmpty();
  }

  @Test
  void aStoredMarkGivesChildrenTheirKey() throws SQLException, IOException {
    execute(fixture("replays.sql"));

    assertThat(done("replay", file, "--url", url)).contains("1  loaded by an earlier");

    assertThat(column("SELECT claim_id FROM claim_lines")).containsExactly("40");
  }

  @Test
  void aNewerFormatOfEitherKindLoadsNothing() throws SQLException, IOException {
    execute(fixture("replays.sql") + "UPDATE winnow_replays SET format_version = 2");
    assertThat(run("replay", file, "--url", url)).isOne();
    assertThat(err).contains("winnow_replays holds format 2");

    execute("UPDATE winnow_replays SET format_version = 1");
    Files.writeString(file, "{\"format\":3}\n", StandardOpenOption.APPEND);
    assertThat(run("replay", file, "--url", url)).isOne();

    assertThat(column(LINES)).isEmpty();
    assertThat(folder.toFile().list()).containsExactly("rejects.jsonl");
  }

  @Test
  void aStoredRejectTableTakesNewRecordsBesideItsOwn() throws SQLException, IOException {
    execute(fixture("table.sql"));
    String winnow = url.replace("jdbc:", "jdbc:winnow:") + ";stopOnErrors=0;rejectTable=rejects";
    try (Connection load = DriverManager.getConnection(winnow);
        Statement insert = load.createStatement()) {
      load.setAutoCommit(false);
      insert.execute("INSERT INTO claim_lines (claim_id, product_id) VALUES (1, 998)");
      load.rollback();
      insert.execute("INSERT INTO claim_lines (claim_id, product_id) VALUES (1, 999)");
      load.commit();
    }
    execute("INSERT INTO products VALUES (998), (999)");

    assertThat(done("replay", "--url", url, "--reject-table", "rejects"))
        .contains("3  loaded", "1  of work that did not commit");
    assertThat(column(LINES)).containsExactly("Zoë|1|12.50|2026-12-25", "stored|999");
  }

  @Test
  void aFileMayHoldBothFormats() throws SQLException, IOException {
    addFormatTwo();
    execute("INSERT INTO products VALUES (999)");

    assertThat(run("replay", file, "--url", url)).isOne();
    assertThat(err).contains("line 5 was rejected by the database claims/public");
    assertThat(column(LINES)).isEmpty();

    done("replay", file, "--url", url, "--other-database");
    assertThat(column("SELECT code FROM claim_lines ORDER BY code"))
        .containsExactly("=1+1", "stands");
  }

  @Test
  void whatRemainsIsNotWrittenThroughALink() throws IOException {
    Path target = folder.resolve("nowhere");
    Files.createSymbolicLink(folder.resolve("rejects.replay-1.jsonl"), target);

    assertThat(done("replay", file, "--url", url)).contains("rejects.replay-2.jsonl: 4 records");
    assertThat(target).doesNotExist();
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = database.createStatement()) {
      statement.execute(sql);
    }
  }

  private List<String> column(String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = database.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }
}
