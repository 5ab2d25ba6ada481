package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program that is run again loads what is missing, and nothing twice. */
abstract class CheckpointCases extends RestartCases {
  private static final String NIGHTLY = "checkpoint=nightly";
  private static final String LIMITED = NIGHTLY + "&stopOnErrors=2&onStop=commit";

  CheckpointCases(Setup setup) {
    super(setup);
  }

  @Test
  void aRestartGoesOnAfterTheLastCommit() throws SQLException {
    try (Connection first = open(NIGHTLY)) {
      byClaim(first, claim(1, 5, 5, 0));
      first.commit();
      byClaim(first, claim(2, 5, 5));
    }

    Report report = load(NIGHTLY, claim(1, 5, 5, 0), claim(2, 5, 5), claim(3, 7));

    assertThat(storedLines()).containsExactly("1|5", "1|5", "2|5", "2|5", "3|7");
    assertThat(report.passedOver()).isEqualTo(4);
    assertThat(report.written()).isEqualTo(5);
    assertThat(report.rejected()).isZero();
    assertThat(rejects()).hasSize(1);
    assertThat(load(NIGHTLY, claim(1, 5, 5, 0), claim(2, 5, 5), claim(3, 7)).passedOver())
        .isEqualTo(9);
    assertThat(storedLines()).hasSize(5);
  }

  @Test
  void afterAStopTheMendedRestLoadsAndErrorsCountAfresh() throws SQLException {
    stop(() -> load(LIMITED, claim(1, 0, 1), claim(2, 0, 0, 0, 2), claim(3, 3)));
    assertThat(storedLines()).containsExactly("1|1");

    Report report = load(LIMITED, claim(1, 0, 1), claim(2, 0, 0, 2), claim(3, 3, 4));

    assertThat(storedLines()).containsExactly("1|1", "2|2", "3|3", "3|4");
    assertThat(report.rejected()).isEqualTo(2);
  }

  @Test
  void tableByTableTheKeptRowsAreFoundAmongMendedOnes() throws SQLException {
    int[] kept = claim(1, 1, 0, 1);
    try (Connection first = open(LIMITED)) {
      byTable(first, kept, claim(2, 0, 0, 2), claim(3, 0, 0, 0));
      stop(first::commit);
    }
    try (Connection second = open(LIMITED)) {
      byTable(second, kept, claim(2, 2), claim(3, 0, 0, 0), claim(4, 4));
      stop(second::commit);
    }
    assertThat(storedLines()).containsExactly("1|1", "1|1", "2|2");

    WinnowConnection third = open(LIMITED);
    byTable(third, kept, claim(2, 2), claim(3, 3, 3), claim(4, 4));
    third.commit();

    assertThat(storedLines()).containsExactly("1|1", "1|1", "2|2", "3|3", "3|3", "4|4");
    assertThat(third.report().passedOver()).isEqualTo(6);
  }

  @Test
  void whatAStopLeftCountsOnlyIfItIsCommitted() throws SQLException {
    String options = NIGHTLY + "&maxErrors=0";
    for (boolean commit : new boolean[] {false, true}) {
      try (WinnowConnection connection = open(options)) {
        stop(() -> byClaim(connection, claim(1, 1), claim(2, 0)));
        assertThat(connection.report().passedOver()).isZero();
        if (commit) {
          connection.commit();
        }
      }
    }

    assertThat(load(options, claim(1, 1), claim(2, 2)).passedOver()).isEqualTo(2);
    assertThat(storedLines()).containsExactly("1|1", "2|2");
  }

  @Test
  void aTransactionThatWasRolledBackAmongOthersIsLoadedLater() throws SQLException {
    for (int loadedOfTheGap = 0; loadedOfTheGap <= 4; loadedOfTheGap++) {
      try (Connection connection = open(NIGHTLY)) {
        for (int id = 1; id <= 5; id++) {
          byClaim(connection, claim(id, id));
          if (id == 1 || id == 5 || id - 1 <= loadedOfTheGap) {
            connection.commit();
          } else {
            connection.rollback();
          }
        }
      }
      assertThat(storedLines()).hasSize(Math.min(5, 2 + loadedOfTheGap)).doesNotHaveDuplicates();
    }
  }

