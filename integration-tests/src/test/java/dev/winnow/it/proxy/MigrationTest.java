package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.it.servers.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import liquibase.UpdateSummaryEnum;
import liquibase.integration.spring.SpringLiquibase;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.DefaultResourceLoader;

/** Flyway and Liquibase through the proxy, on the pool that the application loads with. */
@ParameterizedClass
@CsvSource({
  "POSTGRESQL, '', ''",
  "POSTGRESQL, stopOnErrors=5, preferQueryMode=simple",
  "MYSQL, '', ''",
  "MYSQL, stopOnErrors=5, useServerPrepStmts=true",
  "MARIADB, '', ''"
})
class MigrationTest {
  private static final String CHANGE_LOG = "classpath:frameworks/migrations/long-seed.yaml";

  static {
    // Liquibase would otherwise report each run to its makers.
    System.setProperty("liquibase.analytics.enabled", "false");
  }

  @Parameter(0)
  Database kind;

  @Parameter(1)
  String options;

  @Parameter(2)
  String vendorOptions;

  private final HikariDataSource pool = new HikariDataSource();
  private ProxiedDatabase proxied;

  @BeforeEach
  void start() {
    proxied = ProxiedDatabase.undeclared(kind, options);
    pool.setJdbcUrl(proxied.url(vendorOptions));
    pool.setMaximumPoolSize(2);
  }

  @AfterEach
  void stop() {
    pool.close();
    if (proxied != null) {
      proxied.close();
    }
  }

  @Test
  void flyway() throws SQLException {
    check(
        () ->
            Flyway.configure()
                .dataSource(pool)
                .locations("classpath:frameworks/migrations/long-seed")
                .load()
                .migrate());
  }

  @Test
  void liquibase() throws SQLException {
    SpringLiquibase liquibase = new SpringLiquibase();
    liquibase.setAnalyticsEnabled(false);
    liquibase.setResourceLoader(new DefaultResourceLoader());
    liquibase.setDataSource(pool);
    liquibase.setChangeLog(CHANGE_LOG);
    liquibase.setShowSummary(UpdateSummaryEnum.OFF);
    check(liquibase::afterPropertiesSet);
  }

  private void check(ThrowingCallable migration) throws SQLException {
    assertThatThrownBy(migration).rootCause().hasMessageContaining("too long");
    assertThat(proxied.db().rows("SELECT id FROM colours")).isEmpty();
    assertThat(proxied.rejects()).isEmpty();
    try (Connection first = pool.getConnection();
        Connection second = pool.getConnection()) {
      for (Connection connection : new Connection[] {first, second}) {
        try (Statement load = connection.createStatement()) {
          load.execute("DELETE FROM colours");
          assertThat(load.executeUpdate("INSERT INTO colours VALUES (1, 'red'), (2, 'vermilion')"))
              .isEqualTo(1);
        }
      }
    }
  }
}
