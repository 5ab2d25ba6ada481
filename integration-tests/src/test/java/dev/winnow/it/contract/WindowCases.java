package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.FrontDifference;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sliding {@code errorScope} outlasts connections and retries, and its stop ends by itself. */
abstract class WindowCases extends RestartCases {
  WindowCases(Setup setup) {
    super(setup);
  }

  private String scope(String time, boolean run) {
    if (run) {
      notOn(Database.SQLITE, Database.HSQLDB);
    }
    return "errorScope=" + time + (run ? "&run=job" : "");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCountOutlastsConnectionsAndRollbacksAndTheStopOutlastsARetry(boolean run)
      throws SQLException {
    String options = "stopOnErrors=3&" + scope("10m", run);
    try (Connection connection = open(options)) {
      byClaim(connection, claim(1, 0, 1));
      connection.commit();
      byClaim(connection, claim(2, 0, 0, 2));
      connection.rollback();
      SQLException stop = stop(() -> byClaim(connection, claim(2, 0, 2)));
      assertThat(stop.getMessage()).contains("errorScope=10m", "have 4 errors");
      connection.rollback();
      stop(() -> byClaim(connection, claim(3, 3)));
    }

    stop(() -> load(options, claim(4, 4)));
    try (Connection lone = openAutoCommit(options)) {
      stop(() -> insert(lone, "claims", 5));
      stop(() -> insert(lone, "claims", 6));
    }

    assertThat(ids("claims")).containsExactly(1);
    assertThat(storedLines()).containsExactly("1|1");
  }

  @Test
  @Timeout(60)
  void aStatementThatStaysOpenGetsPastARunOfBadRows() throws Exception {
    create("readings (id INT CHECK (id > 0))");
    int stops = 0;
    try (PreparedStatement insert =
        openAutoCommit("stopOnErrors=20&errorScope=1s")
            .prepareStatement(insertInto("readings", 1))) {
      for (int id = -24; id <= 2; ) {
        bind(insert, id);
        if (catchThrowable(insert::executeUpdate) == null) {
          id++;
        } else {
          stops++;
          Thread.sleep(100);
        }
      }
    }

    assertThat(ids("readings")).as("after %d stops", stops).containsExactly(1, 2);
  }

  @Test
  void aRunForgetsSkippedKeysOnceTheyHaveExpired() throws SQLException {
    String options = "stopOnErrors=9&" + scope("1s", true);
    create(
        "orders (id INT PRIMARY KEY, qty INT)",
        "items (oid INT, FOREIGN KEY (oid) REFERENCES orders (id))");
    db.execute("INSERT INTO orders VALUES (1, 1), (2, 1), (3, 1)");
    batch(openAutoCommit(options), "orders", row(1, 2), row(7, 1));
    batch(openAutoCommit(options), "orders", row(2, 2), row(8, 1));
    try (Connection direct = db.connect();
        PreparedStatement age =
            direct.prepareStatement("UPDATE winnow_run_keys SET entries = ? WHERE part = 1")) {
      age.setBytes(1, new byte[] {0, 0, 0, 0, 0, 0, 0, 1, -1});
      age.executeUpdate();
    }

    batch(openAutoCommit(options), "orders", row(3, 2), row(9, 1));
    batch(openAutoCommit(options), "items", row(2), row(3), row(9));

    assertThat(db.rows("SELECT part FROM winnow_run_keys ORDER BY part")).containsExactly("2", "3");
    assertThat(db.rows("SELECT oid FROM items")).containsExactly("9");
  }

  @Test
  void anotherUrlHasACountOfItsOwn() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    notWhere(FrontDifference.OPTIONS_ARE_NO_PART_OF_THE_URL);
    stop(() -> load("stopOnErrors=1&errorScope=10m&ApplicationName=a", claim(1, 0, 0)));

    load("stopOnErrors=1&errorScope=10m&ApplicationName=b", claim(2, 0, 2));

    assertThat(storedLines()).containsExactly("2|2");
  }

  @Test
  void otherOptionsMakeAnotherUrlButGiveAWireClientNoNewCount() throws SQLException {
    stop(() -> load("stopOnErrors=1&errorScope=10m&job=a", claim(1, 0, 0)));

    ThrowingCallable other = () -> load("stopOnErrors=1&errorScope=10m&job=b", claim(2, 0, 2));

    if (differs(FrontDifference.OPTIONS_ARE_NO_PART_OF_THE_URL)) {
      stop(other);
    } else {
      assertThat(catchThrowable(other)).isNull();
    }
  }

  @Test
  void aStopAbandonsNoRecordThatWasCommitted() throws SQLException {
    Connection connection = open("stopOnErrors=2&errorScope=10m&onStop=commit");
    byClaim(connection, claim(1, 0, 1));
    connection.commit();

    stop(() -> byClaim(connection, claim(2, 0, 2), claim(3, 0)));

    assertThat(rejects().subList(0, 2))
        .extracting(reject -> reject.get("commit_status").asText())
        .containsOnly("committed");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theShareIsOfAllRowsInTheWindow(boolean run) throws SQLException {
    String options = "maxErrorPercent=25&minRowsForPercent=2&" + scope("1h", run);
    try (Connection clean = openAutoCommit(options)) {
      batch(
          clean,
          "claims",
          IntStream.range(11, 19).mapToObj(id -> row(id)).toArray(Object[][]::new));
    }
    load(options, claim(2, 0, 0));

    stop(() -> load(options, claim(3, 0, 0)));

    assertThat(ids("claims")).contains(2).doesNotContain(3);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  @Timeout(60)
  void theLoadGoesOnOnceTheErrorsHaveAgedOut(boolean run) throws Exception {
    try (Connection connection = open("stopOnErrors=1&" + scope("1s", run))) {
      stop(() -> byClaim(connection, claim(1, 0, 0, 0, 0, 0, 0)));
      connection.rollback();

      // The tries of an engine do not keep the stop alive.
      Throwable refusal;
      while ((refusal = catchThrowable(() -> byClaim(connection, claim(2, 0, 2)))) != null) {
        assertThat(refusal.getMessage()).contains("errorScope=1s");
        connection.rollback();
        Thread.sleep(100);
      }
      connection.commit();
    }

    assertThat(storedLines()).containsExactly("2|2");
  }
}
