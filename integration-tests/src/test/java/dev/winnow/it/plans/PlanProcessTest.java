package dev.winnow.it.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.cli.Winnow;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plans in processes of their own. {@code -Dwinnow.kills} sets how often one is killed. */
class PlanProcessTest {
  private static final int KILLS = Integer.getInteger("winnow.kills", 3);
  private static final int TASKS_PER_KILL = 6;
  private static final int ROWS = 300;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL", "SQLITE"})
  void killedAtAnyPointItRepeatsNoSqlAndNoRow(Database kind) throws Exception {
    try (TestDatabase db = kind.create()) {
      db.execute("CREATE TABLE trace (side VARCHAR(9), n INT)", "CREATE TABLE readings (n INT)");
      int rounds = (KILLS + 2) * TASKS_PER_KILL / 4;
      Files.write(
          folder.resolve("in.csv"),
          Stream.concat(Stream.of("n"), IntStream.range(0, ROWS).mapToObj(n -> "" + n)).toList());
      StringBuilder steps =
          new StringBuilder("serial:\n- name: both\n  restart: failedChildren\n  parallel:\n");
      for (String side : List.of("left", "right")) {
        steps.append(
            "  - name: "
                + side
                + "\n    restart: failedTask\n    scenario:\n    - name: all\n      tasks:\n");
        for (int n = 0; n < rounds; n++) {
          steps.append(
              "      - sql: INSERT INTO trace VALUES ('%s', %d)\n      - load: {readings: in.csv}\n"
                  .formatted(side, n));
        }
      }
      plan(db, steps.toString());
      Random random = new Random(Long.getLong("winnow.seed", 0));
      for (int kill = 0; kill < KILLS; kill++) {
        Process runner = start(kill == 0 ? "run" : "restart");
        try (BufferedReader out = runner.inputReader()) {
          for (int tasks = 1 + random.nextInt(3); tasks > 0; tasks--) {
            awaitTask(out);
          }
          LockSupport.parkNanos(random.nextInt(30_000_000));
          assertThat(runner.destroyForcibly().waitFor()).isNotZero();
        }
      }

      Jvm.outputOf(start("restart"));

      assertThat(db.rows("SELECT side, n FROM trace")).hasSize(2 * rounds).doesNotHaveDuplicates();
      assertThat(db.rows("SELECT COUNT(*) FROM readings GROUP BY n"))
          .hasSize(ROWS)
          .containsOnly("" + 2 * rounds);
      assertThat(db.rows("SELECT name FROM winnow_checkpoints")).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void whileItRunsItIsShownAndNotRestartedAndASignalStopsIt(Database kind) throws Exception {
    try (TestDatabase db = kind.create()) {
      db.execute("CREATE TABLE trace (n INT)");
      String sleep = kind == Database.POSTGRESQL ? "pg_sleep" : "SLEEP";
      plan(
          db,
          "serial:\n- {name: s, scenario: [{name: one, tasks: [{sql: SELECT 1}, {name: nap, sql: 'INSERT INTO trace VALUES (1); SELECT "
              + sleep
              + "(600)'}]}]}");
      Process runner = start("run");
      try {
        awaitTask(runner.inputReader());
        Process second = start("restart");

        Process status = start("status");
        assertThat(status.inputReader().lines()).anyMatch(line -> line.matches(".*nap +running.*"));
        assertThat(status.waitFor()).isEqualTo(4);
        assertThat(second.inputReader().lines()).anyMatch(line -> line.contains("still running"));
        assertThat(second.waitFor()).isEqualTo(1);
        runner.toHandle().destroy();
        runner.waitFor();
      } finally {
        runner.destroyForcibly();
      }

      assertThat(db.rows("SELECT state FROM winnow_plan_steps ORDER BY ordinal"))
          .containsExactly("STOPPED", "STOPPED", "STOPPED", "DONE", "STOPPED");
      assertThat(db.rows("SELECT n FROM trace")).isEmpty();
    }
  }

  @Test
  void parallelScenariosOverlapAndKeepToThePool() throws Exception {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(
          "CREATE SEQUENCE arrivals",
          "CREATE SEQUENCE departures",
          "CREATE TABLE trace (present BIGINT)");
      // Each waits for its partner to arrive, so the plan ends only if two run at once.
      String meet =
          "DO $$ DECLARE own BIGINT := nextval('arrivals'); BEGIN INSERT INTO trace SELECT own - (SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM departures); WHILE (SELECT last_value FROM arrivals) < own + own % 2 LOOP PERFORM pg_sleep(0.01); END LOOP; PERFORM nextval('departures'); END $$";
      String pair =
          "{name: pair, parallel: [%1$s, %1$s]}"
              .formatted("{name: s, scenario: [{name: one, tasks: [{sql: \"" + meet + "\"}]}]}");
      plan(
          db,
          "connections: 2\ntimeout: 2m\nserial:\n- {name: all, parallel: [%1$s, %1$s]}\n- {name: v, scenario: [{name: one, tasks: [{sql: VACUUM trace, transaction: false}]}]}"
              .formatted(pair));

      Jvm.outputOf(start("run"));

      assertThat(db.rows("SELECT COUNT(*), MAX(present) FROM trace")).containsExactly("4|2");
    }
  }

  @Test
  void aScenarioDoesNotGoOnWithoutItsSettings() throws Exception {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute("CREATE TABLE kept (n INT)", "INSERT INTO kept VALUES (1)");
      plan(
          db,
          "serial:\n- {name: s, scenario: [{name: one, onError: {tasks: [{sql: DELETE FROM kept}]}, tasks: [{sql: CREATE TEMP TABLE kept (n INT)}, {sql: SELECT pg_terminate_backend(pg_backend_pid())}]}]}");

      assertThat(start("run").inputReader().lines())
          .anyMatch(line -> line.contains("connection is lost"));

      assertThat(db.rows("SELECT n FROM kept")).containsExactly("1");
    }
  }

