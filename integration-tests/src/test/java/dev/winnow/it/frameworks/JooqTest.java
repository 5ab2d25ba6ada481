package dev.winnow.it.frameworks;

import static dev.winnow.it.frameworks.JooqTables.CLAIMS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.it.frameworks.JooqTables.ClaimRecord;
import dev.winnow.it.servers.Database;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

class JooqTest extends DirtyLoadCases {
  JooqTest(Database kind) {
    super(kind, org.jooq.exception.DataAccessException.class);
  }

  static List<LoadMethod> loadMethods() {
    return List.of(
        new LoadMethod("batchInsert", Keys.ASSIGNED, JooqClaims::batchInsert),
        new LoadMethod("batch of queries", Keys.ASSIGNED, JooqClaims::batchOfQueries),
        new LoadMethod("store", Keys.GENERATED, JooqClaims::store),
        new LoadMethod("returning", Keys.GENERATED, JooqClaims::returning));
  }

  @Test
  void aSkippedRecordCountsAsStoredAndGetsANegativeKey() {
    createClaimTables(Keys.GENERATED);
    db.execute("INSERT INTO claims (reference) VALUES ('A')");

    JooqClaims.inTransaction(
        url(""),
        jooq -> {
          ClaimRecord repeat = JooqClaims.recordOf(jooq, Claim.of(0, "A"));
          assertThat(repeat.store()).isOne();
          assertThat(repeat.get(CLAIMS.id)).isNegative();
        });
  }

  @Test
  void aSkippedRecordOfABatchCountsAsUnknown() {
    createClaimTables(Keys.GENERATED);

    JooqClaims.inTransaction(
        url(""),
        jooq -> {
          ClaimRecord first = JooqClaims.recordOf(jooq, Claim.of(0, "A"));
          ClaimRecord repeat = JooqClaims.recordOf(jooq, Claim.of(0, "A"));
          assertThat(jooq.batchInsert(first, repeat).execute())
              .containsExactly(1, Statement.SUCCESS_NO_INFO);
        });
  }

  @Test
  void storingASkippedRecordAgainDoesNotOverwriteAStoredRowWithTheSameId() {
    createClaimTables(Keys.ASSIGNED);
    db.execute("INSERT INTO claims VALUES (1, 'OLD')");

    Throwable thrown =
        catchThrowable(
            () ->
                JooqClaims.inTransaction(
                    url(""),
                    jooq -> {
                      ClaimRecord repeat =
                          JooqClaims.recordOf(jooq, Claim.of(1, "NEW")).with(CLAIMS.id, 1);
                      repeat.store();
                      repeat.with(CLAIMS.reference, "RENAMED").store();
                    }));

    assertThat(stored()).containsExactly("OLD null");
    // Where jOOQ saw a count of 0 it inserts again, and that row is skipped too.
    if (on(Database.MYSQL)) {
      assertThat(recorded()).containsExactly("DUPLICATE_PARENT NEW", "DUPLICATE_PARENT RENAMED");
    } else {
      assertThat(thrown).rootCause().hasFieldOrPropertyWithValue("SQLState", "WN003");
    }
  }
}
