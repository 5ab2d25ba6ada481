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

    assertLoadedCallByCall();
  }

  @Test
  void storesTheGoodRowsTableByTableToo() {
    load("", SpringClaims::tableByTable);

    assertLoadedCallByCall();
  }

  @Test
  void theStopCannotTakeBackAClaimThatAnEarlierCallCommitted() {
    Throwable thrown =
        assertStops(() -> load(DirtyClaims.LIMIT + "&run=claims", SpringClaims::claimByClaim));

    assertThat(thrown).hasMessageContaining("auto-commit");
    assertThat(stored()).containsExactly("A a1", "A a3", "B b1", "C null");
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS);
  }

  private void load(String options, BiConsumer<SpringClaims, List<Claim>> way) {
    createClaimTables(Keys.ASSIGNED);

    try (var application = BootApplication.startOn(url(options))) {
      way.accept(BootApplication.claimsOf(application), DirtyClaims.ALL);
    }
  }

  /** Each call is a borrowing, so without a run the lines of a skipped claim are plain orphans. */
  private void assertLoadedCallByCall() {
    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS);
    assertThat(recorded())
        .containsExactlyInAnyOrder(
            "ORPHAN a2", "DUPLICATE_PARENT A", "ORPHAN r1", "ORPHAN r2", "INVALID b2", "ORPHAN c2");
  }
}
