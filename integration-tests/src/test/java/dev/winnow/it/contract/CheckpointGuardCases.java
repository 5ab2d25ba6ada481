package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.BATCH_IS_MANY_CALLS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a checkpoint refuses. */
abstract class CheckpointGuardCases extends RestartCases {
  private static final String NIGHTLY = "checkpoint=nightly";

  CheckpointGuardCases(Setup setup) {
    super(setup);
  }

  @Test
  void aChangedAddedOrMissingEarlierRowIsRefusedBeforeAnythingIsWritten() throws SQLException {
    load(NIGHTLY, claim(1, 1, 2), claim(2, 3));

    for (int[] changed : List.of(claim(1, 1, 9), claim(1, 1, 9, 2), claim(1, 1), claim(1, 2, 1))) {
      // MySQL's client would go on with the batch, and report its last error.
      WinnowConnection connection =
          open(
              NIGHTLY
                  + (differs(BATCH_IS_MANY_CALLS) && on(Database.MYSQL)
                      ? "&continueBatchOnError=false"
                      : ""));
      SQLException refusal =
          failure("WN007", () -> byClaim(connection, changed, claim(2, 3), claim(3, 4)));
      connection.close();

      assertThat(refusal.getMessage()).contains("nightly", "winnow runs reset");
      assertThat(connection.report().written() + connection.report().rolledBack()).isZero();
    }
    assertThat(storedLines()).containsExactly("1|1", "1|2", "2|3");
  }

  @Test
  void aChangedRowThatWasKeptAmongDroppedOnesCommitsNothing() throws SQLException {
    String options = NIGHTLY + "&maxErrors=0&onStop=commit";
    try (Connection first = open(options)) {
      byTable(first, claim(1, 1, 2), claim(2, 0, 0));
      stop(first::commit);
    }

    Connection second = open(options);
    byTable(second, claim(1, 1, 9), claim(2, 3, 4));
    failure("WN007", second::commit);

    assertThat(storedLines()).containsExactly("1|1", "1|2");
  }

  @Test
  void aChangedRowAfterARolledBackTransactionIsNoticedByTheNext() throws SQLException {
    try (Connection first = open(NIGHTLY)) {
      byClaim(first, claim(1, 1));
      first.rollback();
      byClaim(first, claim(2, 2), claim(3, 3));
      first.commit();
    }

    failure("WN007", () -> load(NIGHTLY, claim(9, 2), claim(3, 3)));

    assertThat(storedLines()).containsExactly("2|2", "3|3");
  }

  @Test
  void aSecondWriterIsRefusedUntilTheFirstEnds() throws SQLException {
    notOn(Database.HSQLDB);
    Connection idle = open(NIGHTLY);
    Connection first = open(NIGHTLY);
    byClaim(first, claim(1, 1));
    first.commit();

    assertThat(failure("WN007", () -> byClaim(idle, claim(1, 1))).getMessage()).contains("in use");
    load("checkpoint=other", claim(5, 5));
    first.close();
    idle.rollback();
    byClaim(idle, claim(1, 1), claim(2, 2));
    idle.commit();

    assertThat(storedLines()).containsExactly("1|1", "2|2", "5|5");
  }

  @Test
  void withoutALockTheLaterCommitIsRefused() throws SQLException {
    onlyOn(Database.HSQLDB);
    Connection first = open(NIGHTLY);
    Connection second = open(NIGHTLY);
    for (Connection connection : List.of(first, second)) {
      byClaim(connection, claim(1, 1));
      connection.commit();
    }
    byClaim(first, claim(2, 2));
    first.commit();
    insert(second, "claim_lines", 2, 2);

    assertThat(failure("WN007", second::commit).getMessage()).contains("in use");
    assertThat(storedLines()).containsExactly("1|1", "2|2");
  }

  @Test
  void aRestartDoesNotEmptyATableThatItWillPassOver() throws SQLException {
    create("scratch (n INT)");
    try (Connection first = open(NIGHTLY)) {
      run(first, "DELETE FROM claim_lines");
      byClaim(first, claim(1, 1, 2));
      first.commit();
    }
    Connection second = open(outlivingFailures(NIGHTLY));
    failure("WN007", () -> run(second, "delete from CLAIM_LINES where qty > 0"));
    failure("WN007", () -> run(second, "DROP TABLE claim_lines"));
    failure("WN007", () -> run(second, "DELETE /* anew; see where */ FROM claim_lines"));
    if (on(Database.POSTGRESQL)) {
      failure("WN007", () -> run(second, "DO $$ BEGIN TRUNCATE claim_lines; END $$"));
    }
    run(second, "DELETE FROM scratch WHERE n IN (SELECT qty FROM claim_lines)");
    byClaim(second, claim(1, 1, 2));
    run(second, "DELETE FROM claim_lines WHERE qty = 2");
    second.commit();

    assertThat(storedLines()).containsExactly("1|1");
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    load(NIGHTLY, claim(1, 1));
    db.execute("UPDATE winnow_checkpoints SET format_version = 2");

    assertThat(failure("WN002", () -> open(NIGHTLY)).getMessage()).contains("format 2", "upgrade");
  }

