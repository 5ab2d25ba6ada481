package dev.winnow.it.proxy.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Beside a skipped key, a lone upsert runs in a transaction that the proxy must end. */
class WatchedUpsertTest {
  private static final String UPSERT =
      "INSERT INTO p VALUES (%d, 'new') ON CONFLICT (id) DO UPDATE SET name = excluded.name";

  @ParameterizedTest
  @ValueSource(strings = {"simple", "extended"})
  void underAutoCommitItIsCommittedOrRefusedAtOnce(String mode) throws SQLException {
    try (ProxiedDatabase proxied = ProxiedDatabase.undeclared(Database.POSTGRESQL, "");
        Connection client = proxied.connect("preferQueryMode=" + mode)) {
      proxied
          .db()
          .execute(
              "CREATE TABLE p (id INT PRIMARY KEY, name TEXT)", "INSERT INTO p VALUES (1, 'old')");
      Cases.run(client, "INSERT INTO p VALUES (1, 'other'), (2, 'good')", UPSERT.formatted(2));
      assertThat(proxied.db().rows("SELECT * FROM p ORDER BY id"))
          .containsExactly("1|old", "2|new");

      Cases.failure("WN003", () -> Cases.run(client, UPSERT.formatted(1)));
      Cases.run(client, UPSERT.formatted(3));
      assertThat(proxied.db().rows("SELECT * FROM p ORDER BY id"))
          .containsExactly("1|old", "2|new", "3|new");
    }
  }
}
