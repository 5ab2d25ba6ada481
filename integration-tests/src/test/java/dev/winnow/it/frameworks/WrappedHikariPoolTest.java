package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.WinnowDataSource;
import dev.winnow.it.servers.Database;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** {@link WinnowDataSource} around a pool of the vendor's connections. */
class WrappedHikariPoolTest extends PoolCases {
  WrappedHikariPoolTest(Database kind) {
    super(kind);
  }

  @Override
  DataSource start(int stopOnErrors) {
    pool = Pools.ofOne(db.url());
    return WinnowDataSource.builder(pool)
        .option("stopOnErrors", stopOnErrors)
        .option("rejectFile", rejectFile)
        .build();
  }

  @Test
  void springBootSetsItsOptionsAsABean() {
    try (var application =
        BootApplication.builder()
            .sources(WrappedPool.class)
            .properties(
                "spring.config.location=classpath:frameworks/boot/bean.properties",
                "spring.datasource.url=" + db.url(),
                "REJECTS=" + rejectFile)
            .run()) {
      assertStops(
          () ->
              BootApplication.inTransaction(
                  application, spring -> spring.claimByClaim(DirtyClaims.ALL)));
    }

    assertThat(stored()).isEqualTo(DirtyClaims.GOOD_ROWS_BEFORE_THE_CUT);
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  @Configuration(proxyBeanMethods = false)
  static class WrappedPool {
    @Bean
    @ConfigurationProperties("spring.datasource.hikari")
    HikariDataSource pool(DataSourceProperties properties) {
      return properties.initializeDataSourceBuilder().type(HikariDataSource.class).build();
    }

    @Bean
    @Primary
    @ConfigurationProperties("winnow")
    WinnowDataSource dataSource(HikariDataSource pool) {
      return WinnowDataSource.builder(pool).build();
    }
  }
}
