package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.BATCH_IS_MANY_CALLS;
import static dev.winnow.it.support.FrontDifference.FAILED_COMMIT_ENDS_TRANSACTION;
import static dev.winnow.it.support.FrontDifference.REFUSAL_ABORTS_TRANSACTION;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.SpyDriver;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Failures that are no row's fault reach the caller, and blame no row. */
abstract class FatalErrorCases extends Cases {
  FatalErrorCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO nowhere VALUES (1)",
        "INSERT INTO p (id, nothing) VALUES (1, 2)",
        "INSERT INTO p VALUES (1, 'a', 3)",
        "INSERT INTO p VALUES (1, nothing(2))"
      })
  void aWrongStatementFailsAsItWouldWithoutWinnow(String sql) throws SQLException {
    SQLException plain;
    try (Connection vendor = db.connect()) {
      plain = failure(() -> run(vendor, sql));
    }
    WinnowConnection connection = open("");

    SQLException wrapped = failure(() -> run(connection, sql));

    assertThat(wrapped.getClass()).isEqualTo(plain.getClass());
    assertThat(wrapped.getSQLState()).isEqualTo(plain.getSQLState());
    assertThat(wrapped.getErrorCode()).isEqualTo(plain.getErrorCode());
    assertThat(rejectFile).doesNotExist();
    assertThat(connection.report().rejected()).isZero();
  }

  /** The victim's batch begins with a duplicate, behind which some clients hide the deadlock. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDeadlockReachesItsVictimAsItself(boolean otherMode) throws Exception {
    onlyOn(Database.H2, Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    db.execute("INSERT INTO p VALUES (7, 'old')", "INSERT INTO p VALUES (8, 'old')");
    String options =
        on(Database.H2) ? "LOCK_TIMEOUT=20000" : otherMode ? Setup.otherBatchMode(kind) : "";
    List<WinnowConnection> sides = List.of(open(options), open(options));
    insert(sides.get(0), "p", 1, "zero");
    insert(sides.get(1), "p", 2, "one");
    ExecutorService threads = Executors.newFixedThreadPool(2);
    Object[][] second = {row(8, "dup"), row(1, "late"), row(12, "last")};
    Future<SQLException> younger = threads.submit(() -> commitOrRollBack(sides.get(1), second));
    Object[][] first = {row(7, "dup"), row(2, "late"), row(11, "last")};
    if (on(Database.H2)) {
      // H2 fails both sides if they find the deadlock at once. So one waits first, and no refused
      // row of the other wakes it.
      while (!younger.isDone()
          && db.rows("SELECT 1 FROM information_schema.sessions WHERE blocker_id IS NOT NULL")
              .isEmpty()) {
        Thread.sleep(10);
      }
      Collections.swap(Arrays.asList(first), 0, 1);
    }
    Future<SQLException> older = threads.submit(() -> commitOrRollBack(sides.get(0), first));

    List<SQLException> failures =
        Arrays.asList(older.get(60, TimeUnit.SECONDS), younger.get(60, TimeUnit.SECONDS));
    threads.shutdown();

    assertThat(failures).containsOnlyOnce((SQLException) null);
    int winner = failures.indexOf(null);
    assertThat(failures.get(1 - winner).getSQLState()).isIn("40001", "40P01");
    assertThat(ids("p")).containsExactly(1, 2, 7, 8, 11 + winner);
    assertThat(rejected()).isSubsetOf("DUPLICATE_PARENT p 7", "DUPLICATE_PARENT p 8");
    assertThat(sides.get(1 - winner).report().written()).isZero();
  }

  private static SQLException commitOrRollBack(Connection connection, Object[][] rows)
      throws SQLException {
    try {
      batch(connection, "p", rows);
      connection.commit();
      return null;
    } catch (SQLException failure) {
      connection.rollback();
      return failure;
    }
  }

  @Test
  void aLostConnectionBlamesNoRow() throws Exception {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    try (Relay relay = relay()) {
      WinnowConnection connection = open(relay, "");
      batch(connection, "p", row(1, "a"), row(2, "b"));
      relay.cut();

      SQLException lost = failure(() -> batch(connection, "p", row(1, "dup"), row(3, "c")));

      // Connector/J 5.1 wraps the loss, as it first asks whether the session is read-only.
      boolean wrapped =
          on(Database.MYSQL) && kind.driverBefore(8, 0) && lost.getCause() instanceof SQLException;
      assertThat((wrapped ? (SQLException) lost.getCause() : lost).getSQLState()).startsWith("08");
      assertThat(failure(connection::rollback).getSQLState()).as("it hung up").startsWith("08");
      assertThat(connection.report().written()).isZero();
    }
    assertThat(ids("p")).isEmpty();
    assertThat(rejectFile).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"53100", "42501", "08006", "XX999"})
  void aFailureInTheServerAtTheThirdRowBlamesNoRow(String state) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    String trigger = "CREATE TRIGGER g BEFORE INSERT ON p FOR EACH ROW ";
    if (on(Database.POSTGRESQL)) {
      db.execute(
          "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'injected' USING ERRCODE = '%s'; END $$"
              .formatted(state),
          trigger + "WHEN (NEW.id = 3) EXECUTE FUNCTION f()");
    } else {
      db.execute(
          trigger
              + "IF NEW.id = 3 THEN SIGNAL SQLSTATE '%s' SET MYSQL_ERRNO = 1021, MESSAGE_TEXT = 'injected'; END IF"
                  .formatted(state));
    }
    SQLException plain;
    try (Connection vendor = db.connect()) {
      plain = failure(() -> insert(vendor, "p", 3, "c"));
    }
    Connection connection = open("");
    insert(connection, "p", 1, "a");
    insert(connection, "p", 2, "b");
    SQLException relayed = failure(plain.getSQLState(), () -> insert(connection, "p", 3, "c"));
    assertThat(relayed.getClass()).isEqualTo(plain.getClass());
    assertThat(relayed.getErrorCode()).isEqualTo(plain.getErrorCode());
    assertThat(rejectFile).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"53100", "42501", "08006", "XX999"})
  void aFailureInTheVendorsDriverAtTheThirdRowBlamesNoRow(String state) throws SQLException {
    notWhere(VENDOR_JDBC_OBJECTS);
    try (SpyDriver spy = SpyDriver.around(db.url())) {
      Connection connection = connect(spy.winnowUrl(""), new Properties());
      connection.setAutoCommit(false);
      insert(connection, "p", 1, "a");
      insert(connection, "p", 2, "b");
      SQLException outage = new SQLException("injected", state);
      spy.hook(
          (what, real) -> {
            if (what.contains("INSERT")) {
              throw outage;
            }
          });

      assertThat((Throwable) failure(() -> insert(connection, "p", 3, "c"))).isSameAs(outage);
    }
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void aTimeoutReachesTheCaller() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    try (Connection blocker = db.connect()) {
      blocker.setAutoCommit(false);
      insert(blocker, "p", 2, "held");
      WinnowConnection connection = open("");
      try (PreparedStatement insert = connection.prepareStatement("INSERT INTO p VALUES (?, ?)")) {
        insert.setQueryTimeout(1);
        addAll(insert, row(1, "a"), row(2, "b"));

        failure(insert::executeBatch);
      }
      // On MySQL's wire each row of a batch is a statement, and the first has succeeded.
      assertThat(connection.report().unwritten()).isEqualTo(differs(BATCH_IS_MANY_CALLS) ? 1 : 2);
    }
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void anotherThreadCanCancelAWaitingInsert() throws Exception {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    try (Connection blocker = db.connect();
        PreparedStatement insert = open("").prepareStatement("INSERT INTO p VALUES (2, 'b')")) {
      blocker.setAutoCommit(false);
      insert(blocker, "p", 2, "held");
      CompletableFuture<SQLException> outcome =
          CompletableFuture.supplyAsync(() -> failure(insert::executeUpdate));

      for (int tries = 0; tries < 200 && !outcome.isDone(); tries++) {
        Thread.sleep(100);
        insert.cancel();
      }

      assertThat((Throwable) outcome.getNow(null)).isNotNull();
    }
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void anUnwritableRejectFileFailsTheCallAndTheCommit() throws Exception {
    rejectFile = rejectFile.resolveSibling("missing").resolve("rejects.jsonl");
    Files.createDirectory(rejectFile.getParent());
    WinnowConnection connection = open("");
    Files.delete(rejectFile.getParent());

    SQLException failure = failure("WN004", () -> batch(connection, "p", row(1, "a"), row(1, "b")));

    assertThat(failure.getMessage())
        .contains(rejectFile.toString(), "folder does not exist", "set rejectFile");
    if (differs(REFUSAL_ABORTS_TRANSACTION)) {
      // The failure has aborted the transaction, whose commit is a rollback.
      connection.commit();
      assertThat(ids("p")).isEmpty();
      assertThat(connection.report().written()).isZero();
      return;
    }
    failure("WN004", connection::commit);
    Files.createDirectory(rejectFile.getParent());
    connection.commit();
    assertThat(ids("p"))
        .isEqualTo(differs(FAILED_COMMIT_ENDS_TRANSACTION) ? List.of() : List.of(1));
    assertThat(rejected())
        .isEqualTo(
            differs(FAILED_COMMIT_ENDS_TRANSACTION) ? List.of() : List.of("DUPLICATE_PARENT p 1"));
  }

  @Test
  void underAutoCommitAnUnwritableRejectFileStoresNothing() throws Exception {
    WinnowConnection connection = openAutoCommit(withBatchAsOneCall(""));
    Files.createDirectories(rejectFile);

    failure("WN004", () -> batch(connection, "p", row(1, "a"), row(1, "b")));

    assertThat(ids("p")).isEmpty();
    assertThat(connection.getAutoCommit()).isTrue();
    assertThat(connection.report().rejected()).isZero();
  }

  @Test
  void aTableThatCannotRollBackIsRefused() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    create("m (id INT PRIMARY KEY) ENGINE=MyISAM");
    Connection connection = open("");

    SQLException refusal = failure("WN003", () -> batch(connection, "m", row(1), row(2)));

    assertThat(refusal.getMessage()).contains("MyISAM", "ALTER TABLE m ENGINE=InnoDB");
    assertThat(ids("m")).isEmpty();
  }
}
