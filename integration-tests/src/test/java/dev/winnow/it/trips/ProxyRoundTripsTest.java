package dev.winnow.it.trips;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;

/** Counts the round trips between the proxy and the server, beside those of a direct client. */
class ProxyRoundTripsTest {
  private static final int CALLS = 9;

  private interface Call {
    void send(Connection connection, int number) throws SQLException, IOException;
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, 0", "MARIADB, 0", "POSTGRESQL, 0"})
  void aLoneRowUnderAutoCommit(Database kind, int extra) throws IOException, SQLException {
    assertExtra(
        kind,
        extra,
        (connection, number) -> {
          connection.setAutoCommit(true);
          Cases.insert(connection, "c", number, 1, 1);
        });
  }

  /** Only on PostgreSQL can the hierarchy's savepoint go with its root. */
  @ParameterizedTest
  @CsvSource({"MYSQL, 1", "MARIADB, 1", "POSTGRESQL, 0"})
  void aParentAndItsChildrenInOneTransaction(Database kind, int extra)
      throws IOException, SQLException {
    assertExtra(
        kind,
        extra,
        (connection, number) -> {
          Cases.insert(connection, "p", 10 + number);
          Cases.insert(connection, "c", 2 * number, 10 + number, 1);
          Cases.insert(connection, "c", 2 * number + 1, 10 + number, 1);
          connection.commit();
        });
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, 0", "MARIADB, 0", "POSTGRESQL, 0"})
  void aTransactionThatReadsFirst(Database kind, int extra) throws IOException, SQLException {
    assertExtra(
        kind,
        extra,
        (connection, number) -> {
          Cases.insert(
              connection, "c", number, Cases.numbers(connection, "SELECT id FROM p").get(0), 1);
          connection.commit();
        });
  }

  /** One of MySQL's is its client's own, which asks whether the session is read-only. */
  @ParameterizedTest
  @CsvSource({"MYSQL, 3", "MARIADB, 2", "POSTGRESQL, 1"})
  void aDirtyBatch(Database kind, int most) throws IOException, SQLException {
    Call batch =
        (connection, number) -> {
          if (kind == Database.POSTGRESQL) {
            Cases.batch(connection, "c", dirtyRows(number).toArray(Object[][]::new));
          } else {
            Cases.run(
                connection,
                dirtyRows(number)
                    .map(row -> "(%s, %s, %s)".formatted(row))
                    .collect(Collectors.joining(", ", "INSERT INTO c VALUES ", "")));
          }
        };
    assertThat(trips(kind, true, batch)).isBetween(1, most);
  }

  /**
   * The columns are read, the COPY is tried without data, the keys are screened, and the rest goes.
   */
  @Test
  void aDirtyCopy() throws IOException, SQLException {
    Call copy =
        (connection, number) -> {
          String text =
              dirtyRows(number)
                  .map(row -> row[0] + "\t" + row[1] + "\t" + row[2] + "\n")
                  .collect(Collectors.joining());
          long stored =
              connection
                  .unwrap(PGConnection.class)
                  .getCopyAPI()
                  .copyIn("COPY c FROM STDIN", new StringReader(text));
          assertThat(stored).isEqualTo(194);
        };
    assertThat(trips(Database.POSTGRESQL, true, copy)).isBetween(1, 5);
  }

  /** Two duplicates, two orphans and two that fail the CHECK, among 200. */
  private static Stream<Object[]> dirtyRows(int number) {
    return IntStream.range(200 * number, 200 * number + 200)
        .mapToObj(
            id ->
                Cases.row(
                    id % 100 == 20 ? id - 1 : id, id % 100 == 40 ? 9 : 1, id % 100 == 60 ? 0 : 1));
  }

  private static void assertExtra(Database kind, int extra, Call call)
      throws IOException, SQLException {
    assertThat(trips(kind, true, call)).isBetween(1, trips(kind, false, call) + extra);
  }

  /** The median over the calls, of which the first read the catalog and prepare. */
  private static int trips(Database kind, boolean proxied, Call call)
      throws IOException, SQLException {
    try (TestDatabase db = tables(kind);
        Relay relay =
            new Relay(proxied ? ProxiedDatabase.target(db) : db.url())
                .delaying(Duration.ofMillis(3));
        ProxiedDatabase proxy =
            proxied
                ? ProxiedDatabase.before(db, "stopOnErrors=100000&target=" + relay.url())
                : null;
        Connection connection =
            DriverManager.getConnection(proxy == null ? relay.url() : proxy.url(""))) {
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

  private static TestDatabase tables(Database kind) {
    TestDatabase db = kind.create();
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))",
        "INSERT INTO p VALUES (1)");
    return db;
  }
}
