package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Constraints that are checked only at commit. */
abstract class DeferredCases extends Cases {
  DeferredCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    create(
        "p (id INT PRIMARY KEY, name TEXT NOT NULL)",
        "c (id INT PRIMARY KEY, pid INT REFERENCES p (id) DEFERRABLE INITIALLY DEFERRED)",
        "g (id INT, cid INT REFERENCES c (id))");
  }

  @Test
  void childrenMayComeBeforeTheirParents() throws SQLException {
    Connection connection = open("maxErrors=0");

    assertThat(batch(connection, "c", row(10, 1), row(20, 2))).containsExactly(1, 1);
    batch(connection, "p", row(1, "a"), row(2, "b"));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20);
    assertThat(rejectFile).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aViolationThatShowsAtCommitLosesOnlyItsRows(boolean autoCommit) throws SQLException {
    Connection connection = autoCommit ? openAutoCommit("") : open("");

    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1), row(20, 2));
    batch(connection, "g", row(100, 10), row(200, 20));
    connection.setAutoCommit(true);

    assertThat(ids("c")).containsExactly(10);
    assertThat(ids("g")).containsExactly(100);
    assertThat(rejected().get(0)).isEqualTo("ORPHAN c 20");
    assertThat(rejected()).hasSize(2);
  }

  @Test
  void anEarlyChildOfARejectedParentDoesNotJoinTheStoredRow() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = open("");

    insert(connection, "c", 10, 1);
    batch(connection, "p", row(1, "dup"), row(2, "b"));
    connection.commit();

    assertThat(ids("c")).isEmpty();
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 10");
  }

  @Test
  void violationsAtCommitCountTowardsTheStop() throws SQLException {
    Connection connection = open("stopOnErrors=1&onStop=commit");
    for (int id = 1; id <= 3; id++) {
      insert(connection, "p", id, "a");
      batch(connection, "c", row(id * 10, id), row(id * 10 + 1, 99));
    }

    stop(connection::commit);

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void theApplicationMayDeferConstraintsItself() throws SQLException {
    create("k (id INT, pid INT REFERENCES p (id) DEFERRABLE INITIALLY IMMEDIATE)");
    Connection connection = open(on(Database.SQLITE) ? "foreign_keys=on" : "");
    run(
        connection,
        on(Database.SQLITE) ? "PRAGMA defer_foreign_keys = ON" : "SET CONSTRAINTS ALL DEFERRED");

    batch(connection, "k", row(1, 1), row(2, 2));
    insert(connection, "p", 1, "a");
    connection.commit();

    assertThat(ids("k")).containsExactly(1);
    assertThat(rejected()).containsExactly("ORPHAN k 2");
  }

  @Test
  void aDeferredUniqueKeyKeepsItsFirstRow() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("u (id INT, k INT UNIQUE DEFERRABLE INITIALLY DEFERRED)");
    Connection connection = open("");

    batch(connection, "u", row(1, 1), row(2, 1), row(3, 3));
    run(connection, "SET CONSTRAINTS ALL IMMEDIATE");
    batch(connection, "u", row(4, 3), row(5, 5));
    connection.commit();

    assertThat(ids("u")).containsExactly(1, 3, 5);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT u 2", "DUPLICATE_PARENT u 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE p SET name = 'later'",
        "INSERT INTO p VALUES (3, 'later')",
        "SELECT * FROM p FOR UPDATE"
      })
  void anOrphanDoesNotTakeLaterWorkWithIt(String later) throws SQLException {
    assumeFalse(on(Database.SQLITE) && later.startsWith("SELECT"), "SQLite locks no rows");
    WinnowConnection connection = openUndeclared("dependentWrites=allow");
    connection.setAutoCommit(false);
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1), row(20, 2));
    batch(connection, "g", row(100, 10), row(200, 20));
    run(connection, later);
    connection.commit();

    assertThat(ids("c")).containsExactly(10);
    assertThat(ids("g")).containsExactly(100);
    assertThat(db.rows("SELECT id FROM p WHERE name = 'later'"))
        .hasSize(later.startsWith("SELECT") ? 0 : 1);
    assertThat(rejected()).containsExactly("ORPHAN c 20", "PARENT_REJECTED g 200");
    assertThat(connection.report().rolledBack()).isZero();
  }

  @Test
  void ofTwoOrphansWithOneKeyOnlyTheUnmendedGoes() throws SQLException {
    Connection connection = open("");
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 2), row(20, 2));
    run(connection, "UPDATE c SET pid = 1 WHERE id = 10");
    connection.commit();

    assertThat(ids("c")).containsExactly(10);
    assertThat(rejected()).containsExactly("ORPHAN c 20");
  }

  /** As Django's loaddata does it, with a child before its parent and a table of pairs. */
  @Test
  void anUpdateBeforeEachInsertLosesOnlyTheBadRows() throws SQLException {
    create("pairs (id INT PRIMARY KEY, cid INT REFERENCES c (id) DEFERRABLE INITIALLY DEFERRED)");
    Connection connection = open("");
    for (Object[] object :
        new Object[][] {
          row("c", 10, 1),
          row("c", 20, 2),
          row("p", 1, "a"),
          row("p", 2, null),
          row("c", 30, 9),
          row("c", 40, 1)
        }) {
      run(connection, "UPDATE %s SET id = id WHERE id = %s".formatted(object[0], object[1]));
      insert(connection, (String) object[0], object[1], object[2]);
    }
    run(
        connection,
        "INSERT INTO pairs VALUES (1, 10), (2, 30) ON CONFLICT DO NOTHING",
        "UPDATE p SET name = 'later' WHERE id = 1");
    if (on(Database.POSTGRESQL)) {
      run(connection, "SET CONSTRAINTS ALL IMMEDIATE", "SET CONSTRAINTS ALL DEFERRED");
    }
    connection.commit();

    assertThat(db.rows("SELECT * FROM p")).containsExactly("1|later");
    assertThat(ids("c")).containsExactly(10, 40);
    assertThat(ids("pairs")).containsExactly(1);
    assertThat(rejected())
        .containsExactly(
            "INVALID p 2", "ORPHAN c 30", "PARENT_REJECTED c 20", "PARENT_REJECTED pairs 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "hierarchy=none"})
  void anUpdatedOrphanGoesWithChildrenThatItPointsBackTo(String options) throws SQLException {
    assumeFalse(judgesOrphansAtCommit() && !options.isEmpty(), "nobody checks the keys");
    create(
        "tree (id INT PRIMARY KEY, pid INT REFERENCES p (id) DEFERRABLE INITIALLY DEFERRED, up INT REFERENCES tree (id) DEFERRABLE INITIALLY DEFERRED, last INT REFERENCES tree (id) DEFERRABLE INITIALLY DEFERRED)");
    Connection connection = open(options);
    insert(connection, "p", 1, "a");
    batch(
        connection,
        "tree (id, pid, up)",
        row(1, 1, 1),
        row(2, 9, 2),
        row(3, 1, 2),
        row(4, 1, 3),
        row(5, 1, 1));
    run(connection, "UPDATE tree SET last = CASE id WHEN 1 THEN 5 WHEN 2 THEN 4 END");
    connection.commit();

    assertThat(db.rows("SELECT id, last FROM tree ORDER BY id")).containsExactly("1|5", "5|null");
    String child = options.isEmpty() ? "PARENT_REJECTED" : "ORPHAN";
    assertThat(rejected()).containsExactly("ORPHAN tree 2", child + " tree 3", child + " tree 4");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRollbackToASavepointCommitsNoRowThatWasDeleted(boolean pointedTo) throws SQLException {
    onlyOn(Database.POSTGRESQL);
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = open("");
    batch(connection, "c", row(10, 1), row(20, 2));
    batch(connection, "p", row(1, "dup"), row(2, "b"));
    run(
        connection,
        "INSERT INTO g SELECT 1, id FROM c WHERE id = " + (pointedTo ? 10 : 20),
        "SAVEPOINT s",
        "DELETE FROM g",
        "SET CONSTRAINTS ALL IMMEDIATE",
        "ROLLBACK TO SAVEPOINT s");

    if (pointedTo) {
      assertThat(failure("WN003", connection::commit).getMessage()).contains("brought back");
    } else {
      connection.commit();
    }
    assertThat(ids("c")).isEqualTo(pointedTo ? List.of() : List.of(20));
  }

  @Test
  void aStoredRowThatAnInsertPassedOverIsNotDeleted() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')", "INSERT INTO c VALUES (10, 1)");
    Connection connection = open("");
    run(connection, "INSERT INTO c VALUES (10, 1), (20, 1) ON CONFLICT DO NOTHING");
    batch(connection, "p", row(1, "dup"), row(2, "b"));
    connection.commit();

    assertThat(ids("c")).containsExactly(10);
  }

  @ParameterizedTest
  @ValueSource(strings = {"trigger", "child"})
  void noOrphanIsDeletedIfThatWouldShow(String reason) throws SQLException {
    create("cascading (id INT, cid INT REFERENCES c (id) ON DELETE CASCADE)");
    if (reason.equals("trigger")) {
      logDeletes();
    }
    Connection connection = open("");
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1), row(20, 2));
    run(
        connection,
        reason.equals("child")
            ? "INSERT INTO cascading SELECT 1, id FROM c"
            : "UPDATE p SET name = 'later'");

    assertThat(stop(connection::commit).getMessage()).contains("lay in the way");
  }

  @Test
  void aRowThatIsWrittenAgainKeepsWhatItReturned() throws SQLException {
    logDeletes();
    create(
        "t (id INT PRIMARY KEY, token TEXT DEFAULT (%s))"
            .formatted(on(Database.SQLITE) ? "hex(randomblob(9))" : "md5(random()::text)"));
    Connection connection = open("");
    batch(connection, "c", row(10, null), row(20, 2));
    String token;
    try (Statement insert = connection.createStatement();
        ResultSet returned = insert.executeQuery("INSERT INTO t (id) VALUES (1) RETURNING token")) {
      returned.next();
      token = returned.getString(1);
    }
    connection.commit();

    assertThat(db.rows("SELECT token FROM t")).containsExactly(token);
    assertThat(ids("c")).containsExactly(10);
    assertThat(ids("deleted")).isEmpty();
  }

  private void logDeletes() {
    create("deleted (id INT)");
    if (on(Database.SQLITE)) {
      db.execute(
          "CREATE TRIGGER log AFTER DELETE ON c BEGIN INSERT INTO deleted VALUES (old.id); END");
    } else {
      db.execute(
          "CREATE FUNCTION log_delete() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO deleted VALUES (old.id); RETURN NULL; END'",
          "CREATE TRIGGER log AFTER DELETE ON c FOR EACH ROW EXECUTE FUNCTION log_delete()");
    }
  }
}