  @Test
  void commitsMayFallElsewhereThanBefore() throws SQLException {
    try (Connection first = open(NIGHTLY)) {
      byClaim(first, claim(1, 1), claim(2, 2));
      first.commit();
      byClaim(first, claim(3, 3));
      first.rollback();
      byClaim(first, claim(4, 4), claim(5, 5));
      first.commit();
    }
    try (Connection second = open(NIGHTLY)) {
      byClaim(second, claim(1, 1));
      second.commit();
      byClaim(second, claim(2, 2), claim(3, 3), claim(4, 4));
      second.commit();
      byClaim(second, claim(5, 5), claim(6, 6));
      second.commit();
    }

    Report third =
        load(
            NIGHTLY,
            IntStream.rangeClosed(1, 7).mapToObj(id -> claim(id, id)).toArray(int[][]::new));

    assertThat(third.passedOver()).isEqualTo(12);
    assertThat(storedLines()).hasSize(7).doesNotHaveDuplicates();
  }

  @Test
  void rowsBehindARolledBackSavepointAreSentAgain() throws SQLException {
    for (int pass = 1; pass <= 3; pass++) {
      try (Connection connection = open(NIGHTLY)) {
        byClaim(connection, claim(1, 1));
        Savepoint before = connection.setSavepoint();
        byClaim(connection, claim(2, 2));
        if (pass != 2) {
          connection.rollback(before);
        }
        if (pass == 3) {
          byClaim(connection, claim(2, 2));
        }
        byClaim(connection, claim(3, 3));
        connection.commit();
      }
      assertThat(storedLines()).hasSize(pass == 1 ? 2 : 3).doesNotHaveDuplicates();
    }
  }

  @Test
  void underAutoCommitEachCallIsProgressAndAnswersAsBefore() throws SQLException {
    for (int pass = 1; pass <= 2; pass++) {
      try (Connection connection = openAutoCommit(NIGHTLY)) {
        assertThat(insert(connection, "claims", 1)).isEqualTo(1);
        assertThat(batch(connection, "claim_lines", row(1, 5), row(1, 0)))
            .containsExactly(1, skipped());
        if (pass == 2) {
          insert(connection, "claim_lines", 1, 5);
        }
      }
    }

    assertThat(storedLines()).containsExactly("1|5", "1|5");
  }

  @Test
  void childrenOfAParentThatAnEarlierRunRejectedDoNotJoinAStoredRow() throws SQLException {
    db.execute("INSERT INTO claims VALUES (1)");
    try (Connection first = openAutoCommit(NIGHTLY)) {
      insert(first, "claims", 1);
    }

    byClaim(openAutoCommit(NIGHTLY), claim(1, 5));

    assertThat(storedLines()).isEmpty();
    assertThat(rejected())
        .containsExactly("DUPLICATE_PARENT claims 1", "PARENT_REJECTED claim_lines 1");
  }

  @Test
  void aRepeatedLookupRowDoesNotRejectTheRowsThatComeAfterARestart() throws SQLException {
    create(
        "products (id INT PRIMARY KEY)",
        "items (claim_id INT, product_id INT, qty INT CHECK (qty > 0), FOREIGN KEY (claim_id) REFERENCES claims (id), FOREIGN KEY (product_id) REFERENCES products (id))");
    for (int qty = 0; qty <= 1; qty++) {
      try (Connection connection = open(NIGHTLY + "&maxErrors=1&onStop=commit")) {
        batch(connection, "products", row(7), row(7));
        insert(connection, "claims", 1);
        insert(connection, "items", 1, 7, qty);
        if (qty == 0) {
          stop(connection::commit);
        } else {
          connection.commit();
        }
      }
    }

    assertThat(db.rows("SELECT * FROM items")).containsExactly("1|7|1");
  }

