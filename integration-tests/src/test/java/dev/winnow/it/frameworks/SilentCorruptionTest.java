package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.it.frameworks.ClaimsJob.Order;
import dev.winnow.it.frameworks.HibernateClaims.Batching;
import dev.winnow.it.frameworks.HibernateClaims.Ids;
import dev.winnow.it.servers.Database;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionTemplate;

/** Six ways in which a wrapper that merely skips failing inserts would store wrong data. */
class SilentCorruptionTest extends FrameworkCases {
  private static final List<Claim> REPEAT_IN_THE_MIDDLE =
      List.of(Claim.of(1, "A", "a1"), Claim.of(2, "A", "r1"), Claim.of(3, "B", "b1"));

  /** The second error stops the load, and it comes after a good claim. */
  private static final List<Claim> GOOD_THEN_BAD =
      List.of(
          Claim.of(1, "A", "a1"),
          Claim.of(2, "B").withUnknownProduct("b1").withUnknownProduct("b2"));

  SilentCorruptionTest(Database kind) {
    super(kind);
  }

  @Test
  void generatedKeysDoNotShiftPastASkippedRowOfABatch() {
    createClaimTables(Keys.GENERATED);

    MyBatisClaims.batchWithGeneratedKeys(url(""), REPEAT_IN_THE_MIDDLE);

    assertTheRepeatsLineJoinedNoClaim();
  }

  @Test
  void generatedKeysDoNotShiftPastASkippedRowOfOneStatement() {
    createClaimTables(Keys.GENERATED);

    MyBatisClaims.foreachWithGeneratedKeys(url(""), REPEAT_IN_THE_MIDDLE);

    assertTheRepeatsLineJoinedNoClaim();
  }

  @Test
  void linesOfARepeatedPrimaryKeyDoNotJoinTheStoredClaim() throws IOException {
    createClaimTables(Keys.ASSIGNED);
    db.execute("INSERT INTO claims VALUES (2, 'OLD')");
    List<Claim> claims = List.of(Claim.of(1, "A", "a1"), Claim.of(2, "NEW", "n1"));

    HibernateClaims.persist(url(""), Ids.ASSIGNED, Batching.ORDER_INSERTS, claims);

    assertThat(stored()).containsExactly("A a1", "OLD null");
    assertThat(recorded()).containsExactly("DUPLICATE_PARENT NEW", "PARENT_REJECTED n1");
  }

  @Test
  void theLastKeyAfterASkippedClaimIsNotThatOfTheClaimBefore() {
    createClaimTables(Keys.GENERATED);

    MyBatisClaims.rowByRowWithSelectKey(url(""), REPEAT_IN_THE_MIDDLE);

    assertTheRepeatsLineJoinedNoClaim();
  }

  /** Spark's writer works like this: a connection and a commit for each attempt at a task. */
  @Test
  void aTaskThatIsRetriedAfterTheStopStoresNoRowTwice() throws SQLException {
    create("readings (id INT, amount INT CHECK (amount > 0))");
    Object[][] partition = {row(1, 10), row(2, 10), row(3, -1), row(4, -1)};

    for (int attempt = 0; attempt < 3; attempt++) {
      try (Connection task = open("stopOnErrors=1")) {
        stop(
            () -> {
              batch(task, "readings", partition);
              task.commit();
            });
      }
    }
    assertThat(ids("readings")).isEmpty();

    try (Connection task = open("stopOnErrors=2")) {
      batch(task, "readings", partition);
      task.commit();
    }
    assertThat(ids("readings")).containsExactly(1, 2);
  }

  @Test
  void aFaultTolerantStepThatScansAfterTheStopStoresNoRowTwice() throws Exception {
    create(
        "claims (id INT, reference VARCHAR(8))",
        """
        claim_lines (id INT, claim_id INT, label VARCHAR(8), product_id INT CHECK (product_id = 1),
          amount INT)
        """);

    try (HikariDataSource pool = Pools.of(2, url("stopOnErrors=1"))) {
      StepExecution step =
          new ClaimsJob(pool, kind, Order.CLAIM_BY_CLAIM)
              .run(GOOD_THEN_BAD, 2, SpringBatchTest::skipEveryDataAccessException);

      assertThat(step.getWriteSkipCount()).isOne();
    }
    assertThat(ids("claims")).containsExactly(1);
    assertThat(ids("claim_lines")).containsExactly(101);
  }

  /** This manager does not roll back when a commit fails. It only turns auto-commit on again. */
  @Test
  void springsCleanupAfterAStopFromCommitStoresNothing() {
    createClaimTables(Keys.ASSIGNED);
    List<Claim> claims = List.of(Claim.of(1, "A"), Claim.of(2, "A"), Claim.of(3, "B"));

    try (HikariDataSource pool = Pools.ofOne(url("maxErrors=0"))) {
      Throwable thrown =
          assertStops(
              () ->
                  new TransactionTemplate(new DataSourceTransactionManager(pool))
                      .executeWithoutResult(status -> new SpringClaims(pool).insertClaims(claims)));

      assertThat(thrown).isInstanceOf(TransactionSystemException.class);
    }
    assertThat(stored()).isEmpty();
  }

  @Test
  void wronglyQuotedSqlFailsTheLoadAndBlamesNoRow() {
    createClaimTables(Keys.ASSIGNED);
    String otherVendorsQuotes =
        on(Database.MYSQL)
            ? "INSERT INTO claims (\"id\", \"reference\") VALUES (?, ?)"
            : "INSERT INTO claims (`id`, `reference`) VALUES (?, ?)";
    JdbcTemplate jdbc = new JdbcTemplate(new DriverManagerDataSource(url("")));

    assertThatThrownBy(
            () -> jdbc.batchUpdate(otherVendorsQuotes, List.of(row(1, "A"), row(2, "B"))))
        .isInstanceOf(BadSqlGrammarException.class);
    assertThat(stored()).isEmpty();
    assertThat(rejects()).isEmpty();
  }

  private void assertTheRepeatsLineJoinedNoClaim() {
    assertThat(stored()).containsExactly("A a1", "B b1");
    assertThat(recorded()).containsExactly("DUPLICATE_PARENT A", "PARENT_REJECTED r1");
  }
}
