package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class MicrometerTest extends FrameworkCases {
  MicrometerTest(Database kind) {
    super(kind);
  }

  @Test
  void theListenerCountsRowsRejectsAndStops() {
    createClaimTables(Keys.ASSIGNED);
    MeterRegistry registry = new SimpleMeterRegistry();
    DataSource source =
        wrap(new DriverManagerDataSource(db.url()))
            .option("stopOnErrors", 5)
            .option("onStop", "commit")
            .listener(new LoadMetrics(registry))
            .build();

    assertStops(
        () -> SpringClaims.inTransaction(source, spring -> spring.claimByClaim(DirtyClaims.ALL)));

    assertThat(registry.get("winnow.rows.written").counter().count()).isEqualTo(5);
    assertThat(registry.get("winnow.stops").counter().count()).isEqualTo(1);
    assertThat(registry.get("winnow.rejects").counters())
        .extracting(
            counter ->
                counter.getId().getTag("kind")
                    + " "
                    + counter.getId().getTag("table")
                    + " "
                    + (int) counter.count())
        .containsExactlyInAnyOrder(
            "DUPLICATE_PARENT claims 1",
            "ROLLED_BACK claims 1",
            "ORPHAN claim_lines 2",
            "PARENT_REJECTED claim_lines 2",
            "INVALID claim_lines 1",
            "ROLLED_BACK claim_lines 1");
  }
}
