package dev.winnow.it.frameworks;

import dev.winnow.it.servers.Database;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceException;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.orm.jpa.JpaSystemException;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.support.TransactionTemplate;

/** Hibernate as Spring Boot sets it up, under Spring's JPA transaction manager. */
class SpringJpaTest extends DirtyLoadCases {
  SpringJpaTest(Database kind) {
    super(kind, JpaSystemException.class, PersistenceException.class);
  }

  static List<LoadMethod> loadMethods() {
    return List.of(
        loadMethod("unbatched"),
        loadMethod(
            "order_inserts",
            "spring.jpa.properties.hibernate.jdbc.batch_size=50",
            "spring.jpa.properties.hibernate.order_inserts=true"));
  }

  private static LoadMethod loadMethod(String name, String... settings) {
    return new LoadMethod(name, Keys.ASSIGNED, (url, claims) -> persist(url, settings, claims));
  }

  private static void persist(String url, String[] settings, List<Claim> claims) {
    try (var application =
        BootApplication.builder()
            .sources(Entities.class)
            .properties("spring.datasource.url=" + url, "spring.autoconfigure.exclude=")
            .properties(settings)
            .run()) {
      EntityManager entities = application.getBean(EntityManager.class);
      application
          .getBean(TransactionTemplate.class)
          .executeWithoutResult(
              status -> claims.forEach(claim -> entities.persist(ClaimEntity.of(claim, true))));
    }
  }

  /** A scan would also find the package's other mappings of the same tables. */
  @Configuration(proxyBeanMethods = false)
  static class Entities {
    @Bean
    PersistenceManagedTypes managedTypes() {
      return PersistenceManagedTypes.of(ClaimEntity.class.getName(), LineEntity.class.getName());
    }
  }
}
