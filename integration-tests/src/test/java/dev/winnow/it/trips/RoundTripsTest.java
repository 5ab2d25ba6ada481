package dev.winnow.it.trips;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Counts what a load costs on the wire with an untuned URL, which a timed test could not do
 * reliably.
 */
class RoundTripsTest {
  // PostgreSQL's client sends a statement in another way from its sixth run on.
  private static final int CALLS = 15;

  private interface Call {
    void send(Connection connection, int number) throws SQLException;
  }

  @TempDir Path folder;

  /** MariaDB's bulk command needs a savepoint, as it may fail halfway. */
  @ParameterizedTest
  @CsvSource({"MYSQL, 1", "MARIADB, 2", "POSTGRESQL, 1"})
  void aCleanBatchCostsAFixedNumber(Database kind, int most) throws IOException, SQLException {
    for (int size : new int[] {10, 100, 1_000}) {
      assertThat(
              trips(kind, true, (connection, number) -> lines(connection, number * size, size, 0)))
          .as("for %d rows", size)
          .isLessThanOrEqualTo(most);
    }
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, 2", "MARIADB, 3", "POSTGRESQL, 1"})
  void aDirtyBatchCostsAFixedNumberHoweverManyRowsAreBad(Database kind, int most)
      throws IOException, SQLException {
    for (int badEvery : new int[] {100, 10}) {
      assertThat(
              trips(
                  kind,
                  true,
                  (connection, number) -> lines(connection, number * 1_000, 1_000, badEvery)))
          .as("with one row in %d bad", badEvery)
          .isLessThanOrEqualTo(most);
    }
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, 4", "MARIADB, 5", "POSTGRESQL, 2"})
  void aDirtyBatchAndItsCommit(Database kind, int most) throws IOException, SQLException {
    Call committed =
        (connection, number) -> {
          lines(connection, number * 1_000, 1_000, 100);
          connection.commit();
        };
    assertThat(trips(kind, true, committed)).isLessThanOrEqualTo(most);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aGoodRowUnderAutoCommitCostsOne(Database kind) throws IOException, SQLException {
    Call parentAndChild =
        (connection, number) -> {
          if (number == 0) {
            connection.setAutoCommit(true);
            Cases.insert(connection, "c", -1, 999, 1, "a");
          }
          Cases.insert(connection, "p", 10 + number);
          Cases.insert(connection, "c", number, 10 + number, 1, "a");
        };
    assertThat(trips(kind, true, parentAndChild)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void screeningStopsWhenTheDataTurnsClean(Database kind) throws IOException, SQLException {
    int afterDirt =
        trips(
            kind,
            true,
            (connection, number) -> {
              for (int i = 0; number == 0 && i < 11; i++) {
                lines(connection, 100_000 + i * 1_000, 1_000, i < 2 ? 100 : 0);
              }
              lines(connection, number * 1_000, 1_000, 0);
            });

    assertThat(afterDirt).isEqualTo(kind == Database.MARIADB ? 2 : 1);
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, 3", "MARIADB, 3", "POSTGRESQL, 2"})
  void aClaimAndItsLinesCostAtMostOneSavepoint(Database kind, int expected)
      throws IOException, SQLException {
    Call claim =
        (connection, number) -> {
          Cases.insert(connection, "p", 10 + number);
          Cases.batch(
              connection,
              "c",
              IntStream.range(10 * number, 10 * number + 10)
                  .mapToObj(id -> Cases.row(id, 10 + number, 1, "a"))
                  .toArray(Object[][]::new));
        };

    assertThat(trips(kind, true, claim)).isEqualTo(expected);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aBatchThatIsStoredAlreadyCostsAQueryForEach500Rows(Database kind)
      throws IOException, SQLException {
    Call again =
        (connection, number) -> {
          if (number == 0) {
            connection
                .unwrap(WinnowConnection.class)
                .scope(Map.of("identicalRows", "ignore", "maxErrors", "0"));
          }
          lines(connection, 0, 1_000, 0);
        };
    assertThat(trips(kind, true, again)).isEqualTo(2);
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void readsAndUpdatesCostNothingExtra(Database kind) throws IOException, SQLException {
    Call both =
        (connection, number) -> Cases.run(connection, "SELECT id FROM p", "UPDATE c SET qty = 2");

    assertThat(trips(kind, true, both)).isEqualTo(trips(kind, false, both));
  }

  /** Each savepoint that has written holds a lock on its transaction id until it is released. */
  @Test
  void postgresqlKeepsFewSubtransactionsOpen() throws SQLException {
    try (TestDatabase db = tables(Database.POSTGRESQL);
        Connection connection = db.winnow(options())) {
      connection.setAutoCommit(false);
      for (int claim = 10; claim < 210; claim++) {
        Cases.insert(connection, "p", claim);
        Cases.batch(
            connection,
            "c",
            Cases.row(2 * claim, claim, 1, "a"),
            Cases.row(2 * claim + 1, claim, claim % 9, "a"));
      }

      assertThat(
              Cases.numbers(
                      connection,
                      "SELECT COUNT(*) FROM pg_locks WHERE locktype = 'transactionid' AND pid = pg_backend_pid()")
                  .get(0))
          .isBetween(1L, 3L);
    }
  }

  /**
   * Sends a batch in which the bad rows are a duplicate, an orphan, a NULL, too long and against
   * the CHECK in turn.
   */
  private static void lines(Connection connection, int first, int count, int badEvery)
      throws SQLException {
    Object[][] rows = new Object[count][];
    for (int i = 0; i < count; i++) {
      rows[i] = Cases.row(first + i, 1, 1, "a");
      int fault = badEvery > 0 && i % badEvery == 1 ? i / badEvery % 5 : -1;
      if (fault >= 0) {
        rows[i][Math.min(fault, 3)] = Cases.row(first, 999, -i, null, "too long")[fault];
      }
    }
    Cases.batch(connection, "c", rows);
  }

  /**
   * The median over the calls: the first reads the catalog, and a pipeline's answers do not always
   * come together.
   */
  private int trips(Database kind, boolean winnow, Call call) throws IOException, SQLException {
    try (TestDatabase db = tables(kind);
        Relay relay =
            new Relay(winnow ? db.winnowUrl(options()) : db.url()).delaying(Duration.ofMillis(3));
        Connection connection = DriverManager.getConnection(relay.url())) {
      connection.setAutoCommit(false);
      int[] trips = new int[CALLS];
      for (int number = 0; number < CALLS; number++) {
        call.send(connection, number);
        trips[number] = relay.takeRoundTrips();
      }
      Arrays.sort(trips);
      return trips[CALLS / 2];
    }
  }

  private String options() {
    return "stopOnErrors=100000&rejectFile=" + folder.resolve("rejects.jsonl");
  }

  private static TestDatabase tables(Database kind) {
    TestDatabase db = kind.create();
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), note VARCHAR(3) NOT NULL, FOREIGN KEY (pid) REFERENCES p (id))",
        "INSERT INTO p VALUES (1)");
    return db;
  }
}
