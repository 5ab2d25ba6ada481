package dev.winnow.it.frameworks;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/** Persists claims with Hibernate, under each mapping of ids and each way of batching. */
final class HibernateClaims {
  enum Ids {
    ASSIGNED,
    SEQUENCE,
    IDENTITY
  }

  enum Batching {
    NONE(""),
    IN_CALL_ORDER("hibernate.jdbc.batch_size=3"),
    ORDER_INSERTS(
        """
        hibernate.jdbc.batch_size=50
        hibernate.order_inserts=true
        """);

    private final String settings;

    Batching(String settings) {
      this.settings = settings;
    }
  }

  private HibernateClaims() {}

  static SessionFactory open(String url, Ids ids, Batching batching) throws IOException {
    Configuration configuration = configure(url, batching, ClaimEntity.class, LineEntity.class);
    if (ids != Ids.ASSIGNED) {
      configuration.addResource(
          "frameworks/hibernate/" + ids.name().toLowerCase(Locale.ROOT) + "-ids.xml");
    }
    return configuration.buildSessionFactory();
  }

  static Configuration configure(String url, Batching batching, Class<?>... entities)
      throws IOException {
    Properties settings = new Properties();
    settings.load(new StringReader(batching.settings));
    return new Configuration()
        .addAnnotatedClasses(entities)
        .addProperties(settings)
        .setProperty("jakarta.persistence.jdbc.url", url);
  }

  static List<ClaimEntity> persist(String url, Ids ids, Batching batching, List<Claim> claims)
      throws IOException {
    List<ClaimEntity> entities =
        claims.stream().map(claim -> ClaimEntity.of(claim, ids == Ids.ASSIGNED)).toList();
    try (SessionFactory factory = open(url, ids, batching)) {
      factory.inTransaction(session -> entities.forEach(session::persist));
    }
    return entities;
  }
}
