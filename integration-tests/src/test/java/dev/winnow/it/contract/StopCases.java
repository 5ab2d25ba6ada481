package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.FAILED_COMMIT_ENDS_TRANSACTION;
import static dev.winnow.it.support.FrontDifference.NO_NEGATIVE_COUNTS;
import static dev.winnow.it.support.FrontDifference.STOP_FAILS_ONLY_ITS_STATEMENT;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stop keeps, when it is raised, and how the connection goes on. */
abstract class StopCases extends Cases {
  StopCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
  }

  /** A good hierarchy, then one with two errors. */
  private static SQLException loadUntilStopped(Connection connection) throws SQLException {
    insert(connection, "p", 1, "a");
    insert(connection, "c", 10, 1, 1);
    insert(connection, "p", 2, "b");
    return stop(
        () -> batch(connection, "c", row(20, 2, 1), row(21, 2, 0), row(22, 2, 0), row(23, 2, 1)));
  }

  @ParameterizedTest
  @CsvSource({"commit,1", "rollback,0", "close,0", "autoCommit,0"})
  void leaveLetsTheApplicationDecide(String ending, int stored) throws SQLException {
    WinnowConnection connection = open("stopOnErrors=1");
    assertThat(loadUntilStopped(connection).getMessage())
        .contains("Nothing was committed", "holds 2 rows");
    stop(() -> insert(connection, "p", 3, "c"));

    switch (ending) {
      case "commit" -> connection.commit();
      case "rollback" -> connection.rollback();
      case "close" -> connection.close();
      default -> connection.setAutoCommit(true);
    }

    // PostgreSQL's client turns auto-commit on by sending COMMIT.
    int kept =
        ending.equals("autoCommit") && differs(VENDOR_JDBC_OBJECTS) && on(Database.POSTGRESQL)
            ? 1
            : stored;
    assertThat(ids("p")).hasSize(kept);
    assertThat(ids("c")).hasSize(kept);
    assertThat(connection.report().written()).isEqualTo(2L * kept);
  }

  @Test
  void rollbackDropsTheWholeTransaction() throws SQLException {
    Connection connection = open("stopOnErrors=1&onStop=rollback");

    loadUntilStopped(connection);
    connection.commit();

    assertThat(ids("p")).isEmpty();
    assertThat(rejected())
        .containsExactly("INVALID c 21", "INVALID c 22", "ROLLED_BACK p 2", "ROLLED_BACK c 20");
  }

  @ParameterizedTest
  @ValueSource(strings = {"other writes", "savepoint"})
  void commitYieldsToWhatIsTheApplications(String hindrance) throws SQLException {
    Connection connection = open("stopOnErrors=1&onStop=commit");
    if (hindrance.equals("savepoint")) {
      connection.setSavepoint();
    } else {
      run(connection, "DELETE FROM c");
    }

    assertThat(loadUntilStopped(connection).getMessage())
        .contains("despite onStop=commit", hindrance);

    connection.rollback();
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aBatchGetsTrueCounts() throws SQLException {
    Connection connection = open("stopOnErrors=1&hierarchy=none");

    SQLException stop =
        stop(
            () ->
                batch(
                    connection,
                    "p",
                    row(1, "a"),
                    row(1, "b"),
                    row(2, "c"),
                    row(2, "d"),
                    row(3, "e")));

    assertCountsOfStoppedBatch(stop, 1, differs(NO_NEGATIVE_COUNTS) ? 0 : -3, 1, -3, -3);
    connection.commit();
    assertThat(ids("p")).containsExactly(1, 2);
  }

  @Test
  void theCountStartsAgainOnceTheStoppedTransactionEnds() throws SQLException {
    WinnowConnection connection = open("stopOnErrors=1");
    loadUntilStopped(connection);
    connection.rollback();

    batch(connection, "p", row(5, "a"), row(6, null));
    connection.commit();

    assertThat(ids("p")).containsExactly(5);
    assertThat(connection.report().stops()).isEqualTo(1);
  }

  @Test
  void maxErrorsOfZeroToleratesNothing() throws SQLException {
    Connection connection = open("maxErrors=0");

    stop(() -> insert(connection, "p", 1, null));

    assertThat(rejected()).containsExactly("INVALID p 1");
  }

  @ParameterizedTest
  @CsvSource({"connection,true", "transaction,false"})
  void theScopeSaysWhetherTheCountOutlivesACommit(String scope, boolean stops) throws SQLException {
    Connection connection = open("stopOnErrors=1&errorScope=" + scope);
    insert(connection, "p", 1, null);
    connection.commit();

    Throwable thrown = catchThrowable(() -> insert(connection, "p", 2, null));

    assertThat(thrown != null).isEqualTo(stops);
  }

  @Test
  void aNewBorrowerStartsAfresh() throws SQLException {
    notWhere(VENDOR_JDBC_OBJECTS);
    db.execute("INSERT INTO p VALUES (1, 'old')");
    WinnowConnection connection = openAutoCommit("stopOnErrors=1");
    insert(connection, "p", 1, "dup");
    connection.endRequest();
    connection.beginRequest();
    db.execute("INSERT INTO p VALUES (2, 'other')");

    batch(connection, "c", row(1, 2, 1), row(2, 2, 0));

    assertThat(ids("c")).containsExactly(1);
    assertThat(connection.report().received()).isEqualTo(2);
  }

  @Test
  void aTableThatOthersPointToStopsAtCommit() throws SQLException {
    Connection connection = open("stopOnErrors=1");
    batch(connection, "p", row(1, "a"), row(2, null), row(3, "c"), row(4, null), row(5, "e"));

    assertThat(stop(connection::commit).getMessage())
        .contains(
            differs(FAILED_COMMIT_ENDS_TRANSACTION)
                ? "rolled back, as a failed COMMIT ends it"
                : "commit() stores them");

    connection.commit();
    assertThat(ids("p")).isEqualTo(leftByStopAtCommit(1, 3));
  }

  @Test
  void turningAutoCommitOnCannotCommitPastAStop() throws SQLException {
    Connection connection = open("maxErrors=0");
    batch(connection, "p", row(1, "a"), row(2, null));

    stop(() -> connection.setAutoCommit(true));
    connection.setAutoCommit(true);
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aLaterErrorMovesTheCutEarlier() throws SQLException {
    Connection connection = open("stopOnErrors=1&onStop=commit");
    batch(connection, "p", row(1, "a"), row(2, "b"), row(3, "c"));
    batch(
        connection,
        "c",
        row(30, 3, 0),
        row(31, 3, 0),
        row(20, 2, 1),
        row(10, 1, 1),
        row(21, 2, 0),
        row(22, 2, 0),
        row(11, 1, 1));

    assertThat(stop(connection::commit).getMessage()).containsIgnoringCase("p(id=2)");

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).containsExactly(10, 11);
  }

  @Test
  void underAutoCommitTheStopHoldsForOpenStatementsAndNamesTheRemedy() throws SQLException {
    Connection connection = openAutoCommit(withBatchAsOneCall("stopOnErrors=1&onStop=commit"));
    insert(connection, "p", 1, "a");
    try (PreparedStatement children =
        connection.prepareStatement("INSERT INTO c VALUES (?, 1, ?)")) {
      addAll(children, row(1, 1), row(2, 0), row(3, 1), row(4, 0), row(5, 1));

      assertThat(stop(children::executeBatch).getMessage())
          .contains("parent that stays", "turn auto-commit off");

      bind(children, 6, 1);
      if (differs(STOP_FAILS_ONLY_ITS_STATEMENT)) {
        assertThat(children.executeUpdate()).isOne();
      } else {
        stop(children::executeUpdate);
      }
    }
    insert(connection, "c", 7, 1, 1);
    assertThat(ids("c"))
        .isEqualTo(differs(STOP_FAILS_ONLY_ITS_STATEMENT) ? List.of(1, 3, 6, 7) : List.of(1, 3, 7));
    assertThat(connection.getAutoCommit()).isTrue();
  }

  @Test
  void underAutoCommitAStoppedCallStoresNothingUnlessAskedTo() throws SQLException {
    String rows = "INSERT INTO p VALUES (1, 'a'), (2, NULL)";
    Connection leaving = openAutoCommit("maxErrors=0");
    Connection committing = openAutoCommit("maxErrors=0&onStop=commit");

    assertThat(stop(() -> run(leaving, rows)).getMessage())
        .contains("rolled back", "onStop=commit is not set");
    assertThat(ids("p")).isEmpty();

    stop(() -> run(committing, rows));
    assertThat(ids("p")).containsExactly(1);
  }

  @Test
  void aStopThatRollsBackAllWarnsOfChildrenBeforeItsCut() throws SQLException {
    Connection connection = open("maxErrors=0&onStop=rollback");
    insert(connection, "p", 1, "a");
    connection.commit();
    run(connection, "INSERT INTO c VALUES (1, 1, 1)");

    SQLException stop =
        stop(
            () -> {
              insert(connection, "p", 2, null);
              connection.commit();
            });

    assertThat(stop.getMessage()).contains("may have a parent that stays");
  }

  @Test
  void aStopThatRollsBackHoldsInATransactionBegunByText() throws SQLException {
    notOn(Database.HSQLDB);
    Connection connection = openAutoCommit("maxErrors=0&onStop=rollback&hierarchy=none");
    run(connection, "BEGIN");
    stop(() -> insert(connection, "p", 1, null));

    stop(() -> insert(connection, "p", 2, "b"));
    run(connection, "ROLLBACK");

    assertThat(ids("p")).isEmpty();
  }

  @Test
  void beginLiftsAStopUnderAutoCommit() throws SQLException {
    notOn(Database.HSQLDB);
    Connection connection = openAutoCommit("maxErrors=0&hierarchy=none");
    try (PreparedStatement parents = connection.prepareStatement("INSERT INTO p VALUES (?, ?)")) {
      bind(parents, 1, null);
      stop(parents::executeUpdate);

      run(connection, "BEGIN");
      bind(parents, 2, "b");
      parents.executeUpdate();
      run(connection, "COMMIT");
      bind(parents, 3, "c");
      parents.executeUpdate();
    }

    assertThat(ids("p")).containsExactly(2, 3);
  }

  @Test
  void theShareIsJudgedFromEnoughRowsOn() throws SQLException {
    Connection connection = open("maxErrorPercent=25&minRowsForPercent=4&onStop=commit");
    insert(connection, "p", 1, "a");
    insert(connection, "c", 10, 1, 0);
    insert(connection, "p", 2, "b");
    insert(connection, "c", 20, 2, 1);
    insert(connection, "p", 3, "c");
    insert(connection, "c", 30, 3, 0);

    assertThat(stop(() -> insert(connection, "p", 4, "d")).getMessage())
        .contains("maxErrorPercent=25");

    assertThat(ids("p")).containsExactly(1, 2);
  }

  @Test
  void lateChildrenNeedHierarchiesToEndAtCommit() throws SQLException {
    Connection connection = open("maxErrors=0&hierarchyEnd=commit&onStop=commit");
    for (int id = 1; id <= 3; id++) {
      insert(connection, "p", id, "a");
      insert(connection, "c", id * 10, id, 1);
    }
    insert(connection, "c", 21, 2, 0);
    insert(connection, "c", 11, 1, 1);

    stop(connection::commit);

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("c")).containsExactly(10, 11);
  }
}
