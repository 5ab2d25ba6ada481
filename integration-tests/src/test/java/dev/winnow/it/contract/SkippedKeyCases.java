package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.sql.Timestamp;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A skipped key reaches no stored row. Parent 1 and its child 10 were stored long ago. */
abstract class SkippedKeyCases extends Cases {
  private static final String STORED = "1|old";

  SkippedKeyCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void storeAParent() {
    createParentAndChild();
    create(
        "notes (pid INT, qty INT, FOREIGN KEY (pid) REFERENCES p (id))",
        "log (id INT PRIMARY KEY, n INT)");
    db.execute(
        "INSERT INTO p VALUES (1, 'old')",
        "INSERT INTO c VALUES (10, 1, 1)",
        "INSERT INTO log VALUES (1, 0)");
  }

  // Children

  @Test
  void aLateChildDoesNotJoinTheStoredParent() throws SQLException {
    Connection connection = withRepeat(open(""));
    batch(connection, "c", row(20, 2, 1), row(21, 2, 1));
    batch(connection, "p", row(3, "c"), row(4, "d"));
    connection.commit();
    batch(connection, "p", row(5, "e"), row(6, "f"));
    batch(connection, "c", row(11, 1, 1), row(50, 5, 1));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 20, 21, 50);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 11");
  }

  @Test
  void aParentSentAgainUnchangedTakesChildrenThatHaveAKey() throws SQLException {
    Connection connection = open("");
    batch(connection, "p", row(1, "old"), row(2, "b"));
    batch(connection, "c", row(10, 1, 1), row(11, 1, 1));
    batch(connection, "notes", row(1, 1), row(2, 1));
    run(connection, "UPDATE p SET name = 'newer' WHERE id = 1");
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 11);
    assertThat(parent1()).isEqualTo("1|newer");
    assertThat(rejected())
        .containsExactly("DUPLICATE_PARENT p 1", "DUPLICATE_CHILD c 10", "PARENT_REJECTED notes 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UPDATE c SET qty = 2 WHERE id = 10", "DROP TABLE c"})
  void aLeafRowSentAgainUnchangedStaysOpenToWrites(String sql) throws SQLException {
    Connection connection = open("");
    batch(connection, "c", row(10, 1, 1), row(11, 1, 1));
    run(connection, sql, "UPDATE log SET n = 1");
    connection.commit();

    assertThat(db.rows("SELECT n FROM log")).containsExactly("1");
    assertThat(rejected()).containsExactly("DUPLICATE_CHILD c 10");
  }

  @Test
  void aRepeatOfKeysAloneProvesNothing() throws SQLException {
    create(
        "k (id INT PRIMARY KEY)",
        "kc (id INT PRIMARY KEY, k INT, FOREIGN KEY (k) REFERENCES k (id))");
    db.execute("INSERT INTO k VALUES (1)");
    Connection connection = openAutoCommit("");
    batch(connection, "k", row(1), row(2));
    batch(connection, "kc", row(10, 1), row(20, 2));

    assertThat(ids("kc")).containsExactly(20);
  }

  @Test
  void aRejectedUpsertLeavesItsStoredRowOpenToChildren() throws SQLException {
    notOn(Database.H2, Database.HSQLDB);
    String clause =
        on(Database.MYSQL, Database.MARIADB)
            ? "ON DUPLICATE KEY UPDATE name = VALUES(name)"
            : "ON CONFLICT (id) DO UPDATE SET name = excluded.name";
    Connection connection = open("");
    run(connection, "INSERT INTO p VALUES (1, 'too long'), (2, 'b'), (3, 'too long') " + clause);
    batch(connection, "c", row(11, 1, 1), row(30, 3, 1));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 11);
    assertThat(rejected()).containsExactly("INVALID p 1", "INVALID p 3", "PARENT_REJECTED c 30");
  }

  @Test
  void anUpsertNamesAStoredRowOnlyByItsTarget() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    create(
        "u (id INT PRIMARY KEY, code INT UNIQUE, n INT CHECK (n > 0))",
        "uc (id INT PRIMARY KEY, u INT REFERENCES u (id))");
    db.execute("INSERT INTO u VALUES (1, 100, 1), (2, 200, 1)");
    Connection connection = open("");
    run(
        connection,
        "INSERT INTO u VALUES (1, 999, 0), (2, 200, 0), (3, 300, 1) ON CONFLICT (code) DO UPDATE SET n = excluded.n");
    batch(connection, "uc", row(10, 1), row(20, 2));
    connection.commit();

    assertThat(ids("uc")).containsExactly(20);
  }

  @Test
  void aParentThatOneCallBringsTwiceKeepsItsChildren() throws SQLException {
    Connection connection = openAutoCommit("");
    run(connection, "INSERT INTO p VALUES (2, 'b'), (3, 'c'), (2, 'b'), (3, 'other')");
    run(connection, "INSERT INTO notes VALUES (2, 1), (3, 1)");
    run(connection, "UPDATE p SET name = 'mine' WHERE id = 3");

    assertThat(db.rows("SELECT pid FROM notes")).containsExactlyInAnyOrder("2", "3");
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 2", "DUPLICATE_PARENT p 3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "hierarchyEnd=commit"})
  void aDifferentParentAfterTheFirstOnesChildrenGetsNoneOfItsOwn(String options)
      throws SQLException {
    Connection connection = open(options);
    batch(connection, "p", row(2, "b"), row(3, "c"), row(4, "d"));
    batch(connection, "notes", row(2, 1), row(3, 1));
    batch(connection, "p", row(2, "b"), row(3, "other"), row(4, "other"));
    batch(connection, "notes", row(2, 2), row(3, 2), row(4, 2));
    connection.commit();

    assertThat(db.rows("SELECT pid FROM notes WHERE qty = 2")).containsExactlyInAnyOrder("2", "4");
  }

  @Test
  void aRollbackForgetsItsKeysAndWhatItFreed() throws SQLException {
    Connection connection = withRepeat(open(""));
    connection.rollback();
    batch(connection, "p", row(5, null), row(6, "f"));
    Savepoint savepoint = connection.setSavepoint();
    batch(connection, "p", row(1, "new"), row(5, "e"));
    connection.rollback(savepoint);
    batch(connection, "c", row(13, 1, 1), row(50, 5, 1));
    connection.commit();

    assertThat(ids("c")).containsExactly(10, 13);
    assertThat(rejected()).endsWith("PARENT_REJECTED c 50");
  }

  @Test
  void aChildOfAParentThatAStopLeftUnwrittenDoesNotJoinAStoredOne() throws SQLException {
    db.execute("INSERT INTO p VALUES (7, 'old')");
    Connection connection = openAutoCommit("maxErrors=2");
    stop(
        () ->
            run(
                connection,
                "INSERT INTO p VALUES (1, 'new'), (2, NULL), (3, NULL), (4, 'd'), (7, 'new')"));
    run(connection, "INSERT INTO c VALUES (11, 1, 1), (70, 7, 1)");

    assertThat(ids("c")).containsExactly(10);
    assertThat(rejected()).endsWith("PARENT_REJECTED c 11", "PARENT_REJECTED c 70");
  }

  @Test
  void aRestartStillKnowsThem() throws SQLException {
    try (Connection first = openAutoCommit("checkpoint=keys")) {
      run(first, "INSERT INTO p VALUES (1, 'new'), (2, 'b'), (2, 'again')");
    }
    Connection second = openAutoCommit("checkpoint=keys");
    run(second, "INSERT INTO p VALUES (1, 'new'), (2, 'b'), (2, 'again')");
    run(second, "INSERT INTO c VALUES (11, 1, 1), (20, 2, 1)");

    assertThat(ids("c")).containsExactly(10, 20);
    assertRefused(() -> run(second, "DELETE FROM c WHERE pid = 1"));
  }

  // Other connections

  @Test
  void aChildOnAnotherConnectionFailsOnlyIfItWouldJoinAStoredRow() throws SQLException {
    try (Connection parents = withRepeat(openAutoCommit(""))) {
      batch(parents, "p", row(3, null), row(4, "d"));
    }
    Connection children = openAutoCommit("");
    run(children, "INSERT INTO c VALUES (20, 2, 1), (30, 3, 1)");

    assertThat(
            failure("WN003", () -> run(children, "INSERT INTO c VALUES (21, 2, 1), (11, 1, 1)"))
                .getMessage())
        .contains("another connection", "dependentWrites=allow");
    assertThat(ids("c")).containsExactly(10, 20);
    assertThat(rejected()).endsWith("ORPHAN c 30");

    run(openAutoCommit("dependentWrites=allow"), "INSERT INTO c VALUES (11, 1, 1), (12, 1, 1)");
    assertThat(ids("c")).containsExactly(10, 11, 12, 20);
  }

  @Test
  void anotherConnectionIsFreeOfKeysThatWereRolledBackOrStoredSince() throws SQLException {
    Connection parents = withRepeat(open(""));
    parents.rollback();
    batch(parents, "p", row(3, null), row(4, "d"));
    parents.commit();
    Connection mending = openUndeclared("");
    insert(mending, "p", 3, "c");
    mending.commit();

    run(openAutoCommit(""), "INSERT INTO c VALUES (11, 1, 1), (30, 3, 1)");
    assertThat(ids("c")).containsExactly(10, 11, 30);
  }

  @Test
  void aRunKeepsAndSharesThem() throws SQLException {
    notOn(Database.SQLITE);
    Connection children = openAutoCommit("run=job");
    run(children, "INSERT INTO c VALUES (11, 1, 1)");
    try (Connection parents = withRepeat(openAutoCommit("run=job"))) {
      batch(parents, "p", row(3, null), row(4, null));
    }
    try (Connection mending = openAutoCommit("run=job")) {
      insert(mending, "p", 3, "c");
    }
    run(children, "INSERT INTO c VALUES (12, 1, 1), (20, 2, 1), (30, 3, 1), (40, 4, 1)");

    assertThat(ids("c")).containsExactly(10, 11, 20, 30);
    assertThat(rejected()).endsWith("PARENT_REJECTED c 12", "PARENT_REJECTED c 40");

    db.execute("DELETE FROM winnow_runs");
    run(children, "INSERT INTO c VALUES (41, 4, 1)");
    assertThat(rejected()).endsWith("ORPHAN c 41");
  }

  // Other writes

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE p SET name = 'mine' WHERE id = 1",
        "UPDATE p SET name = 'mine' WHERE name <> 'b'",
        "DELETE FROM c WHERE pid = 1",
        "INSERT INTO c SELECT 11, id, 1 FROM p WHERE id = 1",
        "UPDATE c SET pid = 1 WHERE id = 20"
      })
  void aWriteThatReachesTheStoredRowsIsUndone(String sql) throws SQLException {
    Connection connection = withRepeat(open(""));
    batch(connection, "c", row(20, 2, 1), row(21, 2, 1));
    connection.commit();
    run(connection, "UPDATE log SET n = 1", sql);
    assertRefused(connection::commit);
    connection.rollback();

    connection.setAutoCommit(true);
    assertRefused(() -> run(connection, sql));
    run(connection, "UPDATE p SET name = 'next' WHERE id = 2");

    assertThat(connection.getAutoCommit()).isTrue();
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly(STORED, "2|next");
    assertThat(db.rows("SELECT id, pid FROM c ORDER BY id"))
        .containsExactly("10|1", "20|2", "21|2");
    assertThat(db.rows("SELECT n FROM log")).containsExactly("0");
  }

  @Test
  void aPreparedUpdateInTheSameTransactionTakesTheLoadWithIt() throws SQLException {
    Connection connection = withRepeat(open(""));
    rename(connection, 1);

    assertThat(assertRefused(connection::commit).getMessage())
        .contains("row 1 of this load")
        .doesNotContain("old", "mine");
    assertThat(ids("p")).containsExactly(1);
    assertThat(parent1()).isEqualTo(STORED);
  }

  @Test
  void writesToItsOwnRowsAndToOtherTablesSucceed() throws SQLException {
    Connection connection = withRepeat(open(""));
    batch(connection, "p", row(3, null), row(4, "d"));
    assertThat(rename(connection, 2)).isOne();
    assertThat(rename(connection, 3)).as("no row has the key").isZero();
    insert(connection, "p", 3, "c");
    assertThat(rename(connection, 3)).isOne();
    run(
        connection,
        "UPDATE log SET n = n + 1",
        "INSERT INTO c SELECT 40, id, 1 FROM p WHERE id = 4");
    connection.commit();
    connection.setAutoCommit(true);
    assertThat(rename(connection, 4)).isOne();
    assertRefused(() -> rename(connection, 1));
    try (Statement statement = connection.createStatement()) {
      statement.addBatch("UPDATE log SET n = n + 1");
      statement.addBatch("UPDATE c SET qty = 5 WHERE id = 40");
      assertThat(statement.executeBatch()).containsExactly(1, 1);
    }
    failure(() -> run(connection, "UPDATE p SET name = NULL WHERE id = 2"));
    run(connection, "UPDATE log SET n = n + 1");

    assertThat(db.rows("SELECT * FROM p ORDER BY id"))
        .containsExactly(STORED, "2|mine", "3|mine", "4|mine");
    assertThat(db.rows("SELECT qty FROM c WHERE id = 40")).containsExactly("5");
    assertThat(db.rows("SELECT n FROM log")).containsExactly("3");
  }

  @Test
  void aWriteThatWasRolledBackToASavepointDoesNoHarm() throws SQLException {
    Connection connection = withRepeat(open(""));
    Savepoint savepoint = connection.setSavepoint();
    batch(connection, "p", row(3, null), row(4, "d"));
    rename(connection, 1);
    connection.rollback(savepoint);
    rename(connection, 2);
    connection.commit();

    rename(connection, 1);
    connection.rollback(connection.setSavepoint());
    assertRefused(connection::commit);
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly(STORED, "2|mine");
  }

  @Test
  void theStoredRowMayNotBeReplacedButItsTablesMayBeEmptied() throws SQLException {
    Connection connection = withRepeat(open(""));
    connection.commit();
    run(connection, "DELETE FROM c", "DELETE FROM p WHERE id = 1");
    insert(connection, "p", 1, "new");
    assertRefused(connection::commit);
    connection.rollback();

    rename(connection, 2);
    run(connection, "DELETE FROM c", "DELETE FROM p");
    batch(connection, "p", row(1, "new"), row(2, "b"));
    batch(connection, "c", row(11, 1, 1), row(20, 2, 1));
    connection.commit();
    assertThat(parent1()).isEqualTo("1|new");
    assertThat(ids("c")).containsExactly(11, 20);
  }

  @Test
  void aParentThatIsLookedUpByAnotherKeyGetsNoChild() throws SQLException {
    create(
        "u (id AUTO_ID, code VARCHAR(5) UNIQUE, n INT)",
        "uc (u INT, FOREIGN KEY (u) REFERENCES u (id))");
    db.execute("INSERT INTO u (code, n) VALUES ('a', 1)");
    Connection connection = openAutoCommit("");
    batch(connection, "u (code, n)", row("a", 2), row("b", 2));

    run(connection, "INSERT INTO uc SELECT id FROM u WHERE code = 'b'");
    assertRefused(() -> run(connection, "INSERT INTO uc SELECT id FROM u WHERE code = 'a'"));
    assertThat(db.rows("SELECT code FROM u JOIN uc ON uc.u = u.id")).containsExactly("b");
  }

  @Test
  void aRoutineThatCommitsItsChangeItselfStillFails() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    db.execute(
        "CREATE PROCEDURE commits() BEGIN UPDATE p SET name = 'mine' WHERE id = 1; COMMIT; END");
    Connection connection = withRepeat(openAutoCommit(""));

    assertRefused(() -> run(connection, "CALL commits()"));
    rename(connection, 2);
    assertThat(db.rows("SELECT name FROM p WHERE id = 2")).containsExactly("mine");
  }

  @Test
  void whatCannotRunInATransactionIsNotWatched() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.SQLITE);
    Connection connection = withRepeat(openAutoCommit(""));

    insert(connection, "p", 3, "prepared");
    run(connection, "VACUUM", on(Database.SQLITE) ? "REINDEX p" : "REINDEX TABLE CONCURRENTLY p");
    assertRefused(() -> rename(connection, 1));
  }

  @Test
  void aScriptCannotCommitAChangeOfTheStoredRow() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    Connection connection = withRepeat(openAutoCommit(""));

    SQLException refusal =
        failure(
            "WN003",
            () -> run(connection, "BEGIN; UPDATE p SET name = 'mine' WHERE id = 1; COMMIT"));
    assertThat(refusal.getMessage()).contains("row 1 of this load");
    assertThat(parent1()).isEqualTo(STORED);
  }

  @Test
  void anyUniqueKeyOfAnyTypeIsWatched() throws SQLException {
    create(
        "t (code VARCHAR(5), taken "
            + (on(Database.MYSQL, Database.MARIADB) ? "DATETIME" : "TIMESTAMP")
            + ", n INT, UNIQUE (code, taken))");
    Timestamp noon = Timestamp.valueOf("2024-05-01 12:00:00");
    Connection connection = openAutoCommit("");
    batch(connection, "t", row("a", noon, 1), row("b", noon, 1));
    batch(connection, "t", row("a", noon, 2), row("b", noon, 1), row("c", noon, 1));

    run(connection, "UPDATE t SET n = 5 WHERE code <> 'a'");
    assertRefused(() -> run(connection, "UPDATE t SET n = 5 WHERE code = 'a'"));
    assertThat(db.rows("SELECT code, n FROM t ORDER BY code")).containsExactly("a|1", "b|5", "c|5");
  }

  @Test
  void aKeyThatItsColumnCannotHoldIsNoObstacle() throws SQLException {
    notOn(Database.SQLITE);
    create("t (due DATE PRIMARY KEY, n INT)");
    db.execute("INSERT INTO t VALUES ('2024-01-01', 1)");
    Connection connection = open("");
    run(
        connection,
        "INSERT INTO t VALUES ('2024-02-30', 2), ('2024-01-01', 2), ('2024-01-02', 2)",
        "UPDATE t SET n = 3 WHERE n = 2");
    connection.commit();

    run(connection, "UPDATE t SET n = 4");
    assertRefused(connection::commit);
    assertThat(db.rows("SELECT n FROM t ORDER BY due")).containsExactly("1", "3");
  }

  @Test
  void aWriteByAnUpdateTriggerIsWatched() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB, Database.SQLITE);
    create("jobs (id INT PRIMARY KEY, n INT)");
    String update = "UPDATE p SET name = 'mine' WHERE id = NEW.id;";
    String trigger = "CREATE TRIGGER g AFTER UPDATE ON jobs FOR EACH ROW ";
    if (on(Database.POSTGRESQL)) {
      db.execute(
          "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
              + update
              + " RETURN NEW; END $$",
          trigger + "EXECUTE FUNCTION f()");
    } else {
      db.execute(trigger + "BEGIN " + update + " END");
    }
    db.execute("INSERT INTO jobs VALUES (1, 0), (2, 0)");
    Connection connection = withRepeat(openAutoCommit(""));

    run(connection, "UPDATE jobs SET n = 1 WHERE id = 2");
    assertRefused(() -> run(connection, "UPDATE jobs SET n = 1 WHERE id = 1"));
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly(STORED, "2|mine");
  }

  @Test
  void aWriteThroughAViewIsWatched() throws SQLException {
    notOn(Database.H2, Database.SQLITE);
    db.execute("CREATE VIEW v AS SELECT id, name FROM p");
    Connection connection = withRepeat(openAutoCommit(""));

    run(connection, "UPDATE v SET name = 'mine' WHERE id = 2");
    assertRefused(() -> run(connection, "UPDATE v SET name = 'mine' WHERE id = 1"));
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly(STORED, "2|mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"CALL by_procedure", "SELECT by_function"})
  void aWriteByARoutineIsWatched(String call) throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB);
    String update = "UPDATE p SET name = 'mine' WHERE id = k";
    if (on(Database.POSTGRESQL)) {
      db.execute(
          "CREATE PROCEDURE by_procedure(k INT) LANGUAGE sql AS $$ " + update + " $$",
          "CREATE FUNCTION by_function(k INT) RETURNS INT LANGUAGE sql AS $$ "
              + update
              + "; SELECT 1 $$");
    } else {
      db.execute(
          "CREATE PROCEDURE by_procedure(k INT) " + update,
          "CREATE FUNCTION by_function(k INT) RETURNS INT DETERMINISTIC BEGIN "
              + update
              + "; RETURN 1; END");
    }
    Connection connection = withRepeat(openAutoCommit(""));

    run(connection, call + "(2)");
    assertRefused(() -> run(connection, call + "(1)"));
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly(STORED, "2|mine");
  }

  @Test
  void aWriteThroughAResultSetIsWatched() throws SQLException {
    notOn(Database.SQLITE);
    Connection connection = withRepeat(open(""));
    try (Statement statement =
            connection.createStatement(ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_UPDATABLE);
        ResultSet rows = statement.executeQuery("SELECT id, name FROM p WHERE id = 1")) {
      rows.next();
      rows.updateString(2, "mine");
      rows.updateRow();
    }

    assertRefused(connection::commit);
    assertThat(parent1()).isEqualTo(STORED);
  }

  @Test
  void rowsWithArraysAreComparedByValue() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    create("t (id INT PRIMARY KEY, n INT, tags INT ARRAY)");
    db.execute("INSERT INTO t VALUES (1, 1, ARRAY[1, 2])");
    Connection connection = openAutoCommit("");
    batch(connection, "t (id, n)", row(1, 2), row(2, 2));

    run(connection, "UPDATE t SET tags = ARRAY[3] WHERE id = 2");
    assertRefused(() -> run(connection, "UPDATE t SET tags = ARRAY[3] WHERE id = 1"));
  }

  @Test
  void dependentWritesAllowLetsTheWriteThrough() throws SQLException {
    Connection connection = withRepeat(open("dependentWrites=allow"));
    batch(connection, "c", row(11, 1, 1), row(20, 2, 1));
    rename(connection, 1);
    connection.commit();

    assertThat(parent1()).isEqualTo("1|mine");
    assertThat(ids("c")).containsExactly(10, 20);
  }

  /** Sends another parent 1, and a good parent 2. */
  private static Connection withRepeat(Connection connection) throws SQLException {
    run(connection, "INSERT INTO p VALUES (1, 'new'), (2, 'b')");
    return connection;
  }

  private static int rename(Connection connection, int id) throws SQLException {
    try (PreparedStatement update =
        connection.prepareStatement("UPDATE p SET name = 'mine' WHERE id = ?")) {
      update.setInt(1, id);
      return update.executeUpdate();
    }
  }

  private static SQLException assertRefused(ThrowingCallable call) {
    SQLException refusal = failure("WN003", call);
    assertThat(refusal.getMessage()).contains("Winnow left out a row", "dependentWrites=allow");
    return refusal;
  }

  private String parent1() {
    return db.rows("SELECT * FROM p WHERE id = 1").get(0);
  }
}
