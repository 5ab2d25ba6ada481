package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** What a pool's borrowers see, wherever Winnow stands. The pool has one connection. */
abstract class PoolCases extends FrameworkCases {
  private static final List<Claim> NEXT_LOAD =
      List.of(Claim.of(8, "X", "x1").withUnknownProduct("x2").withUnknownProduct("x3"));

  /** What a borrower does about a stop before it returns the connection. */
  enum AfterTheStop {
    ROLLS_BACK,
    COMMITS,
    DOES_NOTHING
  }

  HikariDataSource pool;

  PoolCases(Database kind) {
    super(kind);
  }

  /** Starts {@link #pool}, and gives the data source from which the application borrows. */
  abstract DataSource start(int stopOnErrors);

  @BeforeEach
  void createTables() {
    createClaimTables(Keys.GENERATED);
  }

  @AfterEach
  void closePool() {
    if (pool != null) {
      pool.close();
    }
  }

  @Test
  void storesTheGoodRowsAndRecordsTheBad() {
    SpringClaims.inTransaction(start(0), spring -> spring.tableByTable(DirtyClaims.ALL));

    assertOnlyBadRowsWereLeftOut();
  }

  @Test
  void generatedKeysStayWithTheirRows() {
    SpringClaims.inTransaction(start(0), spring -> spring.withBatchKeyHolder(DirtyClaims.ALL));

    assertOnlyBadRowsWereLeftOut();
  }

  @ParameterizedTest
  @EnumSource
  void aConnectionThatMetAStopStaysInThePoolAndIsCleanForTheNextBorrower(AfterTheStop borrower)
      throws SQLException {
    DataSource source = start(5);
    long session = sessionOf(source);

    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      SpringClaims spring = new SpringClaims(new SingleConnectionDataSource(connection, true));
      assertStops(() -> spring.claimByClaim(DirtyClaims.ALL));
      if (borrower == AfterTheStop.ROLLS_BACK) {
        connection.rollback();
      } else if (borrower == AfterTheStop.COMMITS) {
        connection.commit();
      }
    }
    SpringClaims.inTransaction(source, spring -> spring.claimByClaim(NEXT_LOAD));

    assertThat(stored())
        .isEqualTo(
            borrower == AfterTheStop.COMMITS
                ? List.of("A a1", "A a3", "B b1", "X x1")
                : List.of("X x1"));
    assertThat(sessionOf(source)).isEqualTo(session);
  }

  @Test
  void aStopFromCommitLeavesNothingForTheNextBorrowerToCommit() throws SQLException {
    DataSource source = start(5);
    long session = sessionOf(source);

    try (Connection connection = source.getConnection()) {
      connection.setAutoCommit(false);
      new SpringClaims(new SingleConnectionDataSource(connection, true))
          .tableByTable(DirtyClaims.ALL);
      stop(connection::commit);
    }
    SpringClaims.inTransaction(source, spring -> spring.claimByClaim(NEXT_LOAD));

    assertThat(stored()).containsExactly("X x1");
    assertThat(sessionOf(source)).isEqualTo(session);
  }

  @Test
  void aStopUnderAutoCommitDoesNotOutliveItsBorrowing() throws SQLException {
    DataSource source = start(1);
    long session = sessionOf(source);

    assertStops(() -> new SpringClaims(source).claimByClaim(NEXT_LOAD));
    new SpringClaims(source).claimByClaim(List.of(Claim.of(9, "Y", "y1").withNegativeAmount("y2")));

    assertThat(stored()).containsExactly("X null", "Y y1");
    assertThat(sessionOf(source)).isEqualTo(session);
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

  @Test
  void theNextBorrowersLineDoesNotJoinAStoredClaimInPlaceOfARejectedOne() {
    DataSource source = start(0);
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");
    Claim repeat = Claim.of(1, "NEW", "late");
    new SpringClaims(source).insertClaim(repeat);

    assertThatThrownBy(() -> new SpringClaims(source).insertLines(repeat.lines()))
        .rootCause()
        .hasFieldOrPropertyWithValue("SQLState", "WN003");

    assertThat(stored()).containsExactly("OLD null");
  }

  @Test
  void aScopeThatIsLeftOpenEndsWithItsBorrowing() throws SQLException {
    DataSource source = start(0);
    try (Connection connection = source.getConnection()) {
      connection.unwrap(WinnowConnection.class).scope(Map.of("tolerate", "none"));
    }

    SpringClaims.inTransaction(source, spring -> spring.tableByTable(DirtyClaims.ALL));

    assertOnlyBadRowsWereLeftOut();
  }

  @Test
  void anApplicationThatClearsWarningsKeepsItsReport() throws SQLException {
    try (Connection connection = start(0).getConnection()) {
      new SpringClaims(new SingleConnectionDataSource(connection, true))
          .insertClaim(Claim.of(1, "A"));
      connection.clearWarnings();

      assertThat(connection.unwrap(WinnowConnection.class).report().written()).isOne();
    }
  }

  /** Loads claims that each have two errors, each in a borrowing and a transaction of its own. */
  private static void loadApart(DataSource source, String... references) {
    for (int i = 0; i < references.length; i++) {
      Claim claim =
          Claim.of(i + 1, references[i], "ok").withUnknownProduct("1st").withUnknownProduct("2nd");
      SpringClaims.inTransaction(source, spring -> spring.claimByClaim(List.of(claim)));
    }
  }

  /** The server's name for the physical connection. */
  private long sessionOf(DataSource source) throws SQLException {
    try (Connection connection = source.getConnection()) {
      return numbers(
              connection, on(Database.MYSQL) ? "SELECT CONNECTION_ID()" : "SELECT pg_backend_pid()")
          .get(0);
    }
  }
}
