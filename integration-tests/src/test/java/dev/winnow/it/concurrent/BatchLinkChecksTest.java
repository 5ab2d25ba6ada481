package dev.winnow.it.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * With the foreign keys' triggers switched off, nothing may leave an orphan or the switch behind.
 */
@Timeout(60)
class BatchLinkChecksTest extends Cases {
  private static final int ROWS = 200;
  private static final int PARENTS = 10;

  BatchLinkChecksTest() {
    super(new Setup(Database.POSTGRESQL, "linkChecks=batch"));
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
    db.execute("INSERT INTO p SELECT n, 'a' FROM generate_series(0, %d) n".formatted(PARENTS - 1));
  }

  @AfterEach
  void noOrphanIsLeft() {
    assertThat(db.rows("SELECT id FROM c WHERE pid NOT IN (SELECT id FROM p)")).isEmpty();
  }

  @Test
  void eachParentIsReadOnce() throws SQLException {
    Connection connection = open("");
    batch(connection, "c", lines(0));
    String reads =
        "SELECT seq_scan + idx_scan FROM pg_stat_xact_user_tables WHERE relid = 'p'::regclass";
    assertThat(numbers(connection, reads)).containsExactly((long) PARENTS);
    assertTriggersFire(connection);
    connection.commit();
    assertThat(ids("c")).hasSize(ROWS);
  }

  @Test
  void aParentThatIsBeingDeletedIsWaitedFor() throws Exception {
    Connection connection = open("");
    try (Connection other = db.connect()) {
      other.setAutoCommit(false);
      run(other, "DELETE FROM p WHERE id = 3");
      Future<int[]> load = blockedBy(other, () -> batch(connection, "c", lines(0)));
      other.commit();
      load.get();
    }
    assertTriggersFire(connection);
    connection.commit();
    assertThat(rejected()).hasSize(ROWS / PARENTS).allMatch(each -> each.startsWith("ORPHAN"));
    assertThat(ids("c")).hasSize(ROWS - ROWS / PARENTS);
  }

  @Test
  void aDeleteWaitsForTheBatchAndThenFails() throws Exception {
    Connection connection = open("");
    batch(connection, "c", lines(0));
    try (Connection other = db.connect();
        Statement delete = other.createStatement()) {
      Future<Boolean> deleted =
          blockedBy(connection, () -> delete.execute("DELETE FROM p WHERE id = 3"));
      connection.commit();
      assertThat(stateOf(deleted)).isEqualTo("23503");
    }
  }

  @Test
  void aCancelInMidStatementLeavesTheTriggersOn() throws Exception {
    Connection connection = open("");
    Savepoint before = connection.setSavepoint();
    try (Connection other = holdingAKeyOfTheBatch();
        PreparedStatement insert = connection.prepareStatement(insertInto("c", 3))) {
      addAll(insert, lines(0));
      Future<int[]> load = blockedBy(other, insert::executeBatch);
      insert.cancel();
      assertThat(stateOf(load)).isEqualTo("57014");
    }
    connection.rollback(before);
    assertTriggersFire(connection);
    connection.commit();
    assertThat(ids("c")).isEmpty();
  }

  @Test
  void aFailureInMidStatementLeavesTheTriggersOn() throws Exception {
    Connection connection = open("");
    try (Connection other = holdingAKeyOfTheBatch()) {
      Object[][] lines = lines(0);
      lines[ROWS - 1][1] = 99;
      Future<int[]> load = blockedBy(other, () -> batch(connection, "c", lines));
      other.commit();
      load.get();
    }
    assertTriggersFire(connection);
    connection.commit();
    assertThat(rejected()).containsExactly("DUPLICATE_CHILD c 100", "ORPHAN c 199");
  }

  @Test
  void aTriggerThatAnotherSessionAddsIsNotPassedOver() throws SQLException {
    Connection connection = open("");
    Savepoint before = connection.setSavepoint();
    batch(connection, "c", lines(0));
    connection.rollback(before);
    db.execute(
        "CREATE FUNCTION twice() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.qty := 2; RETURN NEW; END'",
        "CREATE TRIGGER twice BEFORE INSERT ON c FOR EACH ROW EXECUTE FUNCTION twice()");
    batch(connection, "c", lines(ROWS));
    connection.commit();
    assertThat(db.rows("SELECT qty, COUNT(*) FROM c GROUP BY qty")).containsExactly("2|" + ROWS);
  }

