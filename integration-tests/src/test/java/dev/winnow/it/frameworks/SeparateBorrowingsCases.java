package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What holds besides where Winnow knows when a borrowing begins. */
abstract class SeparateBorrowingsCases extends PoolCases {
  SeparateBorrowingsCases(Database kind) {
    super(kind);
  }

  @Test
  void eachBorrowingHasItsOwnCountAndReport() throws SQLException {
    DataSource source = start(2);

    loadApart(source, "A", "B", "C");

    assertThat(stored()).containsExactly("A ok", "B ok", "C ok");
    try (Connection connection = source.getConnection()) {
      assertThat(connection.unwrap(WinnowConnection.class).report().received()).isZero();
    }
  }

  @Test
  void theCountOfOneBorrowingSpansItsCommits() throws SQLException {
    try (Connection connection = start(2).getConnection()) {
      assertStops(() -> loadApart(new SingleConnectionDataSource(connection, true), "A", "B"));
    }

    assertThat(stored()).containsExactly("A ok");
  }

  /** The price is that a claim and its lines must be sent in one borrowing. */
  @Test
  void aRejectedClaimIsForgottenByTheNextBorrowing() {
    sendALineAfterARepeatOfItsClaimsId(start(0));

    assertThat(stored()).containsExactly("OLD late");
    assertThat(recorded()).containsExactly("DUPLICATE_PARENT NEW");
  }
}
