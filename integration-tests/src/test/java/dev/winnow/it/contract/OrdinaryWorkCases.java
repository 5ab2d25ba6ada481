package dev.winnow.it.contract;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.io.ByteArrayInputStream;
import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that is no load behaves as it does without Winnow, and no skipped row commits beside it. */
abstract class OrdinaryWorkCases extends Cases {
  private static final String DEBIT = "UPDATE account SET balance = balance - 30";

  OrdinaryWorkCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
    create("request (id INT PRIMARY KEY)", "account (id INT PRIMARY KEY, balance INT)");
    db.execute("INSERT INTO account VALUES (1, 100)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "tolerate=none", "tolerate=batches&stopOnErrors=5"})
  void aLoneRowGetsTheDatabasesOwnError(String options) throws SQLException {
    db.execute("INSERT INTO request VALUES (1)");
    Connection connection = openUndeclared(options);

    SQLException prepared = failure(() -> insert(connection, "request", 1));
    connection.rollback();
    SQLException literal = failure(() -> run(connection, "INSERT INTO request VALUES (1)"));
    connection.rollback();

    try (Connection direct = db.connect()) {
      SQLException own = failure(() -> insert(direct, "request", 1));
      assertThat(List.of(prepared, literal))
          .extracting(Object::getClass, SQLException::getSQLState, SQLException::getErrorCode)
          .containsOnly(tuple(own.getClass(), own.getSQLState(), own.getErrorCode()));
    }
    assertThat(rejects()).isEmpty();
  }

  @Test
  void getOrCreateFindsTheStoredRow() throws SQLException {
    create("tag (id AUTO_ID, name VARCHAR(9) UNIQUE)");
    Connection connection = openAsGiven("");
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO tag (name) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      insert.setString(1, "red");
      assertThat(insert.executeUpdate()).isOne();
      assertThat(numbers(insert.getGeneratedKeys())).containsExactly(1L);

      failure(insert::executeUpdate);
    }
    assertThat(numbers(connection, "SELECT id FROM tag WHERE name = 'red'")).containsExactly(1L);
  }

  @Test
  void onlyOneClientTakesALock() throws SQLException {
    onlyOn(POSTGRESQL, MARIADB, SQLITE);
    String take = "INSERT INTO request VALUES (7) RETURNING id";

    assertThat(numbers(openAsGiven(""), take)).containsExactly(7L);
    failure(() -> numbers(openAsGiven(""), take));
  }

