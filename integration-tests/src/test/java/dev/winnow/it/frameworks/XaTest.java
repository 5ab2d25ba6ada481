package dev.winnow.it.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mysql.cj.jdbc.MysqlXADataSource;
import com.mysql.cj.jdbc.MysqlXid;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import javax.sql.XAConnection;
import javax.sql.XADataSource;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.xa.PGXADataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** A transaction manager commits an XA transaction past Winnow, so Winnow must keep out of it. */
class XaTest extends FrameworkCases {
  private static final String REFUSED = "WN003";

  XaTest(Database kind) {
    super(kind);
  }

  @BeforeEach
  void createTables() {
    createClaimTables(Keys.ASSIGNED);
  }

  @Test
  void theVendorsXaDataSourceDoesNotTakeAWinnowUrl() {
    assertThatThrownBy(() -> xaSource(url("")).getXAConnection())
        .hasMessageContaining("jdbc:winnow:");
  }

  @Test
  void aTransactionManagerCannotUnwrapItsWayPastWinnow() throws SQLException {
    DataSource source = wrap(new DriverManagerDataSource(db.url())).build();

    assertThat(source.isWrapperFor(XADataSource.class)).isFalse();
    assertThat(failure(REFUSED, () -> source.unwrap(XADataSource.class)).getMessage())
        .contains("XA");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anInsertOnAnEnlistedConnectionIsRefused(boolean enlistedWhenBorrowed) throws Exception {
    XAConnection physical = xaSource(db.url()).getXAConnection();
    XAResource branch = physical.getXAResource();
    Xid id = new MysqlXid(db.name().getBytes(UTF_8), new byte[] {1}, 1);
    try {
      DataSource source =
          wrap(new SingleConnectionDataSource(physical.getConnection(), true)).build();
      if (enlistedWhenBorrowed) {
        branch.start(id, XAResource.TMNOFLAGS);
      }
      try (Connection connection = source.getConnection()) {
        if (!enlistedWhenBorrowed) {
          branch.start(id, XAResource.TMNOFLAGS);
        }
        SQLException refusal =
            failure(REFUSED, () -> batch(connection, "claims", row(1, "A"), row(2, "A")));
        assertThat(refusal.getMessage()).contains("XA");
      }
      branch.end(id, XAResource.TMSUCCESS);
      branch.commit(id, true);
    } finally {
      physical.close();
    }

    assertThat(stored()).isEmpty();
    assertThat(rejects()).isEmpty();
  }

  @Test
  void twoPhaseCommitByTextIsRefused() throws SQLException {
    String twoPhase = on(Database.MYSQL) ? "XA START 'claims'" : "PREPARE TRANSACTION 'claims'";

    try (Connection connection = open("")) {
      insert(connection, "claims", 1, "A");
      assertThat(failure(REFUSED, () -> run(connection, twoPhase)).getMessage()).contains("XA");
    }

    assertThat(stored()).isEmpty();
  }

  private XADataSource xaSource(String url) {
    if (on(Database.MYSQL)) {
      MysqlXADataSource source = new MysqlXADataSource();
      source.setUrl(url);
      return source;
    }
    PGXADataSource source = new PGXADataSource();
    source.setUrl(url);
    return source;
  }
}
