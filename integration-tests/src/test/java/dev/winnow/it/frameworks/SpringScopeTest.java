package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.Report;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DuplicateKeyException;

/** One pool, with no limit in its URL, serves an import and everything else. */
class SpringScopeTest extends FrameworkCases {
  SpringScopeTest(Database kind) {
    super(kind);
  }

  @Test
  void onlyTheImportLeavesRowsOut() throws SQLException {
    createClaimTables(Keys.ASSIGNED);
    try (var application =
        BootApplication.builder()
            .sources(ClaimImport.class)
            .properties(
                "spring.datasource.url=" + undeclaredUrl(),
                "spring.datasource.hikari.maximum-pool-size=1")
            .run()) {
      Report report = application.getBean(ClaimImport.class).importClaims(DirtyClaims.ALL);

      assertThat(report.written()).isEqualTo(9);
      assertThat(report.rejected()).isEqualTo(6);
      assertThatThrownBy(() -> BootApplication.claimsOf(application).insertClaim(Claim.of(9, "A")))
          .isInstanceOf(DuplicateKeyException.class);
    }
    assertOnlyBadRowsWereLeftOut();
  }

  @Test
  void batchesNeedNoOption() {
    createClaimTables(Keys.ASSIGNED);
    try (var application = BootApplication.startOn(undeclaredUrl())) {
      BootApplication.inTransaction(application, spring -> spring.tableByTable(DirtyClaims.ALL));
    }
    assertOnlyBadRowsWereLeftOut();
  }
}