  @Test
  void aTimeoutEndsALoadThatWaitsForALockAndASleepThatHidesItsCancel() throws Exception {
    try (TestDatabase db = Database.MYSQL.create();
        Connection blocker = db.connect()) {
      db.execute("CREATE TABLE readings (n INT PRIMARY KEY)");
      blocker.setAutoCommit(false);
      Cases.insert(blocker, "readings", 1);
      Files.writeString(folder.resolve("in.csv"), "n\n1\n");
      plan(
          db,
          "serial:\n- {name: s, scenario: [{name: one, maxFailedChildren: 2, tasks: [{sql: SELECT SLEEP(600), transaction: false, timeout: 500ms}, {load: {readings: in.csv}, timeout: 2s}, {name: after, sql: SELECT 1}]}]}");

      Jvm.outputOf(start("run"));

      assertThat(
              db.rows(
                  "SELECT state, LEFT(message, 14) FROM winnow_plan_steps WHERE digest LIKE 't%' ORDER BY ordinal"))
          .containsExactly("FAILED|It took longer", "FAILED|It took longer", "DONE|null");
    }
  }

  @Test
  void theExampleFailsIsMendedAndRestarts() throws Exception {
    try (Stream<Path> files = Files.list(Path.of("../examples/plan"))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    Files.move(folder.resolve("nightly.yaml"), folder.resolve("plan.yaml"));
    Process failing = start("run");
    assertThat(failing.inputReader().lines()).anyMatch(line -> line.contains("CLAIMS(ID=...): "));
    assertThat(failing.waitFor()).isEqualTo(3);

    Path lines = folder.resolve("claim_lines.csv");
    Files.writeString(lines, Files.readString(lines).replace(",99,", ",2,"));
    String restart = Jvm.outputOf(start("restart"));

    assertThat(restart).contains("passed over 3 rows").doesNotContain("reference data /");
    try (Connection connection =
        DriverManager.getConnection("jdbc:h2:" + folder.resolve("claims"))) {
      assertThat(Cases.numbers(connection, "SELECT amount * 100 FROM totals ORDER BY claim_id"))
          .containsExactly(11_550L, 20_300L, 4_000L);
    }
  }

  private static void awaitTask(BufferedReader out) throws IOException {
    List<String> said = new ArrayList<>();
    while (said.isEmpty() || !said.get(said.size() - 1).contains("  done  ")) {
      said.add(out.readLine());
      assertThat(said).as("the plan ended early").doesNotContainNull();
    }
  }

  private void plan(TestDatabase db, String steps) throws IOException {
    Files.writeString(
        folder.resolve("plan.yaml"), "name: nightly\nurl: '" + db.url() + "'\n" + steps);
  }

  private Process start(String command) throws IOException {
    return Jvm.builder(System.getProperty("java.home"), Winnow.class, "plan", command, "plan.yaml")
        .directory(folder.toFile())
        .start();
  }
}