  @Test
  void aTransactionThatWasRetriedLetsNoChangedInputIn() throws SQLException {
    try (Connection first = open(NIGHTLY)) {
      byClaim(first, claim(1, 1));
      first.rollback();
      byClaim(first, claim(1, 1));
      first.commit();
    }

    failure("WN007", () -> load(NIGHTLY, claim(11, 1)));
    failure("WN007", () -> load(NIGHTLY, claim(1, 9)));

    assertThat(storedLines()).containsExactly("1|1");
  }

  @Test
  void aJobThatStartsOverOnTheSameConnectionIsRefused() throws SQLException {
    Connection pooled = open(NIGHTLY);
    for (int id = 1; id <= 2; id++) {
      insert(pooled, "claim_lines", null, id);
      pooled.commit();
    }
    insert(pooled, "claim_lines", null, 3);
    pooled.rollback();

    insert(pooled, "claim_lines", null, 1);

    assertThat(failure("WN007", pooled::commit).getMessage()).contains("open a new connection");
    assertThat(storedLines()).hasSize(2);
  }

  @Test
  void aJobThatStartsOverOnTheSameConnectionStaysRefusedHoweverItsFirstTryEnded()
      throws SQLException {
    Connection pooled = open(NIGHTLY);
    batch(pooled, "claim_lines", row(null, 1), row(null, 2), row(null, 3));
    pooled.commit();
    batch(pooled, "claim_lines", row(null, 1), row(null, 2), row(null, 4));
    pooled.commit();

    for (int tries = 0; tries < 3; tries++) {
      batch(pooled, "claim_lines", row(null, 1), row(null, 2), row(null, 3));
      assertThat(failure("WN007", pooled::commit).getMessage()).contains("open a new connection");
      pooled.rollback();
    }
    assertThat(storedLines()).hasSize(6);
  }

  @Test
  void aCheckpointWhoseTableWasEmptiedIsRefused() throws SQLException {
    load(NIGHTLY, claim(1, 1, 2), claim(2, 3));

    for (String table : List.of("claim_lines", "claims")) {
      db.execute("DELETE FROM " + table);
      try (Connection again = open(NIGHTLY)) {
        SQLException refusal =
            failure(
                "WN007",
                () -> {
                  insert(again, "claims", 1);
                  insert(again, "claim_lines", 1, 1);
                });
        assertThat(refusal.getMessage())
            .containsIgnoringCase("into " + table + ", but that table is empty")
            .contains("winnow runs reset --checkpoint nightly");
      }
    }

    assertThat(load("checkpoint=anew", claim(1, 1, 2), claim(2, 3)).written()).isEqualTo(5);
  }

  @Test
  void aTableThatIsEmptyBecauseAllItsRowsWereRejectedIsNoObstacle() throws SQLException {
    load(NIGHTLY, claim(1, 0));

    assertThat(load(NIGHTLY, claim(1, 0), claim(2, 2)).passedOver()).isEqualTo(2);
    assertThat(storedLines()).containsExactly("2|2");
  }

  @Test
  void rowsThatAProcedureCommittedAreNotLoadedAgain() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    db.execute("CREATE PROCEDURE commits() COMMIT", "CREATE PROCEDURE idles() DO 1");
    try (Connection first = open(NIGHTLY)) {
      insert(first, "claim_lines", null, 1);
      run(first, "CALL idles()");
      first.commit();
      insert(first, "claim_lines", null, 2);
      run(first, "CALL idles()");
    }
    try (Connection second = open(NIGHTLY)) {
      batch(second, "claim_lines", row(null, 1), row(null, 2));
      run(second, "CALL commits()");
    }

    Connection third = open(NIGHTLY);

    assertThat(failure("WN007", () -> insert(third, "claim_lines", null, 1)).getMessage())
        .contains("a procedure has committed");
    assertThat(storedLines()).hasSize(2).doesNotHaveDuplicates();
  }

  @Test
  void damagedProgressIsRefused() throws SQLException {
    load(NIGHTLY, claim(1, 1));
    db.execute("UPDATE winnow_progress SET row_count = 5");

    assertThat(failure("WN007", () -> load(NIGHTLY, claim(1, 1))).getMessage()).contains("damaged");
  }
}
