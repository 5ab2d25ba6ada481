package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Spring Boot without a transaction: each call borrows a connection, and commits by itself. */
class JdbcTemplateAutoCommitTest extends FrameworkCases {
  JdbcTemplateAutoCommitTest(Database kind) {
    super(kind);
  }

  @Test
  void storesTheGoodRowsAndRecordsTheBad() {
    load("", SpringClaims::claimByClaim);

    assertOnlyBadRowsWereLeftOut();
  }

  @Test
  void storesTheGoodRowsTableByTableToo() {
    load("", SpringClaims::tableByTable);

    assertOnlyBadRowsWereLeftOut();
  }

  @Test
  void theStopCannotTakeBackAClaimThatAnEarlierCallCommitted() {
    Throwable thrown = assertStops(() -> load(DirtyClaims.LIMIT, SpringClaims::claimByClaim));

    assertThat(thrown).hasMessageContaining("auto-commit");
    assertThat(stored()).containsExactly("A a1", "A a3", "B b1", "C null");
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS);
  }

  private void load(String options, BiConsumer<SpringClaims, List<Claim>> way) {
    createClaimTables(Keys.ASSIGNED);
    // With one connection, every call adds to the same count.
    try (var application =
        BootApplication.startOn(url(options), "spring.datasource.hikari.maximum-pool-size=1")) {
      way.accept(BootApplication.claimsOf(application), DirtyClaims.ALL);
    }
  }
}
