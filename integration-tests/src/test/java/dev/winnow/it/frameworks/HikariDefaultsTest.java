package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Winnow URL inside a pool that, as by default, does not tell the driver of borrowings. */
class HikariDefaultsTest extends PoolCases {
  HikariDefaultsTest(Database kind) {
    super(kind);
  }

  @Override
  DataSource start(int stopOnErrors) {
    pool = Pools.ofOne(url("stopOnErrors=" + stopOnErrors));
    return pool;
  }

  @Test
  void theCountRunsOnFromOneBorrowerToTheNext() {
    DataSource source = start(2);

    assertStops(() -> loadApart(source, "A", "B"));

    assertThat(stored()).containsExactly("A ok");
  }

  @Test
  void theCountCanBeScopedToTheTransaction() {
    pool = Pools.ofOne(url("stopOnErrors=2&errorScope=transaction"));

    loadApart(pool, "A", "B", "C");

    assertThat(stored()).containsExactly("A ok", "B ok", "C ok");
  }

  @ParameterizedTest
  @ValueSource(strings = {"errorScope=connection", "errorScope=transaction"})
  void aRejectedClaimIsRememberedForTheNextBorrower(String scope) {
    pool = Pools.ofOne(url(scope));

    sendALineAfterARepeatOfItsClaimsId(pool);

    assertThat(stored()).containsExactly("OLD null");
    assertThat(recorded()).containsExactly("DUPLICATE_PARENT NEW", "PARENT_REJECTED late");
  }
}
