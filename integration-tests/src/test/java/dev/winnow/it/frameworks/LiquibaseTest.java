package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import java.util.List;
import javax.sql.DataSource;
import liquibase.UpdateSummaryEnum;
import liquibase.exception.LiquibaseException;
import liquibase.integration.spring.SpringLiquibase;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;

class LiquibaseTest extends MigrationCases {
  private static final String CHANGE_LOG = "classpath:frameworks/migrations/changelog.yaml";

  static {
    // Liquibase would otherwise report each run to its makers.
    System.setProperty("liquibase.analytics.enabled", "false");
  }

  LiquibaseTest(Database kind) {
    super(kind);
  }

  @Override
  void migrate(DataSource source, Scripts scripts) throws LiquibaseException {
    SpringLiquibase liquibase = new SpringLiquibase();
    liquibase.setAnalyticsEnabled(false);
    liquibase.setResourceLoader(new DefaultResourceLoader());
    liquibase.setDataSource(source);
    liquibase.setChangeLog(CHANGE_LOG);
    liquibase.setContexts(scripts == Scripts.CLEAN ? "clean" : "bad-seed");
    liquibase.setShowSummary(UpdateSummaryEnum.OFF);
    liquibase.afterPropertiesSet();
  }

  @Override
  int scriptsDone() {
    return db.rows("SELECT id FROM DATABASECHANGELOG").size();
  }

  /** The history has no key to repeat, but it does refuse a NULL. */
  @Override
  List<String> badRowsForOwnTables() {
    return List.of(
        "INSERT INTO DATABASECHANGELOGLOCK (id, locked) VALUES (1, FALSE)",
        """
        INSERT INTO DATABASECHANGELOG (id, author, filename, dateexecuted, orderexecuted, exectype)
        VALUES (NULL, 'test', 'changelog.yaml', CURRENT_TIMESTAMP, 9, 'EXECUTED')
        """);
  }

  @Test
  void springBootMigratesStrictlyThroughAWinnowUrlOfLiquibasesOwn() {
    assertThatThrownBy(() -> startBoot("spring.liquibase.url=" + url("")))
        .hasCauseInstanceOf(LiquibaseException.class);

    assertThat(scriptsDone()).isEqualTo(2);
    assertThat(rejects()).isEmpty();
  }

  private ConfigurableApplicationContext startBoot(String ownUrl) {
    return BootApplication.startOn(
        url(""),
        ownUrl,
        "spring.liquibase.enabled=true",
        "spring.liquibase.analytics-enabled=false",
        "spring.liquibase.show-summary=off",
        "spring.liquibase.change-log=" + CHANGE_LOG);
  }
}
