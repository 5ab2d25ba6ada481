package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replays that run at once, or are killed, still load each row once. */
class RivalReplaysTest {
  private static final int ROWS = 1_500;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"H2", "SQLITE", "POSTGRESQL", "MYSQL", "MARIADB"})
  void twoAtOnce(Database kind) throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (TestDatabase db = kind.create()) {
      List<String> command = mendedRejects(db);

      List<Run> runs = new ArrayList<>();
      for (Future<Run> run :
          threads.invokeAll(Collections.<Callable<Run>>nCopies(2, () -> Run.of(command)))) {
        runs.add(run.get());
      }

      assertThat(runs).filteredOn(run -> run.out().contains(ROWS + "  loaded\n")).hasSize(1);
      assertThat(runs)
          .allSatisfy(
              run ->
                  assertThat(run.out() + run.err())
                      .containsAnyOf("Nothing is left", "If another replay is running"));
      assertLoadedOnce(db);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void oneThatIsKilledBetweenItsRowsAndItsMarks() throws Exception {
    try (TestDatabase db = Database.POSTGRESQL.create();
        Connection blocker = db.connect()) {
      List<String> command = mendedRejects(db);
      List<String> none = new ArrayList<>(command);
      none.addAll(List.of("--table", "none"));
      Run.of(none).done();
      // An uncommitted mark for the last record makes the replay wait there.
      blocker.setAutoCommit(false);
      String last = Cases.read(folder.resolve("rejects.jsonl")).get(ROWS - 1).get("id").asText();
      Cases.insert(blocker, "winnow_replays (format_version, id)", 1, last);

      Process replay = Jvm.start(Winnow.class, command.toArray(String[]::new));
      try {
        while (db.rows(
                "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE 'INSERT INTO winnow_replays%'")
            .isEmpty()) {
          assertThat(replay.waitFor(50, TimeUnit.MILLISECONDS)).as("it has ended").isFalse();
        }
      } finally {
        replay.destroyForcibly().waitFor();
      }
      blocker.rollback();

      assertThat(db.rows("SELECT COUNT(*) FROM t")).containsExactly("0");
      Run.of(command).done();
      Run.of(command).done();
      assertLoadedOnce(db);
    }
  }

  /** Makes rejects of a keyless table whose parent then arrives, and gives the command for them. */
  private List<String> mendedRejects(TestDatabase db) throws SQLException {
    Path file = folder.resolve("rejects.jsonl");
    db.execute(
        "CREATE TABLE gate (id INT PRIMARY KEY)",
        "CREATE TABLE t (n INT, gate INT, FOREIGN KEY (gate) REFERENCES gate (id))");
    try (Connection load = db.winnow("stopOnErrors=0&rejectFile=" + file)) {
      Cases.batch(
          load,
          "t",
          IntStream.range(0, ROWS).mapToObj(n -> Cases.row(n, 1)).toArray(Object[][]::new));
    }
    db.execute("INSERT INTO gate VALUES (1)");
    return List.of("rejects", "replay", file.toString(), "--url", db.url());
  }

  private static void assertLoadedOnce(TestDatabase db) {
    assertThat(db.rows("SELECT COUNT(*), COUNT(DISTINCT n) FROM t"))
        .containsExactly(ROWS + "|" + ROWS);
  }
}
