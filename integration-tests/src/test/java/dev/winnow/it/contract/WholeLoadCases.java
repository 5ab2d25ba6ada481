package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistake in the whole load fails it. */
abstract class WholeLoadCases extends Cases {
  WholeLoadCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 200})
  void aTransactionOfOnlyBadRowsFailsWithTheFirstOnesError(int rows) throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    batch(connection, "p", parents(1, 0, rows));

    SQLException error = failure(connection::commit);

    try (Connection direct = db.connect()) {
      assertThat(error.getSQLState())
          .isEqualTo(failure(() -> insert(direct, "p", 1, "too long")).getSQLState());
    }
    assertThat(rejects()).hasSize(rows);
  }

  @Test
  void underAutoCommitTheCallItselfFails() throws SQLException {
    Connection connection = openAsGiven("");

    failure(() -> run(connection, "INSERT INTO p VALUES (1, NULL), (2, NULL)"));

    run(connection, "INSERT INTO p VALUES (1, 'a'), (2, NULL)");
    assertThat(ids("p")).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "duplicateParentRowHandling=firstRow"})
  void mostlyBadRowsOfOneTableStoreNothing(String options) throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(options));
    batch(connection, "p", parents(1, 9, 11));
    batch(connection, "c", row(10, 1, 1), row(11, 1, 1));

    assertThat(stop(connection::commit).getMessage())
        .contains("11 of its 20 rows are bad", "stopOnErrors=0")
        .containsIgnoringCase(" in name");

    assertThat(ids("p")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'', 10, 10", "'', 1, 18", "stopOnErrors=0, 0, 30", "stopOnErrors=40, 1, 30"})
  void fewerBadRowsOrANamedLimitCommit(String options, int good, int bad) throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(options));
    batch(connection, "p", parents(1, good, bad));
    connection.commit();

    assertThat(ids("p")).hasSize(good);
    assertThat(rejects()).hasSize(bad);
  }

  @Test
  void aFeedMayOverlapTheLastOne() throws SQLException {
    for (int good : new int[] {30, 30, 31}) {
      batch(openAsGiven(withBatchAsOneCall("")), "p", parents(1, good, 1));
    }

    assertThat(ids("p")).hasSize(31);
  }

  @Test
  void ignoredOrphansAreNotBad() throws SQLException {
    Connection connection = openUndeclared("orphanRowHandling=ignore");
    batch(connection, "c", row(10, 1, 1), row(11, 1, 1));
    connection.commit();

    assertThat(rejects()).hasSize(2);
  }

  @Test
  void rowsThatTheApplicationRolledBackAreNotJudged() throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    Savepoint before = connection.setSavepoint();
    batch(connection, "p", parents(1, 0, 30));
    connection.rollback(before);
    batch(connection, "p", parents(1, 2, 0));
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2);
  }

  @Test
  void badRowsInARowStopTheProcessUntilAGoodOneComes() throws SQLException {
    for (int call = 0; call < 2; call++) {
      sendOnANewConnection(parents(1, 0, 10));
    }
    for (int call = 0; call < 2; call++) {
      assertThat(stop(() -> sendOnANewConnection(parents(1, 0, 10))).getMessage())
          .contains("were all bad");
    }

    sendOnANewConnection(parents(1, 1, 9));
    sendOnANewConnection(parents(2, 0, 10));

    assertThat(ids("p")).containsExactly(1);
  }

  @Test
  void rowsThatAStopLeftUntriedEndNoStreak() throws SQLException {
    String options = withBatchAsOneCall("stopOnErrors=15");
    Connection connection = openAutoCommit(options);
    batch(connection, "p", parents(1, 0, 10));
    stop(() -> batch(connection, "p", parents(1, 0, 10)));

    assertThat(stop(() -> batch(openAutoCommit(options), "p", parents(1, 0, 10))).getMessage())
        .contains("were all bad");
    batch(openAutoCommit(options), "p", parents(1, 1, 9));
    assertThat(ids("p")).containsExactly(1);
  }

  @Test
  void rolledBackRowsNeitherFailNorSaveALoad() throws SQLException {
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    batch(connection, "p", parents(1, 2, 1));
    Savepoint beforeBad = connection.setSavepoint();
    batch(connection, "p", parents(10, 0, 30));
    connection.rollback(beforeBad);
    connection.commit();

    Savepoint beforeGood = connection.setSavepoint();
    batch(connection, "p", parents(100, 50, 0));
    connection.rollback(beforeGood);
    batch(connection, "p", parents(200, 1, 30));

    assertThat(stop(connection::commit).getMessage()).contains("30 of its 31 rows are bad");
    assertThat(ids("p")).containsExactly(1, 2);
  }

  @Test
  void badRowsInARowStopAPercentageOnlyBeyondIt() throws SQLException {
    String options = withBatchAsOneCall("maxErrorPercent=10&minRowsForPercent=20&hierarchy=none");
    Connection connection = open(options);
    batch(connection, "p", parents(1, 400, 0));
    for (int call = 0; call < 3; call++) {
      batch(connection, "p", parents(1000, 0, 10));
    }
    connection.commit();

    assertThat(ids("p")).hasSize(400);
    assertThat(stop(() -> batch(open(options), "p", parents(1000, 0, 10))).getMessage())
        .contains("were all bad");
  }

  @Test
  void aLoneRowCountsOnlyIfItIsStored() throws SQLException {
    notOn(Database.POSTGRESQL);
    Connection connection = openUndeclared(withBatchAsOneCall(""));
    batch(connection, "p", parents(1, 0, 2));
    failure(() -> insert(connection, "p", 3, null));
    failure(connection::commit);

    batch(connection, "p", parents(1, 0, 2));
    insert(connection, "p", 3, "c");
    connection.commit();

    assertThat(ids("p")).containsExactly(3);
  }

  private void sendOnANewConnection(Object[][] rows) throws SQLException {
    try (Connection connection = open(withBatchAsOneCall("stopOnErrors=25"))) {
      batch(connection, "p", rows);
      connection.commit();
    }
  }

  /** So many good rows, and then so many bad ones. */
  private static Object[][] parents(int firstId, int good, int bad) {
    return IntStream.range(0, good + bad)
        .mapToObj(i -> row(firstId + i, i < good ? "a" : "too long"))
        .toArray(Object[][]::new);
  }
}
