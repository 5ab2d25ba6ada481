package dev.winnow.it.frameworks;

import java.util.function.Consumer;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** A Spring Boot application that knows nothing of Winnow: all its beans are Boot's defaults. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
class BootApplication {
  static {
    // Boot would otherwise configure the logging of the whole JVM again at each start.
    System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
  }

  /** Starts it on a URL, with any other settings as {@code name=value}. */
  static ConfigurableApplicationContext startOn(String url, String... settings) {
    return builder().properties("spring.datasource.url=" + url).properties(settings).run();
  }

  static SpringApplicationBuilder builder() {
    return new SpringApplicationBuilder(BootApplication.class)
        .bannerMode(Banner.Mode.OFF)
        .registerShutdownHook(false)
        .properties(
            // A test of one of these turns it on again.
            "spring.flyway.enabled=false",
            "spring.liquibase.enabled=false",
            "spring.autoconfigure.exclude=" + HibernateJpaAutoConfiguration.class.getName(),
            "spring.datasource.hikari.minimum-idle=1");
  }

  static void inTransaction(ApplicationContext application, Consumer<SpringClaims> work) {
    application
        .getBean(TransactionTemplate.class)
        .executeWithoutResult(status -> work.accept(claimsOf(application)));
  }

  static SpringClaims claimsOf(ApplicationContext application) {
    return new SpringClaims(application.getBean(JdbcTemplate.class));
  }
}