  @Test
  void toleranceCanBeSwitchedOffForBatchesToo() throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall("tolerate=none"));
    batch(connection, "request", row(1), row(2));
    connection.commit();

    failure(() -> batch(connection, "request", row(3), row(1)));
    connection.rollback();
    failure(() -> run(connection, "INSERT INTO request VALUES (3), (1)"));
    connection.rollback();

    assertThat(ids("request")).containsExactly(1, 2);
    assertThat(rejects()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {DEBIT, "INSERT INTO account VALUES (2, -30)"})
  void aRequestThatComesTwiceIsDoneOnceThoughALimitIsNamed(String debit) throws SQLException {
    Connection connection = open("stopOnErrors=100");
    insert(connection, "request", 1);
    run(connection, DEBIT);
    connection.commit();

    insert(connection, "request", 1);
    run(connection, debit);

    assertThat(failure("WN003", connection::commit).getMessage())
        .containsIgnoringCase("request (DUPLICATE_PARENT, position 2")
        .contains("excludeTables");
    assertThat(db.rows("SELECT balance FROM account")).containsExactly("70");
  }

  @Test
  void aLoneDuplicateCommitsWhereNothingElseIsWritten() throws SQLException {
    Connection connection = open("stopOnErrors=100");
    for (int i = 0; i < 2; i++) {
      insert(connection, "p", 1, "v" + i);
      insert(connection, "c", 10 + i, 1, 1);
      connection.commit();
    }

    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1", "PARENT_REJECTED c 11");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        DEBIT,
        "DELETE FROM account WHERE id = 1",
        "INSERT INTO account SELECT id + 1, 70 FROM account"
      })
  void aSkippedRowDoesNotCommitBesideOtherWork(String write) throws SQLException {
    db.execute("INSERT INTO request VALUES (1)");
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    batch(connection, "request", row(1), row(2));
    run(connection, write);

    assertThat(failure("WN003", connection::commit).getMessage())
        .containsIgnoringCase("request (DUPLICATE_PARENT, position 1")
        .contains("writes to ACCOUNT", "stopOnErrors");

    // The refusal has ended the transaction.
    batch(connection, "request", row(3), row(4));
    connection.commit();
    assertThat(db.rows("SELECT balance FROM account")).containsExactly("100");
    assertThat(ids("request")).containsExactly(1, 3, 4);
  }

  @Test
  void aRowIsNotLostForAReplacementThatIsLeftOut() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    run(connection, "DELETE FROM p WHERE id = 1");
    batch(connection, "p", row(1, "too long"), row(2, "b"));

    failure("WN003", connection::commit);

    assertThat(db.rows("SELECT name FROM p")).containsExactly("old");
  }

  @Test
  void aMigrationWithABadSeedRowIsNotNotedAsDone() throws SQLException {
    create("schema_migrations (id INT)");
    Connection connection = openUndeclared("");
    run(
        connection,
        "INSERT INTO p VALUES (1, 'a'), (2, 'too long')",
        "INSERT INTO schema_migrations VALUES (1)");

    failure("WN003", connection::commit);

    assertThat(ids("schema_migrations")).isEmpty();
  }

  @Test
  void aLoneUpsertIsOtherWork() throws SQLException {
    onlyOn(POSTGRESQL, MYSQL, MARIADB, SQLITE);
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    batch(connection, "request", row(1), row(1));
    run(
        connection,
        "INSERT INTO account VALUES (1, 70) "
            + (on(MYSQL, MARIADB) ? "ON DUPLICATE KEY UPDATE" : "ON CONFLICT (id) DO UPDATE SET")
            + " balance = 70");

    failure("WN003", connection::commit);

    assertThat(db.rows("SELECT balance FROM account")).containsExactly("100");
  }

  @Test
  void aFunctionIsOtherWorkUnlessItIsBuiltIn() throws SQLException {
    createDebitFunction();
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    numbers(connection, "SELECT abs(balance) FROM account");
    batch(connection, "request", row(1), row(1));
    connection.commit();

    numbers(connection, "SELECT debit()");
    batch(connection, "request", row(2), row(2));

    assertThat(failure("WN003", connection::commit).getMessage()).contains("function DEBIT");
    assertThat(db.rows("SELECT balance FROM account")).containsExactly("100");
    assertThat(ids("request")).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SELECT debit()", "SELECT id FROM account FOR UPDATE"})
  void aRollbackDoesNotUndoAQueryInSilence(String query) throws SQLException {
    createDebitFunction();
    Connection connection = open(withBatchAsOneCall("onHierarchyError=skipHierarchy"));
    batch(connection, "p", row(1, "a"), row(2, "b"));
    numbers(connection, query);
    batch(connection, "c", row(10, 1, 1), row(20, 2, 0));

    assertThat(stop(connection::commit).getMessage()).contains("lay in the way");
  }

  @Test
  void aRollbackPassesOverAQueryOfBuiltInFunctions() throws SQLException {
    Connection connection = open(withBatchAsOneCall("onHierarchyError=skipHierarchy"));
    batch(connection, "p", row(1, "a"), row(2, "b"));
    numbers(connection, "SELECT abs(count(*)) FROM account");
    batch(connection, "c", row(10, 1, 1), row(20, 2, 0));
    connection.commit();

    assertThat(ids("p")).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"stopOnErrors=5", "dependentWrites=allow"})
  void aLoadThatSaysSoCommitsBesideOtherWork(String options) throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old'), (9, 'stays')");
    Connection connection = openUndeclared(withBatchAsOneCall(options));
    run(connection, "DELETE FROM p WHERE id < 9");
    batch(connection, "p", row(1, "new"), row(2, "too long"));
    run(connection, DEBIT);
    connection.commit();

    assertThat(db.rows("SELECT name FROM p ORDER BY id")).containsExactly("new", "stays");
    assertThat(db.rows("SELECT balance FROM account")).containsExactly("70");
  }

  @Test
  void aTableIsEmptiedAndReloadedWithNoOption() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old'), (9, 'old')");
    create("batch_step_execution (id INT)");
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    run(connection, "DELETE FROM p");
    batch(connection, "p", row(1, "new"), row(2, "too long"));
    insert(connection, "request", 1);
    run(connection, "UPDATE batch_step_execution SET id = 1");
    connection.commit();

    assertThat(db.rows("SELECT name FROM p")).containsExactly("new");
  }

  @Test
  void otherWorkCommitsOnceTheSkippedRowIsRolledBack() throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    run(connection, DEBIT);
    Savepoint before = connection.setSavepoint();
    batch(connection, "request", row(1), row(1));
    connection.rollback(before);
    connection.commit();

    assertThat(db.rows("SELECT balance FROM account")).containsExactly("70");
  }

  @Test
  void aLoneParentOwnsItsBatchOfLines() throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1, 0), row(11, 1, 0));
    insert(connection, "p", 2, "b");
    batch(connection, "c", row(20, 2, 1), row(21, 2, 0));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2);
    assertThat(ids("c")).containsExactly(20);
    assertThat(rejects())
        .extracting(reject -> lower(reject.get("hierarchy")))
        .containsExactly("p(id=1)", "p(id=1)", "p(id=2)");
  }

  @Test
  void aStopDropsALoneParentWithItsLines() throws SQLException {
    Connection connection = open(withBatchAsOneCall("tolerate=batches&maxErrors=0&onStop=commit"));
    insert(connection, "p", 1, "a");
    batch(connection, "c", row(10, 1, 1), row(11, 1, 1));
    insert(connection, "p", 2, "b");

    stop(() -> batch(connection, "c", row(20, 2, 1), row(21, 2, 0)));

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).containsExactly(10, 11);
  }

  @Test
  void aLoneChildOfASkippedParentFails() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = openAsGiven(withBatchAsOneCall(""));
    batch(connection, "p", row(1, "new"), row(2, "b"));

    insert(connection, "c", 20, 2, 1);
    assertThat(failure("23000", () -> insert(connection, "c", 10, 1, 1)).getMessage())
        .contains("stopOnErrors");

    assertThat(ids("c")).containsExactly(20);
  }

  @Test
  void aBatchOfOneIsALoadOnlyAfterALongerOne() throws SQLException {
    notWhere(FrontDifference.VENDOR_JDBC_OBJECTS);
    db.execute("INSERT INTO request VALUES (1)");
    Connection connection = openAsGiven("");
    failure(() -> batch(connection, "request", row(1)));

    batch(connection, "request", row(2), row(3));
    batch(connection, "request", row(1));

    assertThat(rejected()).containsExactly("DUPLICATE_PARENT request 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "tolerate=none"})
  void aBatchKeepsALongStreamThatIsNoLongerBound(String options) throws SQLException {
    create(
        "d (id INT, b " + (on(POSTGRESQL) ? "BYTEA)" : on(MYSQL, MARIADB) ? "LONGBLOB)" : "BLOB)"));
    try (PreparedStatement insert =
        openAsGiven(options).prepareStatement("INSERT INTO d VALUES (?, ?)")) {
      for (int size : new int[] {600_000, 6}) {
        insert.setInt(1, size);
        insert.setBinaryStream(2, new ByteArrayInputStream(new byte[size]), size);
        insert.addBatch();
      }
      insert.executeBatch();
    }

    assertThat(
            db.rows(
                "SELECT %s(b) FROM d ORDER BY id"
                    .formatted(on(Database.SQLITE) ? "length" : "octet_length")))
        .containsExactly("6", "600000");
  }

  @Test
  void aBatchOfOneFailsAlikeAfterASkippedRow() throws SQLException {
    notWhere(FrontDifference.VENDOR_JDBC_OBJECTS);
    Connection connection = openAsGiven("");
    batch(connection, "request", row(1), row(1));

    SQLException error = failure(() -> batch(connection, "account", row(1, 0)));

    try (Connection direct = db.connect()) {
      SQLException own = failure(() -> batch(direct, "account", row(1, 0)));
      assertThat(error.getSQLState()).isEqualTo(own.getSQLState());
      assertThat(error instanceof BatchUpdateException)
          .isEqualTo(own instanceof BatchUpdateException);
    }
  }

  @Test
  void aLoneRowThatFailedHoldsNoKey() throws SQLException {
    notOn(POSTGRESQL);
    // Names of their own: a key that any connection has skipped changes a lone row's way.
    create(
        "lone_parent (id INT PRIMARY KEY, name VARCHAR(5))",
        "lone_child (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES lone_parent (id))");
    db.execute("INSERT INTO lone_parent VALUES (1, 'old')");
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    insert(connection, "lone_parent", 2, "new");
    failure(() -> run(connection, "SELECT nothing FROM account"));
    failure(() -> insert(connection, "lone_parent", 1, "new"));
    batch(connection, "lone_parent", row(1, "new"), row(2, "again"));
    batch(connection, "lone_child", row(10, 1), row(20, 2));
    connection.commit();

    assertThat(ids("lone_child")).containsExactly(20);
  }

  @Test
  void aLoneRowThatFailedHidesNoIdempotencyKey() throws SQLException {
    notWhere(FrontDifference.VENDOR_JDBC_OBJECTS);
    notOn(POSTGRESQL);
    db.execute("INSERT INTO request VALUES (1)");
    Connection connection = open(withBatchAsOneCall("tolerate=batches"));
    batch(connection, "request", row(2), row(2));
    connection.commit();

    failure(() -> insert(connection, "request", 1));
    batch(connection, "request", row(1));
    run(connection, DEBIT);

    assertThat(failure("WN003", connection::commit).getMessage()).contains("excludeTables");
  }

  @Test
  void aRepeatsOtherKeyDoesNotReachARowThatHasHadItsLines() throws SQLException {
    create(
        "coded (id INT PRIMARY KEY, code INT UNIQUE, name VARCHAR(5))",
        "coded_line (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES coded (id))");
    Connection connection = open("");
    insert(connection, "coded", 1, 7, "a");
    insert(connection, "coded_line", 10, 1);
    insert(connection, "coded", 2, 7, "b");
    run(connection, "UPDATE coded SET name = 'done' WHERE code = 7");

    failure("WN003", connection::commit);
  }

  @Test
  void aRepeatDoesNotReachARowThatHasHadLinesByAnotherOfItsLinkedKeys() throws SQLException {
    create(
        "twice (id INT PRIMARY KEY, code INT UNIQUE, name VARCHAR(5))",
        "by_id (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES twice (id))",
        "by_code (id INT PRIMARY KEY, code INT, FOREIGN KEY (code) REFERENCES twice (code))");
    for (boolean linesById : new boolean[] {true, false}) {
      Connection connection = open("");
      insert(connection, "twice", 1, 7, "a");
      insert(connection, linesById ? "by_id" : "by_code", 10, linesById ? 1 : 7);
      insert(connection, "twice", linesById ? 2 : 1, linesById ? 7 : 8, "b");
      run(
          connection,
          "UPDATE twice SET name = 'done' WHERE " + (linesById ? "code = 7" : "id = 1"));

      failure("WN003", connection::commit);
      connection.rollback();
    }
  }

  @Test
  void aLineThatIsLoadedForTheStoredRowIsKeptAndWatched() throws SQLException {
    create(
        "named (id INT PRIMARY KEY, code INT UNIQUE)",
        "named_line (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES named (id))");
    db.execute("INSERT INTO named VALUES (1, 7)");
    String byCode = "DELETE FROM named_line WHERE pid IN (SELECT id FROM named WHERE code = 7)";
    Connection connection = open(withBatchAsOneCall(""));
    for (boolean deletesAgain : new boolean[] {true, false}) {
      batch(connection, "named", row(2, 7), row(3, 8));
      run(connection, byCode);
      insert(connection, "named_line", 10, 1);
      if (deletesAgain) {
        run(connection, byCode);
        failure("WN003", connection::commit);
      } else {
        connection.commit();
      }
    }

    assertThat(ids("named_line")).containsExactly(10);
  }

  @Test
  void aStrictChildDoesNotCountOnKeysThatHaveShifted() throws SQLException {
    create(
        "numbered (id AUTO_ID, name VARCHAR(5) NOT NULL)",
        "numbered_line (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES numbered (id))");
    Connection connection = openAutoCommit("excludeTables=numbered_line");
    run(connection, "INSERT INTO numbered (name) VALUES (NULL), ('b')");
    long key = Long.parseLong(db.rows("SELECT id FROM numbered").get(0));
    // MySQL's insert id tells a wire client its keys.
    assumeFalse(differs(FrontDifference.BATCH_IS_MANY_CALLS));

    failure("WN003", () -> insert(connection, "numbered_line", 10, key));
    numbers(connection, "SELECT id FROM numbered");
    insert(connection, "numbered_line", 10, key);

    assertThat(ids("numbered_line")).containsExactly(10);
  }

  private void createDebitFunction() {
    onlyOn(POSTGRESQL, MYSQL, MARIADB, H2);
    db.execute(
        switch (kind) {
          case POSTGRESQL ->
              "CREATE FUNCTION debit() RETURNS int LANGUAGE sql AS '" + DEBIT + "; SELECT 1'";
          case H2 ->
              "CREATE ALIAS debit AS 'int debit(java.sql.Connection c) throws Exception { return c.createStatement().executeUpdate(\""
                  + DEBIT
                  + "\"); }'";
          default ->
              "CREATE FUNCTION debit() RETURNS INT DETERMINISTIC BEGIN "
                  + DEBIT
                  + "; RETURN 1; END";
        });
  }
}
