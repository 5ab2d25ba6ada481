package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Connections that name one run share its count and its stop. */
abstract class RunCases extends RestartCases {
  private static final String RUN = "run=job&stopOnErrors=3&onStop=commit";

  RunCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void needsASecondWriter() {
    if (on(Database.SQLITE)) {
      assertThat(failure("WN002", () -> open(RUN)).getMessage()).contains("second writer");
    }
    notOn(Database.SQLITE);
  }

  @Test
  void theCountGoesOnFromConnectionToConnectionAndTheStopStays() throws SQLException {
    load(RUN, claim(1, 0, 0, 1));

    SQLException stop = stop(() -> load(RUN, claim(2, 0, 2), claim(3, 0, 3), claim(4, 4)));

    assertThat(stop.getMessage())
        .containsIgnoringCase("claims(id=3)")
        .contains("Run job has 4 errors");
    stop(() -> load(RUN, claim(5, 5)));
    stop(() -> load("run=job", claim(5, 5)));
    load(RUN.replace("job", "JOB"), claim(6, 0, 6));
    assertThat(storedLines()).containsExactly("1|1", "2|2", "6|6");
  }

  @Test
  void openTransactionsSeeEachOthersErrorsAtOnce() throws SQLException {
    notOn(Database.HSQLDB);
    create("readings (id INT CHECK (id > 0))");
    Connection one = open(RUN);
    Connection other = open(RUN);
    insert(one, "readings", 1);
    batch(other, "readings", row(0), row(0), row(2));

    stop(() -> batch(one, "readings", row(3), row(0), row(4), row(0), row(5)));
    stop(other::commit);

    assertThat(ids("readings")).containsExactly(1, 2, 3, 4);
  }

  @Test
  void anotherWritersStopDropsOnlyTheOpenHierarchies() throws SQLException {
    notOn(Database.HSQLDB);
    Connection clean = open(RUN);
    byClaim(clean, claim(1, 1), claim(2, 2));
    stop(() -> load(RUN, claim(9, 0, 0, 0, 0)));

    int[] many = IntStream.rangeClosed(2, 10_002).toArray();
    stop(
        () ->
            batch(
                clean,
                "claim_lines",
                IntStream.of(many).mapToObj(qty -> row(2, qty)).toArray(Object[][]::new)));

    assertThat(storedLines()).containsExactly("1|1");
    assertThat(ids("claims")).containsExactly(1);
  }

  @Test
  void theShareOfErrorsIsThatOfTheWholeRun() throws SQLException {
    String options = "run=job&maxErrorPercent=25&minRowsForPercent=2";
    load(options, claim(1, 1, 2, 3, 4, 5, 6, 7));
    load(options, claim(2, 0, 0));

    stop(() -> load(options, claim(3, 0, 0)));

    assertThat(ids("claims")).containsExactly(1, 2);
  }

  @Test
  void workThatACheckpointRetriesCountsOnce() throws SQLException {
    String options = RUN + "&checkpoint=part-1";
    for (int tries = 0; tries < 3; tries++) {
      try (Connection dies = open(options)) {
        byClaim(dies, claim(1, 0, 1));
        dies.commit();
        byClaim(dies, claim(2, 0, 0, 2));
        dies.rollback();
        byClaim(dies, claim(2, 0, 0, 2));
      }
    }
    load(options, claim(1, 0, 1), claim(2, 0, 0, 2));

    assertThat(db.rows("SELECT SUM(error_count) FROM winnow_run_counts")).containsExactly("3");
    stop(() -> load(RUN, claim(3, 0)));
  }

  @Test
  void aRunThatWasResetStartsAgainEvenForAnOpenConnection() throws SQLException {
    Connection connection = open(RUN);
    stop(() -> byClaim(connection, claim(1, 0, 0, 0, 0)));
    connection.rollback();
    stop(() -> byClaim(connection, claim(2, 2)));
    connection.rollback();

    db.execute("DELETE FROM winnow_runs");
    byClaim(connection, claim(3, 0, 0, 0, 3));
    connection.commit();

    assertThat(storedLines()).containsExactly("3|3");
    stop(() -> load(RUN, claim(4, 0)));
  }

  @Test
  void concurrentWritersStopWithinTheStatedOvershoot() throws Exception {
    notOn(Database.HSQLDB);
    int writers = 4;
    create("readings (id INT CHECK (id > 0))");
    List<Callable<SQLException>> work = new ArrayList<>();
    for (int i = 0; i < writers; i++) {
      Connection connection = openAutoCommit("run=job&stopOnErrors=40");
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      work.add(
          () ->
              stop(
                  () -> {
                    for (int call = 0; call < 100; call++) {
                      batch(connection, "readings", row(0), row(1), row(0), row(1));
                    }
                  }));
    }
    ExecutorService threads = Executors.newFixedThreadPool(writers);
    try {
      for (Future<SQLException> stopped : threads.invokeAll(work)) {
        stopped.get();
      }
    } finally {
      threads.shutdown();
    }

    // Each stored row follows an error that was tolerated.
    assertThat(ids("readings").size()).isBetween(40 - 2 * writers, 40 + 2 * (writers - 1));
  }

  @Test
  void aRetryLeavesTheCountOfAStoppedRunAlone() throws SQLException {
    Connection connection = open("run=job&maxErrors=1&checkpoint=part");
    stop(() -> byClaim(connection, claim(1, 0, 0)));
    connection.rollback();

    assertThat(stop(() -> batch(connection, "claim_lines", row(1, 0), row(1, 0))).getMessage())
        .contains("2 errors in all");
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    load(RUN, claim(1, 1));
    db.execute("UPDATE winnow_runs SET format_version = 2");

    assertThat(failure("WN002", () -> load(RUN, claim(2, 2))).getMessage()).contains("format 2");
  }
}
