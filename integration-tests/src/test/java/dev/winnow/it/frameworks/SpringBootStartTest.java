package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowDriver;
import dev.winnow.it.servers.Database;
import java.net.URI;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.jdbc.EmbeddedDatabaseConnection;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** How Spring Boot comes by Winnow. H2 is on the class path, where Boot would fall back to it. */
class SpringBootStartTest extends FrameworkCases {
  SpringBootStartTest(Database kind) {
    super(kind);
  }

  @Test
  void theDocumentedSettingsAreEnough() {
    createClaimTables(Keys.ASSIGNED);
    URI server = URI.create(db.url().substring("jdbc:".length()));
    SpringApplicationBuilder builder =
        BootApplication.builder()
            .properties(
                "spring.config.location=classpath:frameworks/boot/"
                    + server.getScheme()
                    + ".properties",
                "DB_HOST=" + server.getAuthority(),
                "DB_NAME=" + server.getPath().substring(1),
                "REJECTS=" + rejectFile);
    for (String setting : server.getQuery().split("&", -1)) {
      builder.properties("spring.datasource.hikari.data-source-properties." + setting);
    }

    try (var application = builder.run()) {
      assertStops(
          () ->
              BootApplication.inTransaction(
                  application, spring -> spring.tableByTable(DirtyClaims.ALL)));
    }

    assertThat(stored()).isEmpty();
    assertThat(recorded()).containsExactlyInAnyOrderElementsOf(DirtyClaims.BAD_ROWS_AND_THE_CUT);
  }

  @Test
  void aWinnowUrlChoosesWinnowsDriverThoughH2IsOnTheClassPath() {
    assertThat(EmbeddedDatabaseConnection.get(getClass().getClassLoader()))
        .isEqualTo(EmbeddedDatabaseConnection.H2);

    try (var application = BootApplication.startOn(url(""))) {
      assertThat(driverOf(application)).isEqualTo(WinnowDriver.class.getName());
      assertThat(goesThroughWinnow(application)).isTrue();
    }
  }

  @Test
  void aVendorsUrlIsLeftAlone() {
    try (var application = BootApplication.startOn(db.url())) {
      assertThat(driverOf(application)).isEqualTo(vendorDriver());
      assertThat(goesThroughWinnow(application)).isFalse();
    }
  }

  @Test
  void namingWinnowsDriverDoesNoHarm() {
    try (var application =
        BootApplication.startOn(
            url(""), "spring.datasource.driver-class-name=dev.winnow.WinnowDriver")) {
      assertThat(goesThroughWinnow(application)).isTrue();
    }
  }

  /** The command line ranks above every other source of settings, and the defaults below. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aVendorsDriverThatIsStillNamedIsRespectedAndRefusesTheUrl(boolean onTheCommandLine) {
    String setting = "spring.datasource.driver-class-name=" + vendorDriver();
    var builder = BootApplication.builder().properties("spring.datasource.url=" + url(""));

    try (var application =
        onTheCommandLine ? builder.run("--" + setting) : builder.properties(setting).run()) {
      assertThat(driverOf(application)).isEqualTo(vendorDriver());
      assertThatThrownBy(() -> goesThroughWinnow(application))
          .hasMessageContaining("claims to not accept jdbcUrl");
    }
  }

  private String vendorDriver() {
    return on(Database.MYSQL) ? "com.mysql.cj.jdbc.Driver" : "org.postgresql.Driver";
  }

  private static String driverOf(ApplicationContext application) {
    return application.getBean(HikariDataSource.class).getDriverClassName();
  }

  private static boolean goesThroughWinnow(ApplicationContext application) {
    return application
        .getBean(JdbcTemplate.class)
        .execute((Connection connection) -> connection.isWrapperFor(WinnowConnection.class));
  }
}
