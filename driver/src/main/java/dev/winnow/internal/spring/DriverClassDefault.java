package dev.winnow.internal.spring;

import dev.winnow.WinnowDriver;
import dev.winnow.internal.options.WinnowUrl;
import java.util.HashMap;
import java.util.Map;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/**
 * Names the driver class for a Winnow URL, which Spring Boot cannot work out. It uses only Spring's
 * own interfaces, as Boot's have moved between versions.
 */
public final class DriverClassDefault
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  private static final Map<String, String> DRIVER_FOR_URL =
      Map.of(
          "spring.datasource.url", "spring.datasource.driver-class-name",
          "spring.liquibase.url", "spring.liquibase.driver-class-name");

  /** Waits until the context has all its property sources. */
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    context.addBeanFactoryPostProcessor(beans -> addDefaults(context.getEnvironment()));
  }

  private static void addDefaults(ConfigurableEnvironment environment) {
    Map<String, Object> defaults = new HashMap<>();
    DRIVER_FOR_URL.forEach(
        (url, driver) -> {
          // Unlike getProperty, this does not fail on a placeholder that the application never
          // needs.
          if (WinnowUrl.accepts(environment.resolvePlaceholders("${" + url + ":}"))
              && environment.resolvePlaceholders("${" + driver + ":}").isEmpty()) {
            defaults.put(driver, WinnowDriver.class.getName());
          }
        });
    if (!defaults.isEmpty()) {
      environment.getPropertySources().addLast(new MapPropertySource("winnowDefaults", defaults));
    }
  }
}
