package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.REFUSAL_ABORTS_TRANSACTION;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Setup;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rejects in a table of the target database. */
abstract class RejectTableCases extends RestartCases {
  private static final String TABLE = "rejectTable=rejects";
  private static final String NIGHTLY = TABLE + "&checkpoint=nightly";

  RejectTableCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void needsASecondWriter() {
    if (on(Database.SQLITE)) {
      assertThat(failure("WN002", () -> open(TABLE)).getMessage()).contains("second writer");
    }
    notOn(Database.SQLITE);
  }

  @Test
  void theTableHasWhatTheFileHasAndOutlivesARollback() throws Exception {
    create("notes (id INT CHECK (id > 0), note VARCHAR(50), seen DATE)");
    Connection connection = open(TABLE);
    insert(connection, "claims", 1);
    insert(connection, "notes", 0, "it's \"é😀\"\0\uD800\\", LocalDate.of(2026, 1, 2));
    connection.rollback();

    JsonNode line = rejects().get(0);
    Map<String, String> fields =
        Map.of(
            "row_values",
            "row",
            "value_types",
            "types",
            "error_codes",
            "error_codes",
            "error_descriptions",
            "error_descriptions",
            "error_fields",
            "error_fields",
            "error_count",
            "error_count",
            "row_position",
            "position");
    for (Map.Entry<String, String> field : fields.entrySet()) {
      assertThat(
              new ObjectMapper()
                  .readTree(db.rows("SELECT " + field.getKey() + " FROM rejects").get(0)))
          .isEqualTo(line.get(field.getValue()));
    }
    assertThat(db.rows("SELECT id, load_id, kind, table_name, format_version FROM rejects"))
        .containsExactly(
            Stream.of("id", "load", "kind", "table", "format")
                .map(name -> line.get(name).asText())
                .collect(Collectors.joining("|")));
    assertThat(ids("claims")).as("making the table committed nothing").isEmpty();
  }

  @Test
  void withTheTableAloneNoFileIsMade() throws SQLException {
    String options = TABLE + "&errorCodesField=why&errorFieldsField=";
    try (Connection connection = openWithOnly(options)) {
      connection.setAutoCommit(false);
      insert(connection, "claims", 1);
      batch(
          connection, "claim_lines", Collections.nCopies(250, row(1, 0)).toArray(Object[][]::new));
      connection.commit();
    }

    assertThat(db.rows("SELECT why FROM rejects"))
        .hasSize(250)
        .containsOnly(db.enforcesChecks() ? "[\"CHECK_FAILED\"]" : "[\"TRIGGER_REFUSED\"]");
    assertThat(Path.of("winnow-rejects.jsonl")).doesNotExist();
  }

  @Test
  void aRejectThatCannotBeStoredFailsTheCallAndTheCommit() throws SQLException {
    create("rejects (format_version INT)");
    Connection connection = open(TABLE);

    failure("WN004", () -> byClaim(connection, claim(1, 1, 0)));
    if (differs(REFUSAL_ABORTS_TRANSACTION)) {
      // The failure has aborted the transaction, whose commit is a rollback.
      connection.commit();
    } else {
      failure("WN004", connection::commit);
    }

    connection.rollback();
    assertThat(storedLines()).isEmpty();
  }

  @Test
  void underACheckpointEachRejectAppearsOnce() throws SQLException {
    for (int tries = 0; tries < 2; tries++) {
      try (Connection dies = open(NIGHTLY)) {
        byClaim(dies, claim(1, 0, 1));
        dies.commit();
        byClaim(dies, claim(2, 2, 0));
      }
      assertThat(tableRejects()).containsExactly("INVALID|2", "INVALID|6");
    }
    try (Connection retries = open(NIGHTLY)) {
      byClaim(retries, claim(1, 0, 1));
      retries.commit();
      byClaim(retries, claim(2, 2, 0));
      retries.rollback();
      byClaim(retries, claim(2, 2, 0));
      retries.commit();
    }

    assertThat(tableRejects()).containsExactly("INVALID|2", "INVALID|9");
  }

  @Test
  void theRejectsOfTheCutGoOnceItsRowsAreLoaded() throws SQLException {
    String options = NIGHTLY + "&stopOnErrors=1&onStop=commit";
    stop(() -> load(options, claim(1, 0, 1), claim(2, 2, 0)));
    assertThat(tableRejects())
        .containsExactly("INVALID|2", "ROLLED_BACK|4", "ROLLED_BACK|5", "INVALID|6");

    failure("WN007", () -> load(options, claim(7, 7)));
    assertThat(tableRejects()).hasSize(4);
    load(options, claim(1, 0, 1), claim(2, 2, 3));

    assertThat(tableRejects()).containsExactly("INVALID|2");
  }

  @Test
  void aCheckpointThatWasResetLeavesEarlierRejectsAlone() throws SQLException {
    load(NIGHTLY, claim(1, 0));
    db.execute("DELETE FROM winnow_checkpoints", "DELETE FROM winnow_commits");

    load(NIGHTLY, claim(2, 2, 0));

    assertThat(tableRejects()).containsExactly("INVALID|2", "INVALID|3");
  }

  @Test
  void aRecordMakesWayOnlyWhenItsOwnRowComesAgain() throws SQLException {
    create(
        "p (id AUTO_ID, n INT)",
        "c (pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))");
    Connection connection = open(NIGHTLY + "&run=job");
    byClaim(connection, claim(1, -1));
    connection.rollback();
    insert(connection, "claims", 1);
    for (int tries = 0; tries < 2; tries++) {
      Savepoint before = connection.setSavepoint();
      insert(connection, "p (n)", 1);
      insert(connection, "c", numbers(connection, "SELECT MAX(id) FROM p").get(0), 0);
      if (tries == 0) {
        connection.rollback(before);
      }
    }
    connection.commit();

    assertThat(tableRejects()).containsExactly("INVALID|2", "INVALID|7");
    assertThat(db.rows("SELECT SUM(error_count) FROM winnow_run_counts")).containsExactly("2");
  }

  @Test
  void aNewerFormatIsRefused() throws SQLException {
    load(TABLE, claim(1, 0));
    db.execute("UPDATE rejects SET format_version = 3");

    assertThat(failure("WN002", () -> load(TABLE, claim(2, 0))).getMessage()).contains("format 3");
  }
}
