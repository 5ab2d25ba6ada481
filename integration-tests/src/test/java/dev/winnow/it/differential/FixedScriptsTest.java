package dev.winnow.it.differential;

import static dev.winnow.it.support.Cases.failure;
import static dev.winnow.it.support.Cases.numbers;
import static dev.winnow.it.support.Cases.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.nio.file.Path;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the generated scripts cannot show, since it takes a bad row or a client's own setting. */
class FixedScriptsTest {
  private static final String[] DIRTY = {
    "INSERT INTO t VALUES (2, 0)", "INSERT INTO t VALUES (1, 0)"
  };

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL", "MARIADB", "POSTGRESQL", "SQLITE"})
  void aMixedBatchLeavesOutItsBadRow(Database kind) throws SQLException {
    try (TestDatabase db = create(kind);
        Connection connection = open(db, "stopOnErrors=5")) {
      int[] counts =
          batch(
              connection,
              DIRTY[0],
              DIRTY[1],
              "UPDATE t SET n = 7 WHERE id = 2",
              "INSERT INTO t VALUES (3, 0)");

      assertThat(counts).containsExactly(1, Statement.SUCCESS_NO_INFO, 1, 1);
      assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("1|0", "2|7", "3|0");
      assertThat(connection.getAutoCommit()).isTrue();
    }
  }

  @Test
  void aStopTakesBackAllOfAMixedBatchOnPostgres() throws SQLException {
    try (TestDatabase db = create(Database.POSTGRESQL);
        Connection connection = open(db, "maxErrors=0")) {
      SQLException stop =
          failure("WN001", () -> batch(connection, "UPDATE t SET n = 7", DIRTY[0], DIRTY[1]));

      assertThat(((BatchUpdateException) stop).getUpdateCounts()).containsExactly(-3, -3, -3);
      assertThat(db.rows("SELECT * FROM t")).containsExactly("1|0");
      assertThat(connection.getAutoCommit()).isTrue();
    }
  }

  @Test
  void aBatchEndsAtItsFailureIfMySqlsClientIsToldSo() throws SQLException {
    try (TestDatabase db = create(Database.MYSQL);
        Connection connection = open(db, "continueBatchOnError=false")) {
      SQLException failure =
          failure(
              "42S02",
              () ->
                  batch(connection, DIRTY[0], "DELETE FROM absent", "INSERT INTO t VALUES (3, 0)"));

      assertThat(((BatchUpdateException) failure).getUpdateCounts()).containsExactly(1);
      assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }
  }

  @Test
  void releasingTheSavepointThatBeganATransactionCommitsOnSqlite() throws SQLException {
    try (TestDatabase db = create(Database.SQLITE)) {
      try (Connection connection = open(db, "stopOnErrors=5")) {
        Savepoint first = connection.setSavepoint();
        batch(connection, DIRTY);
        connection.releaseSavepoint(first);
      }
      assertThat(db.rows("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void aWatchedWriteKeepsItsWarningsAndItsCountThroughTheProxy(Database kind) throws SQLException {
    try (TestDatabase db = create(kind);
        ProxiedDatabase proxy = ProxiedDatabase.before(db, "");
        Connection connection = proxy.connect();
        Statement statement = connection.createStatement()) {
      run(connection, "INSERT INTO t VALUES (2, 0), (1, 0), (3, 0)");
      statement.execute("UPDATE IGNORE t SET n = 'many' WHERE id > 1");

      List<Integer> codes = new ArrayList<>();
      try (ResultSet warnings = statement.executeQuery("SHOW WARNINGS")) {
        while (warnings.next()) {
          codes.add(warnings.getInt("Code"));
        }
      }
      assertThat(codes).containsExactly(1366, 1366);

      statement.execute("UPDATE IGNORE t SET n = '5 or so' WHERE id > 1");
      assertThat(numbers(connection, "SELECT ROW_COUNT()")).containsExactly(2L);
    }
  }

  private static TestDatabase create(Database kind) {
    TestDatabase db = kind.create();
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, n INT)", "INSERT INTO t VALUES (1, 0)");
    return db;
  }

  private Connection open(TestDatabase db, String options) throws SQLException {
    return db.winnow(options + "&rejectFile=" + folder.resolve("rejects.jsonl"));
  }

  private static int[] batch(Connection connection, String... texts) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return (int[]) Call.batch(statement, List.of(texts), Call.Method.BATCH);
    }
  }
}