  @Test
  void aSkippedHierarchyIsNotTriedAgain() throws SQLException {
    String options = NIGHTLY + "&onHierarchyError=skipHierarchy";
    load(options, claim(1, 1, 0), claim(2, 2));

    assertThat(load(options, claim(1, 1, 0), claim(2, 2)).passedOver()).isEqualTo(5);
    assertThat(storedLines()).containsExactly("2|2");
    assertThat(rejects()).hasSize(3);
  }

  @Test
  void aLongTextIsTheSameRowHoweverItIsBound() throws SQLException {
    onlyOn(Database.H2);
    create("notes (note CLOB)");
    String text = "long é ".repeat(100_001);
    try (Connection first = openAutoCommit(NIGHTLY)) {
      insert(first, "notes", text);
    }

    try (PreparedStatement insert =
        openAutoCommit(NIGHTLY).prepareStatement("INSERT INTO notes VALUES (?)")) {
      insert.setCharacterStream(1, new StringReader(text.replaceFirst(" $", "!")));
      failure("WN007", insert::executeUpdate);
      insert.setCharacterStream(1, new StringReader(text));
      insert.executeUpdate();
    }

    assertThat(db.rows("SELECT COUNT(*) FROM notes")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 2 3 rollback 1 3 commit",
        "1 7 rollback 2 7 commit",
        "mark 5 1 mark 5 2 back mark 5 3 commit"
      })
  void aProgramThatRollsBackRowsLikeLaterOnesRestarts(String program) throws SQLException {
    create("readings (id INT)");
    List<List<Integer>> stored = new ArrayList<>();
    for (int pass = 0; pass < 2; pass++) {
      try (Connection connection = open(NIGHTLY)) {
        Savepoint mark = null;
        for (String step : program.split(" ", -1)) {
          switch (step) {
            case "commit" -> connection.commit();
            case "rollback" -> connection.rollback();
            case "mark" -> mark = connection.setSavepoint();
            case "back" -> connection.rollback(mark);
            default -> insert(connection, "readings", Integer.valueOf(step));
          }
        }
      }
      stored.add(ids("readings"));
    }

    assertThat(stored.get(1)).isNotEmpty().isEqualTo(stored.get(0));
  }

  @Test
  void aDefinitionThatFailsBeforeItCommitsLeavesTheTransactionAlive() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.H2);
    for (int pass = 0; pass < 2; pass++) {
      try (Connection connection = open(NIGHTLY)) {
        byClaim(connection, claim(1, 1));
        failure(() -> run(connection, "CREATE TABLE nonsense ((("));
        byClaim(connection, claim(2, 2));
        connection.commit();
      }
    }

    assertThat(storedLines()).containsExactly("1|1", "2|2");
  }

  @Test
  void aDocumentIsKnownByItsContent() throws SQLException {
    assumeFalse(
        on(Database.MYSQL) && kind.driverBefore(8, 0), "Connector/J 5.1 cannot send SQLXML");
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.H2);
    create("documents (body " + (on(Database.POSTGRESQL) ? "XML)" : "TEXT)"));
    for (int pass = 0; pass < 2; pass++) {
      try (Connection connection = openAutoCommit(NIGHTLY);
          PreparedStatement insert =
              connection.prepareStatement("INSERT INTO documents VALUES (?)")) {
        SQLXML document = connection.createSQLXML();
        document.setString("<a/>");
        insert.setSQLXML(1, document);
        insert.executeUpdate();
      }
    }

    assertThat(db.rows("SELECT body FROM documents")).containsExactly("<a/>");
  }

  @Test
  void aTransactionTooLargeForMemoryIsPassedOverWhole() throws SQLException {
    onlyOn(Database.H2, Database.POSTGRESQL);
    create("readings (n INT)");
    for (int batches : new int[] {26, 27}) {
      try (WinnowConnection connection = open(NIGHTLY)) {
        for (int at = 0; at < batches * 10_000; at += 10_000) {
          batch(
              connection,
              "readings",
              IntStream.range(at, at + 10_000).mapToObj(Cases::row).toArray(Object[][]::new));
        }
        connection.commit();
      }
    }

    assertThat(db.rows("SELECT COUNT(*), COUNT(DISTINCT n) FROM readings"))
        .containsExactly("270000|270000");
  }
}
