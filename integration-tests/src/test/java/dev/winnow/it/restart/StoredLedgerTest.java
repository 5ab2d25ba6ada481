package dev.winnow.it.restart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/**
 * The ledger and the reject table as format 1 wrote them, after {@link #load} had stopped. The
 * fixture must never change: it stands for what users have stored.
 */
class StoredLedgerTest {
  static final String OPTIONS = "checkpoint=nightly&run=nightly&rejectTable=rejects&onStop=commit";

  @Test
  void formatOneRestarts() throws SQLException {
    try (TestDatabase db = Database.H2.create()) {
      db.execute("RUNSCRIPT FROM 'classpath:/formats/ledger-1.sql' CHARSET 'UTF-8'");
      assertThat(Cases.stop(() -> load(db, OPTIONS, 1)).getMessage())
          .contains("stopOnErrors=2", "3 errors");
      db.execute("UPDATE winnow_runs SET stop_reason = NULL");

      Report report = load(db, OPTIONS, 1);

      assertThat(report.passedOver()).isEqualTo(7);
      assertThat(report.written()).isEqualTo(2);
      assertThat(db.rows("SELECT p.code, c.qty FROM c JOIN p ON p.id = c.pid ORDER BY 1"))
          .containsExactly("a|1", "b|1", "c|1");
      assertThat(db.rows("SELECT kind FROM rejects ORDER BY row_position"))
          .containsExactly("DUPLICATE_PARENT", "PARENT_REJECTED");
      assertThat(db.rows("SELECT SUM(error_count) FROM winnow_run_counts")).containsExactly("2");
      assertThat(db.rows("SELECT COUNT(*) FROM kinds")).containsExactly("1");
    }
  }

  /** Sends a value of each kind that has a fingerprint of its own, then parents, then children. */
  static Report load(TestDatabase db, String options, int quantity) throws SQLException {
    try (WinnowConnection connection = db.winnow(options).unwrap(WinnowConnection.class);
        PreparedStatement kinds =
            connection.prepareStatement(
                "INSERT INTO kinds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, UPPER(?), DEFAULT, ?)");
        PreparedStatement parents =
            connection.prepareStatement(
                "INSERT INTO p (code) VALUES (?)", Statement.RETURN_GENERATED_KEYS)) {
      connection.setAutoCommit(false);
      Cases.bind(
          kinds,
          7,
          "seven é😀",
          new BigDecimal("-12.50"),
          BigInteger.TEN.pow(30),
          0.1,
          true,
          new byte[] {1, 2, 3, 4, 5, 6, 7, 8, -9},
          LocalDate.of(2026, 1, 2),
          LocalDateTime.of(2026, 1, 2, 3, 4, 5, 6000),
          new UUID(1, 2),
          new Integer[] {1, null},
          null,
          "x");
      kinds.setCharacterStream(14, new StringReader("long ".repeat(500_000)));
      kinds.executeUpdate();
      connection.commit();
      Cases.addAll(parents, Cases.row("a"), Cases.row("a"), Cases.row("b"), Cases.row("c"));
      parents.executeBatch();
      List<Long> keys = Cases.numbers(parents.getGeneratedKeys());
      Cases.batch(
          connection,
          "c",
          Cases.row(keys.get(3), quantity),
          Cases.row(keys.get(0), 1),
          Cases.row(keys.get(1), 1),
          Cases.row(keys.get(2), 1));
      connection.commit();
      return connection.report();
    }
  }
}
