package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A reject tells how its row was sent, and how its transaction ended. */
abstract class RejectStateCases extends Cases {
  private static final String TABLE = "rejectTable=rejects&";

  RejectStateCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTable() {
    create("t (id INT PRIMARY KEY, n INT CHECK (n > 0))");
  }

  @Test
  void onlyACommitMakesARecordCommitted() throws SQLException, IOException {
    Connection connection = open(inBoth(""));
    insert(connection, "t", 1, 0);
    connection.rollback();
    batch(connection, "t", row(2, 0), row(3, 1), row(4, 0));
    assertStatuses("tentative", "tentative", "tentative");
    long size = Files.size(rejectFile);

    connection.commit();
    assertStatuses("tentative", "committed", "committed");
    assertThat(rejectFile).hasSize(size);

    insert(connection, "t", 5, 0);
    connection.close();
    assertStatuses("tentative", "committed", "committed", "tentative");
  }

  @Test
  void whatASavepointTookBackIsNotCommitted() throws SQLException {
    Connection connection = open(inBoth(""));
    insert(connection, "t", 1, 0);
    Savepoint outer = connection.setSavepoint();
    insert(connection, "t", 2, 0);
    Savepoint inner = connection.setSavepoint();
    insert(connection, "t", 3, 0);
    connection.rollback(inner);
    insert(connection, "t", 4, 0);
    connection.rollback(outer);
    insert(connection, "t", 5, 0);
    connection.commit();

    assertStatuses("committed", "tentative", "tentative", "tentative", "committed");
  }

  @Test
  void aStopAbandonsItsWholeLoadAndNoOther() throws SQLException {
    Connection other = openAutoCommit(inBoth(""));
    Connection connection = open(inBoth("stopOnErrors=2&onStop=commit"));
    insert(connection, "t", 1, 0);
    connection.commit();
    insert(other, "t", 2, 0);
    insert(connection, "t", 3, 0);
    connection.rollback();
    stop(() -> insert(connection, "t", 4, 0));
    connection.rollback();
    insert(connection, "t", 5, 0);
    connection.commit();

    assertStatuses("abandoned", "committed", "tentative", "abandoned", "committed");
  }

  @Test
  void underACheckpointAStopLeavesOnlyItsCutToTheRestart() throws SQLException {
    Connection connection = open(inBoth("checkpoint=nightly&stopOnErrors=2&onStop=commit"));
    insert(connection, "t", 1, 0);
    connection.commit();
    insert(connection, "t", 2, 0);
    stop(() -> insert(connection, "t", 3, 0));

    assertStatuses("committed", "committed", "tentative");
  }

  @Test
  void aRecordNamesItsJobAndItsDatabase() throws SQLException {
    insert(openAutoCommit(inBoth("job=nightly_claims")), "t", 1, 0);

    JsonNode reject = rejects().get(0);
    assertThat(reject.get("job").asText()).isEqualTo("nightly_claims");
    assertThat(reject.get("database").asText()).doesNotContain("unknown", "jdbc:");
    if (!on(Database.SQLITE)) {
      assertThat(db.rows("SELECT job_name, database_name FROM rejects"))
          .containsExactly("nightly_claims|" + reject.get("database").asText());
    }
  }

  private String inBoth(String options) {
    return on(Database.SQLITE) ? options : (TABLE + options).replaceFirst("&$", "");
  }

  private void assertStatuses(String... expected) {
    assertThat(rejects())
        .map(reject -> reject.get("commit_status").asText())
        .containsExactly(expected);
    if (!on(Database.SQLITE)) {
      assertThat(db.rows("SELECT commit_status FROM rejects ORDER BY rejected_at, row_position"))
          .containsExactly(expected);
    }
  }
}
