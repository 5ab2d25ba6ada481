package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import java.util.List;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;

class FlywayTest extends MigrationCases {
  private static final String CLEAN = "classpath:frameworks/migrations/clean";
  private static final String BAD_SEED = "classpath:frameworks/migrations/bad-seed";

  FlywayTest(Database kind) {
    super(kind);
  }

  @Override
  void migrate(DataSource source, Scripts scripts) {
    Flyway.configure()
        .dataSource(source)
        .locations(scripts == Scripts.CLEAN ? new String[] {CLEAN} : new String[] {CLEAN, BAD_SEED})
        .load()
        .migrate();
  }

  @Override
  int scriptsDone() {
    return db.rows("SELECT version FROM flyway_schema_history WHERE success").size();
  }

  @Override
  List<String> badRowsForOwnTables() {
    return List.of(repeatIn("flyway_schema_history"));
  }

  @Test
  void aRenamedHistoryTableIsStrictOnlyWhenExcluded() {
    Flyway.configure().dataSource(source("")).table("versions").locations(CLEAN).load().migrate();

    assertThat(new JdbcTemplate(source("")).update(repeatIn("versions"))).isZero();
    assertThatThrownBy(
            () -> new JdbcTemplate(source("excludeTables=versions")).update(repeatIn("versions")))
        .isInstanceOf(DuplicateKeyException.class);
  }

  @Test
  void springBootMigratesStrictlyThroughTheWinnowUrl() {
    assertThatThrownBy(this::startBoot).hasCauseInstanceOf(FlywayException.class);

    assertThat(scriptsDone()).isEqualTo(2);
    assertThat(rejects()).isEmpty();
  }

  @Test
  void flywayItselfDoesNotKnowAWinnowUrl() {
    assertThatThrownBy(() -> Flyway.configure().dataSource(url(""), null, null).load().migrate())
        .isInstanceOf(FlywayException.class)
        .hasMessageContaining("jdbc:winnow:");
  }

  @Test
  void flywayTakesTheVendorsUrlWithWinnowsOptions() {
    String url = db.url("winnow.stopOnErrors=5&winnow.rejectFile=" + rejectFile);
    Flyway flyway =
        Flyway.configure()
            .driver("dev.winnow.WinnowDriver")
            .dataSource(url, null, null)
            .locations(CLEAN, BAD_SEED)
            .load();

    assertThatThrownBy(flyway::migrate).rootCause().hasMessageMatching("(?is).*duplicate.*");

    assertThat(scriptsDone()).isEqualTo(2);
    assertThat(rejects()).isEmpty();
    // Only Flyway's own calls are strict, which shows that its connections are Winnow's.
    JdbcTemplate application = new JdbcTemplate(flyway.getConfiguration().getDataSource());
    assertThat(application.update("INSERT INTO products (id) VALUES (1)")).isZero();
    assertThat(rejects()).hasSize(1);
  }

  private ConfigurableApplicationContext startBoot() {
    return BootApplication.builder()
        .properties(
            "spring.datasource.url=" + url(""),
            "spring.flyway.enabled=true",
            "spring.flyway.locations=" + CLEAN + "," + BAD_SEED)
        .run();
  }

  private static String repeatIn(String history) {
    return "INSERT INTO "
        + history
        + " (installed_rank, description, type, script, installed_by, execution_time, success)"
        + " VALUES (1, 'repeat', 'SQL', 'repeat.sql', 'test', 0, TRUE)";
  }
}
