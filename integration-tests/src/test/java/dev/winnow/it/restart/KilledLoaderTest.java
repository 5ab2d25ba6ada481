package dev.winnow.it.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills a loading process at random points. {@code -Dwinnow.kills} sets at how many, up to 50. */
class KilledLoaderTest {
  private static final int KILLS = Integer.getInteger("winnow.kills", 4);
  private static final String OPTIONS =
      "checkpoint=nightly&run=nightly&rejectTable=rejects&stopOnErrors=100000";
  private static final String LINES =
      "SELECT c.code, l.qty FROM claims c LEFT JOIN claim_lines l ON l.claim_id = c.id ORDER BY c.code, l.qty";
  private static final String REJECTS =
      "SELECT row_position, kind, table_name, error_codes, error_fields FROM rejects ORDER BY row_position";
  private static final String ERRORS = "SELECT SUM(error_count) FROM winnow_run_counts";

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL"})
  void restartedEachTimeItEndsAsAnUninterruptedRunDoes(Database kind) throws Exception {
    try (TestDatabase calm = claims(kind);
        TestDatabase killed = claims(kind)) {
      Jvm.outputOf(start(calm));
      Random random = new Random(Long.getLong("winnow.seed", 0));
      int[] chunks =
          random.ints(1, ClaimsLoader.CHUNKS - 20).distinct().limit(KILLS).sorted().toArray();
      Set<List<String>> progress = new HashSet<>();
      for (int chunk : chunks) {
        killIn(killed, chunk, random.nextInt(20_000_000));
        progress.add(killed.rows("SELECT COUNT(*) FROM claims"));
      }
      assertThat(progress)
          .as("the kills fell within the load")
          .hasSizeGreaterThan(KILLS / 2)
          .doesNotContain(calm.rows("SELECT COUNT(*) FROM claims"));

      Jvm.outputOf(start(killed));

      assertThat(killed.rows(LINES)).hasSizeGreaterThan(2_000).isEqualTo(calm.rows(LINES));
      assertThat(killed.rows(REJECTS)).hasSizeGreaterThan(400).isEqualTo(calm.rows(REJECTS));
      assertThat(records(killed)).isEqualTo(records(calm));
      assertThat(killed.rows(ERRORS)).containsExactly("" + calm.rows(REJECTS).size());
    }
  }

  /** The rejects' values, less the generated keys, which a rolled-back try uses up. */
  private static List<String> records(TestDatabase db) {
    return db.rows("SELECT row_values FROM rejects ORDER BY row_position").stream()
        .map(values -> values.replaceAll("\"claim_id\":\\d+", "stored"))
        .toList();
  }

  private static void killIn(TestDatabase db, int chunk, int nanosLater) throws Exception {
    Process loader = start(db);
    try (BufferedReader out = loader.inputReader()) {
      List<String> said = new ArrayList<>();
      for (String line = out.readLine(); !("chunk " + chunk).equals(line); line = out.readLine()) {
        assertThat(line).as("the loader ended early: %s", said).isNotNull();
        said.add(line);
      }
      LockSupport.parkNanos(nanosLater);
    } finally {
      loader.destroyForcibly().waitFor();
    }
  }

  private static Process start(TestDatabase db) throws IOException {
    return Jvm.start(ClaimsLoader.class, db.winnowUrl(OPTIONS));
  }

  private static TestDatabase claims(Database kind) {
    TestDatabase db = kind.create();
    db.execute(
        "CREATE TABLE claims (id " + Cases.autoId(kind) + ", code VARCHAR(9) UNIQUE)",
        "CREATE TABLE claim_lines (claim_id INT, qty INT CHECK (qty > 0), FOREIGN KEY (claim_id) REFERENCES claims (id))");
    return db;
  }
}
