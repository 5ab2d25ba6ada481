package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import java.sql.Statement;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.SQLWarningException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.support.TransactionTemplate;

/** Spring Boot's own HikariCP, JdbcTemplate and transaction manager, with only the URL changed. */
class JdbcTemplateTest extends DirtyLoadCases {
  JdbcTemplateTest(Database kind) {
    super(kind, UncategorizedSQLException.class, TransactionSystemException.class);
  }

  static List<LoadMethod> loadMethods() {
    return List.of(
        loadMethod("table by table", Keys.ASSIGNED, SpringClaims::tableByTable),
        loadMethod("claim by claim", Keys.ASSIGNED, SpringClaims::claimByClaim),
        loadMethod("a batch with a KeyHolder", Keys.GENERATED, SpringClaims::withBatchKeyHolder),
        loadMethod("SimpleJdbcInsert", Keys.GENERATED, SpringClaims::withSimpleJdbcInsert));
  }

  private static LoadMethod loadMethod(
      String name, Keys keys, BiConsumer<SpringClaims, List<Claim>> load) {
    return new LoadMethod(
        name,
        keys,
        (url, claims) -> {
          try (var application = BootApplication.startOn(url)) {
            BootApplication.inTransaction(application, spring -> load.accept(spring, claims));
          }
        });
  }

  @Test
  void catchingTheStopInsideTheTransactionKeepsTheEarlierClaims() {
    createClaimTables(Keys.ASSIGNED);

    try (var application = BootApplication.startOn(url(DirtyClaims.LIMIT))) {
      TransactionTemplate transactions = application.getBean(TransactionTemplate.class);
      SpringClaims loader = BootApplication.claimsOf(application);
      List<Claim> claims = DirtyClaims.ALL;
      transactions.executeWithoutResult(
          status -> {
            try {
              loader.claimByClaim(claims);
            } catch (DataAccessException failure) {
              if (!Stops.isStop(failure)) {
                throw failure;
              }
            }
          });
    }

    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS_BEFORE_THE_CUT);
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  @Test
  void aNestedTransactionRollsBackOnlyItsOwnClaims() {
    createClaimTables(Keys.ASSIGNED);

    try (var application = BootApplication.startOn(url(DirtyClaims.LIMIT))) {
      var nested = new TransactionTemplate(application.getBean(PlatformTransactionManager.class));
      nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
      BootApplication.inTransaction(
          application,
          spring -> {
            spring.claimByClaim(List.of(Claim.of(1, "A", "a1").withUnknownProduct("a2")));
            nested.executeWithoutResult(
                status -> {
                  spring.claimByClaim(List.of(Claim.of(2, "B", "b1")));
                  status.setRollbackOnly();
                });
            spring.claimByClaim(List.of(Claim.of(3, "C", "c1")));
          });
    }

    assertThat(stored()).containsExactly("A a1", "C c1");
    assertThat(recorded()).containsExactly("ORPHAN a2");
  }

  @Test
  void aSkippedRowCountsAsNoneAloneAndAsUnknownInABatch() {
    createClaimTables(Keys.ASSIGNED);
    SpringClaims spring = new SpringClaims(new DriverManagerDataSource(url("")));

    assertThat(spring.insertClaims(List.of(Claim.of(1, "A"), Claim.of(2, "A"))))
        .containsExactly(1, Statement.SUCCESS_NO_INFO);
    assertThat(spring.insertClaim(Claim.of(3, "A"))).isZero();
  }

  @Test
  void warningsFailALoadThatDoesNotIgnoreThem() {
    createClaimTables(Keys.ASSIGNED);

    try (var application =
        BootApplication.startOn(
            url("warnings=true"), "spring.jdbc.template.ignore-warnings=false")) {
      assertThatThrownBy(
              () ->
                  BootApplication.inTransaction(
                      application, spring -> spring.tableByTable(DirtyClaims.ALL)))
          .isInstanceOf(SQLWarningException.class);
    }

    assertThat(stored()).isEmpty();
  }
}
