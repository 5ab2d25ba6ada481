package dev.winnow.it.frameworks.springdata;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.Banner;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A running Spring Data JPA application with a database of its own. It uses only what Boot 3 and 4
 * have in common, since the build runs it on both.
 */
final class Shop implements AutoCloseable {
  enum Front {
    DRIVER,
    PROXY
  }

  /** How it makes its tables and keys, and sends its rows. */
  enum Style {
    IDENTITY(FLYWAY),
    IDENTITY_BATCHED(FLYWAY + BATCHED),
    SEQUENCE(SEQUENCES),
    SEQUENCE_BATCHED(SEQUENCES + BATCHED),
    /** With the client's options that guides to Hibernate and HikariCP advise. */
    SEQUENCE_REWRITTEN(SEQUENCES + BATCHED);

    private final String settings;

    Style(String settings) {
      this.settings = settings;
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @EnableJpaRepositories
  @Import(OrderImport.class)
  static class Application {}

  private static final String FLYWAY =
      """
      spring.jpa.hibernate.ddl-auto=validate
      """;
  private static final String SEQUENCES =
      """
      spring.flyway.enabled=false
      spring.jpa.hibernate.ddl-auto=update
      spring.jpa.properties.hibernate.hbm2ddl.halt_on_error=true
      spring.jpa.mapping-resources=frameworks/springdata/sequence-ids.xml
      """;
  private static final String BATCHED =
      """
      spring.jpa.properties.hibernate.jdbc.batch_size=50
      spring.jpa.properties.hibernate.order_inserts=true
      """;

  static {
    // Boot would otherwise configure the logging of the whole JVM again at each start.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
  }

  final TestDatabase db;
  private final Path rejectFile;
  private final ProxiedDatabase proxy;
  private final ConfigurableApplicationContext application;

  /** The limit is an option such as {@code stopOnErrors=5}, or empty. */
  Shop(Database kind, Front front, Style style, String limit, Path rejectFile) {
    assertThat(SpringBootVersion.getVersion()).startsWith(System.getProperty("winnow.boot", "4"));
    this.db = kind.create();
    this.rejectFile = rejectFile;
    String options = "rejectFile=" + rejectFile + (limit.isEmpty() ? "" : "&" + limit);
    String client = style == Style.SEQUENCE_REWRITTEN ? tunedClient(kind) : "";
    this.proxy = front == Front.PROXY ? ProxiedDatabase.undeclaredBefore(db, options) : null;
    String url =
        proxy != null
            ? proxy.url(client)
            : db.winnowUrl(client.isEmpty() ? options : options + "&" + client);
    this.application =
        new SpringApplicationBuilder(Application.class)
            .bannerMode(Banner.Mode.OFF)
            .registerShutdownHook(false)
            .properties(style.settings.lines().toArray(String[]::new))
            .properties(
                "spring.datasource.url=" + url,
                "spring.flyway.locations=classpath:frameworks/springdata/"
                    + (kind == Database.MARIADB ? "mysql" : "{vendor}"),
                "spring.datasource.hikari.minimum-idle=1",
                "spring.liquibase.enabled=false")
            .run();
  }

  private static String tunedClient(Database kind) {
    return kind == Database.POSTGRESQL
        ? "reWriteBatchedInserts=true"
        : "rewriteBatchedStatements=true&useServerPrepStmts=true&cachePrepStmts=true";
  }

  OrderRepository orders() {
    return application.getBean(OrderRepository.class);
  }

  OrderImport importer() {
    return application.getBean(OrderImport.class);
  }

  void inTransaction(Runnable work) {
    application.getBean(TransactionTemplate.class).executeWithoutResult(status -> work.run());
  }

  /**
   * Each committed line after its order, as {@code A|new|A/0}, with "null" where either is alone.
   */
  List<String> stored() {
    return db.rows(
        """
        SELECT reference, status, label FROM orders LEFT JOIN order_lines ON order_id = orders.id
        UNION ALL SELECT NULL, NULL, label FROM order_lines WHERE order_id IS NULL
        """);
  }

  List<JsonNode> rejects() {
    return Cases.read(rejectFile);
  }

  @Override
  public void close() {
    try (db;
        proxy) {
      application.close();
    }
  }
}
