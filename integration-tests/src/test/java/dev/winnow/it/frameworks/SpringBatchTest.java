package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.cli.Winnow;
import dev.winnow.it.frameworks.ClaimsJob.Order;
import dev.winnow.it.servers.Database;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

class SpringBatchTest extends FrameworkCases {
  private static final int TWO_CLAIMS = 2;
  private static final int ALL_CLAIMS = DirtyClaims.ALL.size();

  private static final String LIMIT_FOR_THE_JOB = DirtyClaims.LIMIT + "&run=claims";

  private HikariDataSource pool;

  SpringBatchTest(Database kind) {
    super(kind);
  }

  @BeforeEach
  void createTables() {
    createClaimTables(Keys.ASSIGNED);
  }

  @AfterEach
  void closePool() {
    if (pool != null) {
      pool.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void storesTheGoodRowsAndCountsEveryItemAsWritten(Order order) throws Exception {
    StepExecution step = job("", order).run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {});

    assertThat(step.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    assertOnlyBadRowsWereLeftOut();
    assertThat(db.rows("SELECT status, write_count, write_skip_count FROM BATCH_STEP_EXECUTION"))
        .containsExactly("COMPLETED|5|0");
  }

  @Test
  void aFaultTolerantStepHasNothingLeftToSkip() throws Exception {
    StepExecution step =
        job("").run(DirtyClaims.ALL, TWO_CLAIMS, SpringBatchTest::skipEveryDataAccessException);

    assertThat(step.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    assertThat(step.getRollbackCount()).isZero();
    assertOnlyBadRowsWereLeftOut();
  }

  @ParameterizedTest
  @EnumSource
  void theStopFailsTheStepAndRollsBackItsChunk(Order order) throws Exception {
    StepExecution step =
        job(LIMIT_FOR_THE_JOB, order).run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {});

    assertFailedOnTheStop(step);
    assertThat(stored()).containsExactly("A a1", "A a3");
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  @ParameterizedTest
  @EnumSource
  void skipHierarchyDropsWholeClaimsAndSparesTheRepositorysUpdates(Order order) throws Exception {
    List<Claim> claims =
        List.of(
            Claim.of(1, "A", "a1"),
            Claim.of(2, "B", "b1").withUnknownProduct("b2"),
            Claim.of(3, "C", "c1").withNegativeAmount("c2"),
            Claim.of(4, "D", "d1"));

    StepExecution step =
        job("onHierarchyError=skipHierarchy", order).run(claims, TWO_CLAIMS, plain -> {});

    assertThat(step.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    assertThat(stored()).containsExactly("A a1", "D d1");
    assertThat(db.rows("SELECT status, write_count FROM BATCH_STEP_EXECUTION"))
        .containsExactly("COMPLETED|4");
  }

  @Test
  void aroundThePoolEachChunkHasItsOwnCount() throws Exception {
    DataSource source = wrap(poolOn(db.url())).option("stopOnErrors", 4).build();

    StepExecution step =
        new ClaimsJob(source, kind, Order.CLAIM_BY_CLAIM)
            .run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {});

    assertThat(step.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    assertOnlyBadRowsWereLeftOut();
  }

  @ParameterizedTest
  @EnumSource
  void aRestartGoesOnFromTheChunkThatStopped(Order order) throws Exception {
    ClaimsJob job = job(LIMIT_FOR_THE_JOB, order);
    assertFailedOnTheStop(job.run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {}));

    resetTheRun();
    StepExecution restart = job.run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {});

    assertThat(restart.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS);
    assertThat(recorded()).filteredOn("INVALID b2"::equals).hasSize(2);
  }

  @Test
  void aRestartSendsAgainWhatAStopHasCommitted() throws Exception {
    ClaimsJob job = job(LIMIT_FOR_THE_JOB + "&onStop=commit");
    assertFailedOnTheStop(job.run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {}));
    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS_BEFORE_THE_CUT);

    resetTheRun();
    job.run(DirtyClaims.ALL, TWO_CLAIMS, plain -> {});

    assertThat(recorded()).contains("DUPLICATE_PARENT B", "PARENT_REJECTED b1");
  }

  @Test
  void aStepThatSkipsEveryDataAccessExceptionSwallowsTheStop() throws Exception {
    StepExecution step =
        job(DirtyClaims.LIMIT)
            .run(DirtyClaims.ALL, ALL_CLAIMS, SpringBatchTest::skipEveryDataAccessException);

    assertThat(step.getStatus()).isEqualTo(BatchStatus.COMPLETED);
    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS);
  }

  @ParameterizedTest
  @EnumSource
  void aSkipPolicyCanLetTheStopThrough(Order order) throws Exception {
    StepExecution outcome =
        job(LIMIT_FOR_THE_JOB, order)
            .run(
                DirtyClaims.ALL,
                TWO_CLAIMS,
                step -> {
                  step.faultTolerant()
                      .skipPolicy(
                          (failure, skipped) ->
                              failure instanceof DataAccessException && !Stops.isStop(failure));
                });

    assertFailedOnTheStop(outcome);
    assertThat(stored()).containsExactly("A a1", "A a3");
  }

  @Test
  void theRepositorysTablesAreStrict() throws Exception {
    job("").run(List.of(), ALL_CLAIMS, plain -> {});
    JdbcTemplate jdbc = new JdbcTemplate(pool);
    String repeat = "INSERT INTO BATCH_JOB_INSTANCE VALUES (?, 0, 'other', 'other')";
    Long taken = jdbc.queryForObject("SELECT job_instance_id FROM BATCH_JOB_INSTANCE", Long.class);

    assertThatThrownBy(() -> jdbc.update(repeat, taken)).isInstanceOf(DuplicateKeyException.class);
    assertThat(rejects()).isEmpty();
  }

  static void skipEveryDataAccessException(ChunkOrientedStepBuilder<Claim, Claim> step) {
    step.faultTolerant().skip(DataAccessException.class).skipLimit(100);
  }

  private ClaimsJob job(String options) throws Exception {
    return job(options, Order.CLAIM_BY_CLAIM);
  }

  private ClaimsJob job(String options, Order order) throws Exception {
    return new ClaimsJob(poolOn(url(options)), kind, order);
  }

  /** On MySQL the repository takes its ids over a second connection. */
  private DataSource poolOn(String url) {
    pool = Pools.of(2, url);
    return pool;
  }

  private void resetTheRun() {
    assertThat(Winnow.commandLine().execute("runs", "reset", "--run", "claims", "--url", db.url()))
        .isZero();
  }

  private void assertFailedOnTheStop(StepExecution step) {
    assertThat(step.getFailureExceptions()).anyMatch(Stops::isStop);
    assertThat(db.rows("SELECT status FROM BATCH_JOB_EXECUTION")).containsExactly("FAILED");
  }
}
