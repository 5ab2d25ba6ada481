package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.WinnowScope;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A scope of the Java API gives one piece of work its own options and report. */
abstract class ScopeCases extends Cases {
  private static final Map<String, Object> LOAD = Map.of("stopOnErrors", 2);

  ScopeCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    notWhere(FrontDifference.VENDOR_JDBC_OBJECTS);
    createParentAndChild();
  }

  @Test
  void itsOptionsHoldOnlyInsideItEvenForAStatementFromBefore() throws SQLException {
    WinnowConnection connection = openAsGiven("");
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO p VALUES (1, 'a')")) {
      insert.executeUpdate();
      try (WinnowScope scope = connection.scope(LOAD)) {
        assertThat(insert.executeUpdate()).isZero();
        assertThat(scope.report().rejected()).isOne();
      }

      failure(insert::executeUpdate);
    }
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT p 1");
  }

  @Test
  void itCanSwitchToleranceOff() throws SQLException {
    WinnowConnection connection = openAutoCommit("");
    try (WinnowScope scope = connection.scope(Map.of("tolerate", "none"))) {
      failure(() -> run(connection, "INSERT INTO p VALUES (1, 'a'), (1, 'b')"));
      assertThat(scope.report().received()).isZero();
    }
    run(connection, "INSERT INTO p VALUES (2, 'a'), (2, 'b')");

    assertThat(ids("p")).containsExactly(2);
  }

  @Test
  void itsRowsCommitBesideOtherWorkAfterItHasEnded() throws SQLException {
    WinnowConnection connection = openUndeclared("");
    insert(connection, "p", 1, "a");
    try (WinnowScope scope = connection.scope(LOAD)) {
      batch(connection, "p", row(2, "b"), row(3, null));
      assertThat(scope.report().written()).isOne();
    }
    run(connection, "UPDATE p SET name = 'done' WHERE id = 1");
    connection.commit();

    assertThat(db.rows("SELECT name FROM p ORDER BY id")).containsExactly("done", "b");
  }

  @Test
  void itDoesNotDeclareTheRowsBeforeIt() throws SQLException {
    WinnowConnection connection = openUndeclared("");
    batch(connection, "p", row(1, "a"), row(2, null));
    try (WinnowScope scope = connection.scope(LOAD)) {
      run(connection, "UPDATE p SET name = 'done'");
      assertThat(scope.report().received()).isZero();
    }

    failure("WN003", connection::commit);
  }

  @Test
  void eachHasItsOwnCountAndReportWithinTheConnections() throws SQLException {
    WinnowConnection connection = open("");
    List<WinnowScope> scopes = new ArrayList<>();
    Savepoint beforeLast = null;
    for (int id = 1; id <= 3; id++) {
      beforeLast = connection.setSavepoint();
      try (WinnowScope scope = connection.scope(LOAD)) {
        batch(connection, "p", row(id, "a"), row(8, null), row(9, null));
        scopes.add(scope);
      }
    }
    connection.rollback(beforeLast);
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2);
    assertThat(scopes).extracting(scope -> scope.report().written()).containsExactly(1L, 1L, 0L);
    assertThat(scopes).extracting(scope -> scope.report().rejected()).containsOnly(2L);
    scopes.forEach(scope -> assertAddsUp(scope.report()));
    assertThat(connection.report().rejected()).isEqualTo(6);
  }

  @Test
  void closingItRaisesAStopThatWaitedAndDropsOnlyItsOwnRows() throws SQLException {
    WinnowConnection connection = open("");
    batch(connection, "p", row(1, "a"), row(2, "b"));
    WinnowScope scope = connection.scope(Map.of("maxErrors", 0));
    batch(connection, "p", row(3, "c"), row(4, null), row(5, "e"));

    stop(scope::close);
    scope.close();
    connection.commit();
    batch(connection, "p", row(6, "f"), row(7, null));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2, 3, 6);
    assertThat(scope.report().stops()).isOne();
  }

  @Test
  void itsSkippedKeysOutlastIt() throws SQLException {
    db.execute("INSERT INTO p VALUES (1, 'old')");
    WinnowConnection connection = openAsGiven("");
    try (WinnowScope scope = connection.scope(LOAD)) {
      batch(connection, "p", row(1, "new"), row(2, "b"));
      assertThat(scope.report().rejected()).isOne();
    }
    batch(connection, "c", row(10, 1, 1), row(20, 2, 1));

    assertThat(ids("c")).containsExactly(20);
  }

  @Test
  void itMayHaveItsOwnRejectFile() throws SQLException {
    Path own = rejectFile.resolveSibling("own.jsonl");
    WinnowConnection connection = open("");
    try (WinnowScope scope = connection.scope(Map.of("rejectFile", own))) {
      batch(connection, "p", row(1, "a"), row(2, null));
      assertThat(scope.report().rejected()).isOne();
    }
    batch(connection, "p", row(3, "c"), row(4, null));
    connection.commit();

    assertThat(read(own)).hasSize(1);
    assertThat(rejected()).containsExactly("INVALID p 4");
  }

  @Test
  void aCheckpointInItGoesOnFromAFailure() throws SQLException {
    WinnowConnection connection = openUndeclared("");
    WinnowScope first = connection.scope(Map.of("checkpoint", "night"));
    insert(connection, "p", 1, "a");
    connection.commit();
    insert(connection, "p", 2, "b");
    assertThat(failure("WN003", first::close).getMessage()).contains("Commit inside the scope");
    connection.rollback();

    try (WinnowScope again = connection.scope(Map.of("checkpoint", "night"))) {
      insert(connection, "p", 1, "a");
      insert(connection, "p", 2, "b");
      connection.commit();
      assertThat(again.report().passedOver()).isOne();
    }
    assertThat(ids("p")).containsExactly(1, 2);
    assertThat(rejects()).isEmpty();
  }

  @Test
  void aWrongOptionOpensNone() throws SQLException {
    WinnowConnection connection = openAsGiven("");

    assertThat(failure("WN002", () -> connection.scope(Map.of("stopOnError", 5))).getMessage())
        .contains("stopOnErrors");

    failure(() -> insert(connection, "p", 1, null));
  }

  @Test
  void aStopFromBeforeItEndsWithARollbackInsideIt() throws SQLException {
    WinnowConnection connection = open("maxErrors=1&hierarchy=none");
    stop(() -> batch(connection, "p", row(1, null), row(2, null)));
    try (WinnowScope scope = connection.scope(LOAD)) {
      connection.rollback();
      assertThat(scope.report().stops()).isZero();
    }
    batch(connection, "p", row(3, "c"), row(4, null));
    connection.commit();

    assertThat(ids("p")).containsExactly(3);
  }

  @Test
  void aCountOfOneTransactionEndsWithACommitInsideIt() throws SQLException {
    WinnowConnection connection = open("maxErrors=1&errorScope=transaction");
    batch(connection, "p", row(1, "a"), row(2, null));
    try (WinnowScope scope = connection.scope(LOAD)) {
      connection.commit();
      assertThat(scope.report().received()).isZero();
    }
    batch(connection, "p", row(3, "c"), row(4, null));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 3);
  }

  @Test
  void itsStopUnderAutoCommitEndsWithIt() throws SQLException {
    WinnowConnection connection = openAsGiven("");
    try (PreparedStatement insert = connection.prepareStatement(insertInto("p", 2))) {
      try (WinnowScope scope = connection.scope(Map.of("maxErrors", 0))) {
        addAll(insert, row(1, "a"), row(2, null));
        stop(insert::executeBatch);
        assertThat(scope.report().stops()).isOne();
      }
      bind(insert, 3, "c");
      insert.executeUpdate();
    }

    assertThat(ids("p")).containsExactly(3);
  }

  @Test
  void aTableThatChangedUnderItsOwnLinksIsReadAgain() throws SQLException {
    create("t (id INT PRIMARY KEY)");
    WinnowConnection connection = openAsGiven("");
    batch(connection, "t", row(1), row(2));
    try (WinnowScope scope = connection.scope(Map.of("hierarchy", "none"))) {
      run(connection, "DROP TABLE t", "CREATE TABLE t (n INT PRIMARY KEY)");
      assertThat(scope.report().received()).isZero();
    }
    batch(connection, "t", row(1), row(1));

    assertThat(faults()).singleElement().asString().endsWith(" n");
  }

  @Test
  void aRowThatItStoresStrictlyKeepsTheTransactionFromBeingAllBad() throws SQLException {
    WinnowConnection connection = openUndeclared("tolerate=all");
    insert(connection, "p", 1, null);
    try (WinnowScope scope = connection.scope(Map.of("tolerate", "none"))) {
      insert(connection, "p", 2, "b");
      assertThat(scope.report().received()).isZero();
    }
    connection.commit();

    assertThat(ids("p")).containsExactly(2);
  }

  @Test
  void aStrictScopeTakesTheMendedRow() throws SQLException {
    WinnowConnection connection = open("");
    insert(connection, "p", 1, null);
    try (WinnowScope unused = connection.scope(Map.of("tolerate", "none"))) {
      insert(connection, "p", 1, "a");
      insert(connection, "c", 10, 1, 1);
    }
    connection.commit();

    assertThat(ids("c")).containsExactly(10);
  }

  @Test
  void aStopThatWaitsIsNotLostInAnAbortedTransaction() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    WinnowConnection connection = openUndeclared("");
    WinnowScope scope = connection.scope(Map.of("maxErrors", 0));
    batch(connection, "p", row(1, "a"), row(2, null), row(3, "c"));
    connection.setSavepoint();
    failure(() -> numbers(connection, "SELECT 1 / 0"));

    assertThat(failure("WN003", scope::close).getMessage()).contains("past its error limit");

    failure(connection::commit);
    assertThat(ids("p")).isEmpty();
  }
}
