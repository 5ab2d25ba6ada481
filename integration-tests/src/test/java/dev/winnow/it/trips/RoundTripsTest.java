package dev.winnow.it.trips;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Relay;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Counts what a load costs on the wire, which a timed test could not do reliably. */
class RoundTripsTest {
  @TempDir Path folder;

  /** The client's own batching is on, so that any growth with the batch's size is Winnow's. */
  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB", "POSTGRESQL"})
  void aCleanBatchCostsAFixedNumberOfExtraRoundTrips(Database kind) throws Exception {
    try (TestDatabase db = kind.create()) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY)",
          "CREATE TABLE c (id INT PRIMARY KEY, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
      String tuned = kind == Database.MARIADB ? "" : Setup.otherBatchMode(kind);
      String options =
          "stopOnErrors=5&rejectFile="
              + folder.resolve("rejects.jsonl")
              + (tuned.isEmpty() ? "" : "&" + tuned);

      for (int size : new int[] {10, 100, 1_000}) {
        assertThat(trips(db.winnowUrl(options), size) - trips(db.url(tuned), size))
            .as("for %d rows", size)
            .isLessThanOrEqualTo(2);
      }
    }
  }

  private static int trips(String url, int size) throws IOException, SQLException {
    try (Relay relay = new Relay(url);
        Connection connection = DriverManager.getConnection(relay.url())) {
      connection.setAutoCommit(false);
      Cases.insert(connection, "p", 1);
      int fewest = Integer.MAX_VALUE;
      // The first batch reads the catalog, and a pipeline's answers do not always come together.
      for (int first = 0; first < 5 * size; first += size) {
        Cases.batch(
            connection,
            "c",
            IntStream.range(first, first + size)
                .mapToObj(id -> Cases.row(id, 1))
                .toArray(Object[][]::new));
        fewest = Math.min(fewest, relay.takeRoundTrips());
      }
      connection.rollback();
      return fewest;
    }
  }
}
