package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.proxy.Proxy;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/** Scopes and borrowings on a proxy that declares nothing, by text and by prepared statements. */
@ParameterizedClass
@CsvSource({
  "POSTGRESQL, preferQueryMode=simple",
  "POSTGRESQL, prepareThreshold=-1",
  "MYSQL, useServerPrepStmts=false",
  "MYSQL, useServerPrepStmts=true&emulateUnsupportedPstmts=false",
  "MARIADB, useServerPrepStmts=true&useResetConnection=true"
})
class ScopeTest {
  private static final String BAD_ROW = "INSERT INTO p VALUES (99, 'too long')";

  @Parameter(0)
  Database kind;

  @Parameter(1)
  String vendorOptions;

  private ProxiedDatabase proxied;
  private TestDatabase db;
  private Connection client;

  @BeforeEach
  void start() throws SQLException {
    proxied = ProxiedDatabase.undeclared(kind, "");
    db = proxied.db();
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY, name VARCHAR(5))",
        "CREATE TABLE c (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
    client = proxied.connect(vendorOptions);
    client.setAutoCommit(false);
  }

  @AfterEach
  void stop() throws SQLException {
    if (client != null) {
      client.close();
      proxied.close();
    }
  }

  @Test
  void aScopeDeclaresALoadUntilItsCommit() throws SQLException {
    run("INSERT INTO p VALUES (1, 'a'), (1, 'b')");
    client.commit();
    run(local("stopOnErrors", "5"), local("job", "'né''s import'"));
    run("INSERT INTO p VALUES (2, 'b')", BAD_ROW, "UPDATE p SET name = 'x' WHERE id = 2");
    for (int round = 0; round < 2; round++) {
      assertThat(report("job received written rejected unlisted")).isEqualTo("né's import|2|1|1|0");
      assertThat(rejects("position kind table row error_fields error_codes sql_state unlisted"))
          .containsExactly(
              "2|INVALID|p|{\"id\":99,\"name\":\"too long\"}|[\"name\"]|[\"TOO_LONG\"]|22001|0");
      client.commit();
    }
    assertThat(rejects("id")).containsExactly(proxied.rejects().get(1).get("id").asText());
    assertThat(proxied.rejects())
        .extracting(reject -> reject.path("job").asText())
        .containsExactly("", "né's import");
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a", "2|x");
    assertStrict();
  }

  @Test
  void theReportAddsUpWhereTheStatementPassesOverRows() throws SQLException {
    String rows = " INTO p VALUES (1, 'a'), (1, 'b'), (2, 'too long')";
    run(
        local("stopOnErrors", "5"),
        kind == Database.POSTGRESQL
            ? "INSERT" + rows + " ON CONFLICT DO NOTHING"
            : "INSERT IGNORE" + rows);
    client.commit();
    assertThat(report("received written passed_over rejected")).isEqualTo("3|1|1|1");
  }

  @Test
  void laterWorkIsNotInTheReport() throws SQLException {
    run(local("stopOnErrors", "5"), BAD_ROW);
    client.commit();
    run("INSERT INTO p VALUES (1, 'a'), (1, 'b')");
    client.commit();
    assertThat(report("received rejected unlisted")).isEqualTo("1|1|0");
    assertThat(rejects("kind")).containsExactly("INVALID");
  }

  @Test
  void aFilesRejectsHaveTheirLines(@TempDir Path folder) throws SQLException, IOException {
    String data = "1\ta\n2\ttoo long\n";
    client.close();
    client =
        proxied.connect(
            vendorOptions + (kind == Database.MYSQL ? "&allowLoadLocalInfile=true" : ""));
    run("BEGIN", local("stopOnErrors", "5"), BAD_ROW);
    if (kind == Database.POSTGRESQL) {
      client
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY p FROM STDIN", new StringReader(data));
    } else {
      run(
          "LOAD DATA LOCAL INFILE '"
              + Files.writeString(folder.resolve("p.txt"), data)
              + "' INTO TABLE p");
    }
    run("COMMIT");
    assertThat(rejects("position line")).containsExactly("1|null", "3|2");
  }

  @Test
  void scopesShareTheRejectTableAndGiveItsConnectionsBack() throws SQLException, IOException {
    Map<String, String> settings =
        Map.of(
            "listen",
            "0",
            "target",
            ProxiedDatabase.target(db),
            "rejectTable",
            "rejects",
            "side-url",
            db.url());
    try (Proxy proxy = Proxy.start(settings)) {
      client.close();
      client = DriverManager.getConnection(db.urlAt(proxy.port(), vendorOptions));
      run("BEGIN");
      // More than the side pool has connections.
      for (int job = 0; job < 10; job++) {
        run(local("stopOnErrors", "5"), local("job", "'" + job + "'"), BAD_ROW);
      }
      run("COMMIT");
      assertThat(report("job rejected")).isEqualTo("9|1");
    }
    assertThat(db.rows("SELECT DISTINCT job_name FROM rejects")).hasSize(10);
  }

  @Test
  void aRollbackEndsTheScopeAndShowsInItsReport() throws SQLException {
    run(local("stopOnErrors", "5"), "INSERT INTO p VALUES (1, 'a')", BAD_ROW);
    client.rollback();
    assertThat(report("written rolled_back rejected")).isEqualTo("0|1|1");
    assertStrict();
  }

  @Test
  void aScopeWithoutRowsEndsToo() throws SQLException {
    for (String end : List.of("COMMIT", "ROLLBACK", "COMMIT AND CHAIN", "ROLLBACK AND CHAIN")) {
      run(local("stopOnErrors", "5"), end);
      assertStrict();
    }
  }

  /** These clients send nothing for a transaction that the server has not begun. */
  @Test
  void aClientThatFollowsTheServersStatusEndsAnEmptyScope() throws SQLException {
    client.close();
    client =
        proxied.connect(
            vendorOptions
                + (kind == Database.MYSQL
                    ? "&useLocalSessionState=true&useLocalTransactionState=true"
                    : ""));
    client.setAutoCommit(false);
    run(local("stopOnErrors", "5"));
    client.commit();
    assertStrict();
    run(local("stopOnErrors", "5"), "SELECT 1");
    assertThat(report("received")).isEqualTo("0");
    client.rollback();
    assertStrict();
  }

  @Test
  void aFailedTransactionLeavesNoScope() throws SQLException {
    run(local("stopOnErrors", "5"), "INSERT INTO p VALUES (1, 'a')");
    assertThatThrownBy(() -> run("SELECT * FROM missing")).isInstanceOf(SQLException.class);
    run("COMMIT");
    assertStrict();
  }

  @Test
  void aStopAtCommitLeavesTheRejectsAndNoScope() throws SQLException {
    run(
        local("maxErrors", "0"),
        local("orphanRowHandling", "'hold'"),
        "INSERT INTO c VALUES (1, 7)");
    assertThat(report("held")).isEqualTo("1");
    assertState(client::commit, "WN001");
    assertThat(report("held rejected stops")).isEqualTo("0|1|1");
    assertThat(rejects("position kind")).containsExactly("1|ORPHAN");
    assertStrict();
  }

  @Test
  void aStopHoldsUntilTheTransactionEndsThoughWinnowHasCommitted() throws SQLException {
    run(local("maxErrors", "0"), local("hierarchy", "'none'"), local("onStop", "'commit'"));
    run("INSERT INTO p VALUES (1, 'a')");
    assertState(() -> run(BAD_ROW), "WN001");
    assertState(() -> run("INSERT INTO p VALUES (2, 'b')"), "WN001");
    client.rollback();
    assertThat(report("written rejected unwritten stops")).isEqualTo("1|1|1|1");
    assertThat(db.rows("SELECT id FROM p")).containsExactly("1");
    assertStrict();
  }

  @Test
  void aScopeSwitchesToleranceOff() throws SQLException {
    run(set("stopOnErrors", "5"), local("tolerate", "'none'"));
    assertState(() -> run(BAD_ROW + ", (1, 'a')"), "22001");
    client.rollback();
    run(BAD_ROW + ", (1, 'a')");
    client.commit();
    assertThat(db.rows("SELECT id FROM p")).containsExactly("1");
  }

  @Test
  void aScopeLetsDependentWritesThrough() throws SQLException {
    String[] work = {BAD_ROW + ", (1, 'a')", "UPDATE p SET name = 'b' WHERE id = 1"};
    run(work);
    assertState(client::commit, "WN003");
    run(local("dependentWrites", "'allow'"));
    run(work);
    client.commit();
    assertThat(db.rows("SELECT * FROM p")).containsExactly("1|b");
  }

  @Test
  void aRollbackToAnEarlierSavepointEndsTheScope() throws SQLException {
    run("INSERT INTO p VALUES (1, 'a')", "SAVEPOINT a", local("maxErrors", "0"));
    run("INSERT INTO p VALUES (2, 'b')", BAD_ROW, "ROLLBACK TO SAVEPOINT a");
    assertThat(report("written rolled_back rejected")).isEqualTo("0|1|1");
    assertState(() -> run(BAD_ROW), "22001");
    run("ROLLBACK TO SAVEPOINT a", "INSERT INTO p VALUES (3, 'c')");
    client.commit();
    assertThat(db.rows("SELECT id FROM p ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void aRollbackToALaterSavepointBringsTheScopeBack() throws SQLException {
    run(local("stopOnErrors", "5"), local("job", "'outer'"), BAD_ROW, "SAVEPOINT a");
    run(local("job", "'inner'"), local("stopOnErrors", "9"));
    run("INSERT INTO p VALUES (1, 'a'), (2, 'too long')");
    assertThat(rejects("position")).containsExactly("2");
    run("ROLLBACK TO SAVEPOINT a", "INSERT INTO p VALUES (3, 'c')");
    assertThat(show("stopOnErrors", "winnow.stoponerrors")).containsExactly("5");
    client.commit();
    assertThat(report("job received written rolled_back")).isEqualTo("outer|4|1|1");
    assertThat(rejects("position")).containsExactly("1", "3");
    assertStrict();
  }

  @Test
  void aReleasedSavepointLeavesTheScopeToTheTransaction() throws SQLException {
    run("SAVEPOINT a", "SAVEPOINT b", local("stopOnErrors", "5"), "RELEASE SAVEPOINT b", BAD_ROW);
    run("ROLLBACK TO SAVEPOINT a");
    assertStrict();
  }

  @Test
  void aSettingAfterRowsCompletesThemAndBeginsANewReport() throws SQLException {
    run(local("onHierarchyError", "'skipHierarchy'"), local("job", "'first'"));
    run("INSERT INTO p VALUES (1, 'a'), (2, 'b')", "INSERT INTO c VALUES (1, 1), (1, 2)");
    run(local("job", "'second'"), "INSERT INTO p VALUES (3, 'c')", BAD_ROW);
    client.commit();
    assertThat(report("job received written rejected unlisted")).isEqualTo("second|2|1|1|0");
    assertThat(rejects("position")).containsExactly("2");
    assertThat(db.rows("SELECT id FROM p ORDER BY id")).containsExactly("1", "3");
  }

  @Test
  void thePercentageMayBeSetInTwoSteps() throws SQLException {
    run(local("maxErrorPercent", "10"), local("minRowsForPercent", "1"), BAD_ROW);
    assertState(client::commit, "WN001");
    run(local("maxErrorPercent", "10"));
    assertState(() -> run(BAD_ROW), "WN002");
    client.rollback();
    assertStrict();
  }

  @Test
  void aClientGetsOnlyItsOwnRejects() throws SQLException {
    run(local("stopOnErrors", "5"), local("job", "'same'"), BAD_ROW);
    try (Connection first = client) {
      client = proxied.connect(vendorOptions);
      assertState(() -> rejects("row"), "WN003");
      client.setAutoCommit(false);
      run(local("stopOnErrors", "5"), local("job", "'same'"));
      first.commit();
      assertThat(rejects("row")).isEmpty();
    }
  }

  @Test
  void aLongListIsCutShortAndSaysSo() throws SQLException {
    run(local("stopOnErrors", "0"), "INSERT INTO p VALUES (1, '" + "x".repeat(20_000) + "')");
    run(BAD_ROW + ", (98, 'too long')".repeat(1_009));
    client.commit();
    assertThat(report("rejected unlisted")).isEqualTo("1011|11");
    assertThat(rejects("position unlisted")).hasSize(1_000).endsWith("1000|11");
    assertThat(rejects("row").get(0)).isEqualTo("null");
    assertThat(proxied.rejects()).hasSize(1_011);
    try (Statement statement = client.createStatement()) {
      statement.execute("SHOW winnow.rejects");
      assertThat(statement.getWarnings().getMessage()).contains("lacks 11 of the scope's 1011");
    }
  }

  @Test
  void whatAScopeCannotHoldIsRefused() throws SQLException {
    assertState(() -> run(local("rejectFile", "'x'")), "WN002");
    client.rollback();
    assertState(() -> run(local("checkpoint", "'x'")), "WN003");
    client.rollback();
    assertState(() -> run(local("job", "'x'"), set("stopOnErrors", "5")), "WN003");
    client.rollback();
    assertState(
        () ->
            run(local("job", "'x'"), set("job", kind == Database.POSTGRESQL ? "DEFAULT" : "NULL")),
        "WN003");
    client.rollback();
    client.setAutoCommit(true);
    assertThatThrownBy(() -> run(local("stopOnErrors", "5"))).hasMessageContaining("after BEGIN");
    assertState(() -> run(BAD_ROW), "22001");
  }

  @Test
  void aCommitThatTheServerMakesEndsTheScope() throws SQLException {
    assumeFalse(kind == Database.POSTGRESQL, "It has no implicit commits");
    for (String end : List.of("CREATE TABLE made (id INT)", "BEGIN", "SET autocommit = 1")) {
      run(local("stopOnErrors", "5"), BAD_ROW, end);
      assertState(() -> run(BAD_ROW), "22001");
    }
  }

  @Test
  void aVariableMayBeBound() throws SQLException {
    assumeFalse(kind == Database.POSTGRESQL, "Its SET takes no parameters");
    try (PreparedStatement set =
        client.prepareStatement("SET @winnow_local_job = ?, @winnow_local_stopOnErrors = ?")) {
      for (String job : List.of("a'; b", "second")) {
        set.setString(1, job);
        set.setInt(2, 5);
        set.execute();
        run(BAD_ROW);
        client.commit();
        assertThat(report("job rejected")).isEqualTo(job + "|1");
        assertThat(proxied.rejects())
            .last()
            .extracting(reject -> reject.get("job").asText())
            .isEqualTo(job);
      }
    }
  }

  @Test
  void oneQueryIsAScopesTransaction() throws SQLException {
    assumeTrue(vendorOptions.contains("simple"), "Only a Query is one transaction");
    client.setAutoCommit(true);
    try (Statement statement = client.createStatement()) {
      statement.execute(
          local("maxErrors", "1") + ";" + local("skippedRowCount", "1") + ";" + BAD_ROW);
      statement.getMoreResults();
      statement.getMoreResults();
      assertThat(statement.getUpdateCount()).isEqualTo(1);
    }
    assertThat(report("rejected")).isEqualTo("1");
    assertThatThrownBy(() -> run(local("maxErrors", "1") + "; SELECT 1 / 0"))
        .hasMessageContaining("division");
    assertState(() -> run(BAD_ROW), "22001");
  }

  @Test
  void resetAllIsRefusedWhereItCouldNotEndTheScope() throws SQLException {
    assumeTrue(kind == Database.POSTGRESQL, "Only PostgreSQL has it");
    assertState(() -> run(local("stopOnErrors", "5"), "RESET ALL"), "WN003");
  }

  @Test
  void afterAStopUnderAutoCommitTheNextBorrowersRowIsStored() throws SQLException {
    try (ProxiedDatabase limited = ProxiedDatabase.before(db, "maxErrors=1")) {
      connectTo(limited);
      assertState(() -> run(BAD_ROW + ", (98, 'too long')"), "WN001");
      run("INSERT INTO p VALUES (1, 'a')", BAD_ROW);
    }
    assertThat(db.rows("SELECT id FROM p")).containsExactly("1");
  }

  @Test
  void aResetLeavesNoCountReportScopeOrSkippedKey() throws SQLException {
    try (ProxiedDatabase limited = ProxiedDatabase.before(db, "maxErrors=1")) {
      connectTo(limited);
      for (ThrowingCallable reset : resets()) {
        run(BAD_ROW, "BEGIN", local("job", "'a'"), BAD_ROW, "COMMIT");
        assertThat(catchThrowable(reset)).isNull();
        assertState(() -> rejects("row"), "WN003");
      }
      run(set("job", "'b'"));
      assertThat(catchThrowable(resets().get(0))).isNull();
      assertThat(show("job", "winnow.job")).containsExactly("");
      run("INSERT INTO c VALUES (1, 99)");
      assertThat(limited.rejects())
          .last()
          .satisfies(
              reject -> {
                assertThat(reject.get("kind").asText()).isEqualTo("ORPHAN");
                assertThat(reject.get("position").asInt()).isEqualTo(1);
              });
    }
  }

  @Test
  void afterAResetACheckpointTakesItsInputFromTheStart() throws SQLException {
    try (ProxiedDatabase restarting = ProxiedDatabase.before(db, "checkpoint=feed")) {
      db.execute("CREATE TABLE keyless (n INT)");
      connectTo(restarting);
      int rows = 1;
      for (ThrowingCallable reset : resets()) {
        rows++;
        for (int id = 1; id <= rows; id++) {
          run("INSERT INTO keyless VALUES (" + id + ")");
        }
        assertThat(catchThrowable(reset)).isNull();
      }
      run("INSERT INTO keyless VALUES (1)", "INSERT INTO keyless VALUES (2)");
      assertThat(db.rows("SELECT n FROM keyless")).hasSize(rows).doesNotHaveDuplicates();
      assertThat(restarting.rejects()).isEmpty();
    }
  }

  /** What pools send. The last for PostgreSQL is asyncpg's. */
  private List<ThrowingCallable> resets() {
    return switch (kind) {
      case POSTGRESQL ->
          List.of(
              () -> run("DISCARD ALL"),
              () -> run("RESET ALL"),
              () -> run("SELECT pg_advisory_unlock_all(); CLOSE ALL; UNLISTEN *; RESET ALL;"));
      case MYSQL -> {
        ThrowingCallable changeUser =
            () -> client.unwrap(com.mysql.cj.jdbc.JdbcConnection.class).resetServerState();
        yield List.of(changeUser, changeUser);
      }
      default -> {
        ThrowingCallable reset = () -> client.unwrap(org.mariadb.jdbc.Connection.class).reset();
        yield List.of(reset, reset);
      }
    };
  }

  private void connectTo(ProxiedDatabase other) throws SQLException {
    client.close();
    client = other.connect(vendorOptions);
  }

  private String local(String option, String value) {
    return (kind == Database.POSTGRESQL ? "SET LOCAL winnow." : "SET @winnow_local_")
        + option
        + " = "
        + value;
  }

  private String set(String option, String value) {
    return (kind == Database.POSTGRESQL ? "SET winnow." : "SET @winnow_") + option + " = " + value;
  }

  private void run(String... statements) throws SQLException {
    for (String sql : statements) {
      try (Statement statement = client.createStatement()) {
        statement.execute(sql);
      }
    }
  }

  private String report(String columns) throws SQLException {
    return String.join("\n", show("report", columns));
  }

  private List<String> rejects(String columns) throws SQLException {
    return show("rejects", columns);
  }

  private List<String> show(String name, String columns) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (PreparedStatement show = client.prepareStatement("/* asked */ SHOW winnow." + name);
        ResultSet result = show.executeQuery()) {
      while (result.next()) {
        StringJoiner row = new StringJoiner("|");
        for (String column : columns.split(" ", -1)) {
          row.add(String.valueOf(result.getObject(column)));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }

  /** A lone bad row gets the database's own error, as it does outside any load. */
  private void assertStrict() throws SQLException {
    assertState(() -> run(BAD_ROW), "22001");
    client.rollback();
  }

  private static void assertState(ThrowingCallable call, String state) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            error -> assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo(state));
  }
}
