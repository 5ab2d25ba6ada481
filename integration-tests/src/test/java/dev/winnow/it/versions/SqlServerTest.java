package dev.winnow.it.versions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Properties;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlServerTest extends IdentityCases {
  private FakeSqlServer server;

  SqlServerTest() {
    super(Database.H2);
  }

  @BeforeEach
  void start() throws SQLException {
    server = new FakeSqlServer(db.url());
    create("t (id INT PRIMARY KEY)");
  }

  @AfterEach
  void end() throws SQLException {
    if (server != null) {
      server.close();
    }
  }

  @Override
  String url(String options) {
    return server.winnowUrl(options);
  }

  /** The fake closes it. */
  @Override
  String closedIdentity() {
    return BY_DEFAULT;
  }

  @Test
  void aStopWritesParentsAgainWithTheirKeys() throws SQLException {
    assertStopKeepsTheFirstFamily(closedIdentity());
    assertThat(server.identityInsert).isFalse();
  }

  @Test
  void aStopCannotWriteAKeyAgainWithoutThePermission() throws SQLException {
    server.mayAlter = false;
    assertStopKeepsNothingAndSaysWhy();
  }

  @Test
  void aRowWithoutAColumnListPassesOverTheIdentity() throws SQLException {
    createTables(closedIdentity());
    Connection connection = load("maxErrors=0&onStop=commit");

    batch(connection, "p", row("a"), row("b"));
    batch(connection, "c", row(10, 1, 1), row(20, 2, 0));
    stop(connection::commit);

    assertThat(families()).containsExactly("a|10");
  }

  @Test
  void anErrorThatLeavesTheTransactionIsOneReject() throws SQLException {
    WinnowConnection connection = load("stopOnErrors=0");

    batch(connection, "t", row(1), row(2), row(3), row(3), row(4));
    failure("23000", () -> run(connection, "UPDATE t SET id = 1"));
    connection.commit();

    assertThat(ids("t")).containsExactly(1, 2, 3, 4);
    assertThat(rejected()).containsExactly("DUPLICATE_PARENT t 3");
  }

  @Test
  void aCleanLoadWorksUnderXactAbort() throws SQLException {
    WinnowConnection connection = load("stopOnErrors=0");

    run(connection, "SET XACT_ABORT ON");
    batch(connection, "t", row(1), row(2));
    connection.commit();

    assertThat(ids("t")).containsExactly(1, 2);
  }

  @ParameterizedTest
  @CsvSource({"stopOnErrors=0, true", "stopOnErrors=0, false", "tolerate=batches, true"})
  void aBadRowUnderXactAbortFailsTheLoadWithTheRemedy(String options, boolean batched)
      throws SQLException {
    WinnowConnection connection = load(options);
    run(connection, "SET XACT_ABORT ON");
    batch(connection, "t", row(1), row(2), row(3));

    SQLException lost =
        failure(
            "WN005",
            batched
                ? () -> batch(connection, "t", row(3), row(4))
                : () -> insert(connection, "t", 3));

    assertThat(lost.getMessage()).contains("2627", "SET XACT_ABORT OFF");
    assertThat(rejects()).isEmpty();
    failure("WN005", () -> batch(connection, "t", row(4), row(5)));
    assertNothingIsClaimed(connection);
  }

  @Test
  void underAutoCommitSuchACallStoresNothing() throws SQLException {
    WinnowConnection connection = connect(url("stopOnErrors=0"), new Properties());
    run(connection, "SET XACT_ABORT ON");

    failure("WN005", () -> batch(connection, "t", row(1), row(2), row(3), row(3), row(4)));
    batch(connection, "t", row(5), row(6));

    assertThat(ids("t")).containsExactly(5, 6);
    assertThat(connection.report().written()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UPDATE t SET id = 1", "INSERT INTO t SELECT id FROM t"})
  void anotherStatementsErrorUnderXactAbortTakesTheLoadWithIt(String sql) throws SQLException {
    WinnowConnection connection = load("stopOnErrors=0");
    run(connection, "SET XACT_ABORT ON");
    batch(connection, "t", row(1), row(2));
    Savepoint savepoint = connection.setSavepoint();

    failure("23000", () -> run(connection, sql));
    failure(() -> connection.rollback(savepoint));

    assertNothingIsClaimed(connection);
  }

  @Test
  void soItDoesWithWhatAStopHasLeft() throws SQLException {
    WinnowConnection connection = load("maxErrors=0");
    stop(() -> batch(connection, "t", row(1), row(2), row(2)));
    run(connection, "SET XACT_ABORT ON");

    failure("23000", () -> run(connection, "UPDATE t SET id = 1"));
    connection.commit();

    assertThat(ids("t")).isEmpty();
    assertThat(connection.report().written()).isZero();
  }

  @Test
  void aFailedConversionAlwaysEndsTheTransaction() throws SQLException {
    WinnowConnection connection = load("stopOnErrors=0");
    batch(connection, "t", row(1), row(2));

    assertThat(failure(() -> run(connection, "INSERT INTO t VALUES ('x')")).getErrorCode())
        .isEqualTo(245);
    connection.rollback();

    assertThat(rejects()).isEmpty();
    assertThat(connection.report().written()).isZero();
  }

  private void assertNothingIsClaimed(WinnowConnection connection) {
    failure("WN005", connection::commit);
    assertThat(ids("t")).isEmpty();
    assertThat(connection.report().written()).isZero();
  }
}
