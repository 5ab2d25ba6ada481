package dev.winnow.it.trips;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.WinnowScope;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Winnow remembers in order to save round trips is never out of date. */
class RememberedStateTest {
  private static final String FULL_DESCRIPTION = "WITH RECURSIVE found";

  @TempDir Path folder;

  @Test
  void aSecondConnectionTakesOverTheDescriptionUntilTheTableChanges()
      throws IOException, SQLException {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY)", "CREATE TABLE t (id INT PRIMARY KEY, n INT)");
      assertThat(sent(db, 1)).contains(FULL_DESCRIPTION);
      assertThat(sent(db, 2)).doesNotContain(FULL_DESCRIPTION);

      for (String change :
          List.of(
              "ALTER TABLE t ALTER n SET NOT NULL",
              "ALTER TABLE t ALTER n SET DEFAULT 1",
              "ALTER TABLE t ALTER n TYPE BIGINT",
              "ALTER TABLE t RENAME n TO m",
              "ALTER TABLE t ADD CHECK (m > 0)",
              "CREATE UNIQUE INDEX ON t (m)",
              "ALTER TABLE t ADD FOREIGN KEY (m) REFERENCES p",
              "ALTER TABLE p RENAME id TO code",
              "CREATE TABLE c (tid INT REFERENCES t)",
              "ALTER TABLE t ENABLE ROW LEVEL SECURITY")) {
        db.execute("DELETE FROM t", "DELETE FROM p", "INSERT INTO p VALUES (1), (2)", change);
        assertThat(sent(db, 1)).as(change).contains(FULL_DESCRIPTION);
        assertThat(sent(db, 2)).as(change).doesNotContain(FULL_DESCRIPTION);
      }
    }
  }

  /** The sizes are those of arrays and of COPY. */
  @ParameterizedTest
  @ValueSource(ints = {50, 5_000})
  void rowsGoToTheColumnsAsAnotherSessionHasLeftThem(int size) throws SQLException {
    Object[][] rows = Collections.nCopies(size, Cases.row(1, 2)).toArray(Object[][]::new);
    for (String change :
        List.of("ALTER TABLE t ALTER a TYPE FLOAT8", "ALTER TABLE t DROP a, ADD a BIGINT")) {
      try (TestDatabase db = Database.POSTGRESQL.create();
          Connection connection = db.winnow("stopOnErrors=1")) {
        db.execute("CREATE TABLE t (a BIGINT, b BIGINT)");
        Cases.batch(connection, "t", rows);
        db.execute("TRUNCATE t", change);
        Cases.batch(connection, "t", rows);
        assertThat(db.rows("SELECT t::text, COUNT(*) FROM t GROUP BY 1"))
            .as(change)
            .containsExactly("(1,2)|" + size);
      }
    }
  }

  /** The check that goes before it must not refuse an ordinary table. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a INT PRIMARY KEY, b INT)",
        "a INT UNIQUE DEFERRABLE, b INT, c SERIAL)",
        "a INT, b INT) WITH (user_catalog_table = true)"
      })
  void aLargeBatchGoesAsOneCopy(String rest) throws SQLException {
    Object[][] rows = new Object[5_000][];
    Arrays.setAll(rows, id -> Cases.row(id, 1));
    try (TestDatabase db = Database.POSTGRESQL.create();
        Connection connection = db.winnow("stopOnErrors=1")) {
      db.execute("CREATE TABLE t (statement TEXT DEFAULT current_query(), " + rest);

      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);

      Cases.batch(connection, "t (a, b)", rows);

      assertThat(db.rows("SELECT left(statement, 4), COUNT(*) FROM t GROUP BY 1"))
          .containsExactly("COPY|5000");
    }
  }

  @Test
  void aStatementTriggerThatAnotherSessionAddsFiresOnceForACopy() throws SQLException {
    Object[][] rows = Collections.nCopies(5_000, Cases.row(1, 2)).toArray(Object[][]::new);
    try (TestDatabase db = Database.POSTGRESQL.create();
        Connection connection = db.winnow("stopOnErrors=1")) {
      db.execute("CREATE TABLE t (a INT, b INT)", "CREATE TABLE fired (n INT)");
      Cases.batch(connection, "t", rows);
      db.execute(
          "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO fired VALUES (1); RETURN NULL; END'",
          "CREATE TRIGGER note AFTER INSERT ON t EXECUTE FUNCTION note()");

      Cases.batch(connection, "t", rows);

      assertThat(db.rows("SELECT COUNT(*) FROM fired")).containsExactly("1");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ALSO INSERT INTO u VALUES (NEW.a), 5000|5000",
    "INSTEAD INSERT INTO u VALUES (NEW.a), 0|5000",
    "INSTEAD NOTHING, 0|0"
  })
  void noCopyPassesOverARuleThatIsNewerThanTheSnapshot(String action, String counts)
      throws SQLException {
    Object[][] rows = Collections.nCopies(5_000, Cases.row(1, 2)).toArray(Object[][]::new);
    try (TestDatabase db = Database.POSTGRESQL.create();
        Connection connection = db.winnow("stopOnErrors=1")) {
      db.execute("CREATE TABLE t (a INT, b INT)", "CREATE TABLE u (a INT)");
      Cases.batch(connection, "t", rows);
      db.execute("DELETE FROM t");
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      connection.setAutoCommit(false);
      Cases.numbers(connection, "SELECT a FROM u");
      db.execute("CREATE RULE r AS ON INSERT TO t DO " + action);

      Cases.batch(connection, "t", rows);
      connection.commit();

      assertThat(db.rows("SELECT (SELECT COUNT(*) FROM t), COUNT(*) FROM u"))
          .containsExactly(counts);
    }
  }

  @Test
  void aCheckThatIsDroppedAfterARollbackInsideAScopeRejectsNothingMore() throws SQLException {
    Object[][] rows = new Object[200][];
    Arrays.setAll(rows, id -> Cases.row(id, id % 20));
    try (TestDatabase db = Database.POSTGRESQL.create();
        WinnowConnection connection =
            db.winnow("stopOnErrors=100&rejectFile=" + folder.resolve("rejects.jsonl"))
                .unwrap(WinnowConnection.class)) {
      db.execute("CREATE TABLE t (id INT, qty INT CONSTRAINT positive CHECK (qty > 0))");
      connection.setAutoCommit(false);
      Savepoint before = connection.setSavepoint();
      Cases.batch(connection, "t", rows);
      WinnowScope scope = connection.scope(Map.of("stopOnErrors", 5));
      connection.rollback(before);
      scope.close();
      db.execute("ALTER TABLE t DROP CONSTRAINT positive");

      Cases.batch(connection, "t", rows);
      connection.commit();

      assertThat(db.rows("SELECT COUNT(*) FROM t")).containsExactly("200");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachRejectHasTheSettingsOfItsMoment(boolean proxied) throws SQLException {
    Path rejects = folder.resolve("rejects.jsonl");
    String options = "stopOnErrors=100&rejectFile=" + rejects;
    try (TestDatabase db = Database.POSTGRESQL.create();
        ProxiedDatabase proxy = proxied ? ProxiedDatabase.before(db, options) : null;
        Connection connection = proxied ? proxy.connect() : db.winnow(options)) {
      db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
      Cases.run(connection, "SET TimeZone = 'Asia/Tokyo'");
      connection.setAutoCommit(false);
      reject(connection);
      Cases.run(connection, "SET LOCAL TimeZone = 'Europe/Oslo'");
      reject(connection);
      connection.commit();
      reject(connection);
      Savepoint before = connection.setSavepoint();
      Cases.run(connection, "SELECT set_config('TimeZone', 'America/Lima', false)");
      reject(connection);
      connection.rollback(before);
      reject(connection);
      connection.commit();
    }
    assertThat(Cases.read(rejects))
        .extracting(reject -> reject.get("settings").get("TimeZone").asText())
        .containsExactly("Asia/Tokyo", "Europe/Oslo", "Asia/Tokyo", "America/Lima", "Asia/Tokyo");
  }

  private static void reject(Connection connection) throws SQLException {
    Cases.insert(connection, "t", (Object) null);
  }

  /** What a new connection sends to load one row. */
  private String sent(TestDatabase db, int id) throws IOException, SQLException {
    List<String> sent = new CopyOnWriteArrayList<>();
    Relay.Filter noting =
        in -> {
          byte[] bytes = Relay.UNCHANGED.next(in);
          sent.add(bytes == null ? "" : new String(bytes, ISO_8859_1));
          return bytes;
        };
    String url =
        db.winnowUrl(
            "sslmode=disable&stopOnErrors=100&rejectFile=" + folder.resolve("rejects.jsonl"));
    try (Relay relay = new Relay(url, noting, Relay.UNCHANGED);
        Connection connection = DriverManager.getConnection(relay.url())) {
      assertThat(Cases.insert(connection, "t", id, id)).isOne();
    }
    return String.join("", sent);
  }
}
