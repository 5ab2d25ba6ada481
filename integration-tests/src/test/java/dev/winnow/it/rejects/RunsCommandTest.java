package dev.winnow.it.rejects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code winnow runs} and its {@code reset}. */
class RunsCommandTest {
  private static final String JOB = "run=job&maxErrors=1&rejectTable=rejects&checkpoint=";

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "MARIADB", "HSQLDB"})
  void aStoppedJobIsShownAndGoesOnOnceItsRunIsReset(Database kind) throws SQLException {
    try (TestDatabase db = readings(kind)) {
      assertThat(runs(db).done().out()).contains("no runs", "no checkpoints");
      load(db, JOB + "job-1", 1, 0);
      Cases.stop(() -> load(db, JOB + "job-2", 2, 0));

      assertThat(runs(db).done().out())
          .containsPattern(
              "job +2  20\\d\\d-\\d\\d-\\d\\d [\\d:]+ +stopped: the errors exceed maxErrors=1")
          .containsPattern("job-1 +2  20")
          .containsPattern("job-2 +0  20");
      runs(db, "reset", "--run", "job").done();
      load(db, JOB + "job-1", 1, 0);
      load(db, JOB + "job-2", 2, 0, 3);

      assertThat(db.rows("SELECT n FROM readings ORDER BY n")).containsExactly("1", "2", "3");
      assertThat(db.rows("SELECT id FROM rejects")).hasSize(2);
      assertThat(runs(db).done().out()).containsPattern("job +1  .* open");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "POSTGRESQL", "MYSQL", "SQLITE"})
  void aCheckpointIsResetUnlessItIsInUse(Database kind) throws SQLException {
    try (TestDatabase db = readings(kind)) {
      load(db, "checkpoint=other", 7);
      load(db, "checkpoint=job-2", 2);
      try (Connection writer = db.winnow("checkpoint=job-1")) {
        Cases.insert(writer, "readings", 1);

        Run refused = runs(db, "reset", "--checkpoint", "job-1");

        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("job-1 is in use");
      }
      assertThat(runs(db, "reset", "--checkpoint", "job-1", "--run", "slip").err())
          .contains("no run slip");
      assertThat(runs(db, "reset").exitCode()).isEqualTo(2);
      assertThat(Run.of(List.of("runs", "--url", db.url(), "reset", "--checkpoint", "other")).err())
          .contains("Put --url after reset");

      assertThat(runs(db, "reset", "--checkpoint", "job-*").done().out())
          .contains("job-1", "job-2");

      assertThat(db.rows("SELECT SUM(row_count) FROM winnow_progress")).containsExactly("1");
      load(db, "checkpoint=job-1", 5);
      load(db, "checkpoint=other", 7);
      assertThat(db.rows("SELECT n FROM readings ORDER BY n")).containsExactly("1", "2", "5", "7");
    }
  }

  private static Run runs(TestDatabase db, String... arguments) {
    return Run.of(
        Stream.of(List.of("runs"), List.of(arguments), List.of("--url", db.url()))
            .flatMap(List::stream)
            .toList());
  }

  private static void load(TestDatabase db, String options, int... readings) throws SQLException {
    try (Connection connection = db.winnow(options)) {
      Cases.batch(
          connection,
          "readings",
          IntStream.of(readings).mapToObj(Cases::row).toArray(Object[][]::new));
    }
  }

  private static TestDatabase readings(Database kind) {
    TestDatabase db = kind.create();
    db.execute("CREATE TABLE readings (n INT CHECK (n > 0))");
    return db;
  }
}