  @Test
  void aTriggerThatTheSessionsOwnFunctionAddsIsNotPassedOver() throws SQLException {
    db.execute(
        "CREATE FUNCTION twice() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.qty := 2; RETURN NEW; END'",
        "CREATE FUNCTION add_twice(now BOOLEAN) RETURNS void LANGUAGE plpgsql AS 'BEGIN IF now THEN CREATE TRIGGER twice BEFORE INSERT ON c FOR EACH ROW EXECUTE FUNCTION twice(); END IF; END'");
    Connection connection = open("");
    for (int number = 0; number < 3; number++) {
      run(connection, "SELECT add_twice(" + (number == 2) + ")");
      batch(connection, "c", lines(number * ROWS));
    }
    connection.commit();

    assertThat(db.rows("SELECT COUNT(*) FROM c WHERE qty = 2")).containsExactly("" + ROWS);
  }

  /** No lock of the load's keeps such a table from being made. */
  @Test
  void aTableThatInheritsFromTheParentInMidTransactionHoldsNoParents() throws SQLException {
    Connection connection = open("");
    batch(connection, "c", lines(0));
    db.execute("CREATE TABLE heir () INHERITS (p)", "INSERT INTO heir VALUES (99, 'a')");
    Object[][] lines = lines(ROWS);
    lines[0][1] = 99;

    batch(connection, "c", lines);
    connection.commit();

    assertThat(rejected()).containsExactly("ORPHAN c " + ROWS);
  }

  @Test
  void aTableThatTakesTheParentsNameIsNoParent() throws SQLException {
    Connection connection = open("");
    batch(connection, "c", lines(0));
    connection.commit();
    db.execute(
        "ALTER TABLE p RENAME TO old",
        "CREATE TABLE p AS TABLE old",
        "INSERT INTO p VALUES (99, 'a')");
    Object[][] lines = lines(ROWS);
    lines[0][1] = 99;
    batch(connection, "c", lines);
    connection.commit();
    assertThat(rejected()).containsExactly("ORPHAN c " + ROWS);
  }

  @Test
  void aUserWithoutThePrivilegeIsToldTheGrant() throws SQLException {
    assumeFalse(db.before(15, 0), "needs PostgreSQL 15");
    String role = db.name() + "_writer";
    db.execute(
        "CREATE ROLE " + role,
        "GRANT USAGE ON SCHEMA %s TO %s".formatted(db.name(), role),
        "GRANT ALL ON p, c TO " + role);
    String asRole = "options=-crole%3D" + role;
    String message = failure(() -> open(asRole)).getMessage();
    assertThat(message).endsWith("GRANT SET ON PARAMETER session_replication_role TO " + role);
    db.execute(message.substring(message.indexOf("GRANT")));
    Connection connection = open(asRole);
    batch(connection, "c", lines(0));
    connection.commit();
    assertThat(ids("c")).hasSize(ROWS);
  }

  private static Object[][] lines(int first) {
    return IntStream.range(first, first + ROWS)
        .mapToObj(id -> row(id, id % PARENTS, 1))
        .toArray(Object[][]::new);
  }

  private Connection holdingAKeyOfTheBatch() throws SQLException {
    Connection other = db.connect();
    other.setAutoCommit(false);
    insert(other, "c", ROWS / 2, 0, 1);
    return other;
  }

  /** Starts the work, and returns once it waits for a lock of that session's. */
  private <T> Future<T> blockedBy(Connection holder, Callable<T> work) throws Exception {
    long process = numbers(holder, "SELECT pg_backend_pid()").get(0);
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    while (db.rows(
            "SELECT 1 FROM pg_stat_activity WHERE %d = ANY (pg_blocking_pids(pid))"
                .formatted(process))
        .isEmpty()) {
      assertThat(task).as("work that should wait").isNotDone();
      Thread.sleep(10);
    }
    return task;
  }

  private static String stateOf(Future<?> work) {
    return ((SQLException) catchThrowable(work::get).getCause()).getSQLState();
  }

  private static void assertTriggersFire(Connection connection) throws SQLException {
    Savepoint before = connection.setSavepoint();
    failure("23503", () -> run(connection, "INSERT INTO c SELECT -1, 99, 1 FROM p LIMIT 1"));
    connection.rollback(before);
  }
}
