package dev.winnow.it.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.frameworks.HibernateClaims.Batching;
import dev.winnow.it.frameworks.HibernateClaims.Ids;
import dev.winnow.it.servers.Database;
import jakarta.persistence.PersistenceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HibernateTest extends DirtyLoadCases {
  HibernateTest(Database kind) {
    super(kind, PersistenceException.class);
  }

  static List<LoadMethod> loadMethods() {
    List<LoadMethod> methods = new ArrayList<>();
    for (Ids ids : Ids.values()) {
      for (Batching batching : Batching.values()) {
        methods.add(
            new LoadMethod(
                ids + " ids, batching " + batching,
                ids == Ids.IDENTITY ? Keys.GENERATED : Keys.ASSIGNED,
                (url, claims) -> HibernateClaims.persist(url, ids, batching, claims)));
      }
    }
    return methods;
  }

  /** MySQL has no sequences, so there Hibernate keeps the next value in a table. */
  @BeforeEach
  void createSequence() {
    if (on(Database.MYSQL)) {
      db.execute("CREATE TABLE ids (next_val BIGINT)", "INSERT INTO ids VALUES (1)");
    } else {
      db.execute("CREATE SEQUENCE ids INCREMENT BY 50");
    }
  }

  @Test
  void aSkippedEntityGetsANegativeIdentityThatNoOtherHas() throws IOException {
    createClaimTables(Keys.GENERATED);

    List<ClaimEntity> claims =
        HibernateClaims.persist(url(""), Ids.IDENTITY, Batching.NONE, DirtyClaims.ALL);

    assertThat(claims).filteredOn(claim -> claim.id < 0).containsExactly(claims.get(1));
    assertThat(claims.stream().flatMap(claim -> claim.lines.stream()))
        .filteredOn(line -> line.id < 0)
        .extracting(line -> line.label)
        .containsExactly("a2", "r1", "r2", "b2", "c2");
    assertThat(claims.stream().flatMap(claim -> claim.lines.stream()).map(line -> line.id))
        .doesNotHaveDuplicates();
  }
}
