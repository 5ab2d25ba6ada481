package dev.winnow.it.proxy.stacks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which writes to a migration tool's history a skipped row stops, with no option set. */
class MigrationHistoryTest {
  private static final String NOTE = "INSERT INTO schema_migrations (version) VALUES (%d)";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"H2, false", "POSTGRESQL, false", "POSTGRESQL, true", "MARIADB, true"})
  void onlyTheNoteOfAMigrationThatSkippedARowFails(Database kind, boolean proxy)
      throws SQLException {
    try (TestDatabase db = kind.create();
        ProxiedDatabase proxied = proxy ? ProxiedDatabase.undeclaredBefore(db, "") : null;
        Connection connection =
            proxied != null
                ? proxied.connect()
                : db.winnow("rejectFile=" + folder.resolve("rejects.jsonl"));
        Statement statement = connection.createStatement()) {
      db.execute(
          "CREATE TABLE schema_migrations (version INT)", "CREATE TABLE colours (name VARCHAR(5))");
      String seed = "INSERT INTO colours VALUES ('red'), ('vermilion')";

      connection.setAutoCommit(false);
      statement.execute(seed);
      connection.rollback();
      connection.setAutoCommit(true);
      statement.execute(NOTE.formatted(1));

      statement.execute(seed);
      for (String note : List.of(NOTE.formatted(2), "UPDATE schema_migrations SET version = 2")) {
        assertThatThrownBy(() -> statement.execute(note))
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("WN003"))
            .hasMessageContaining("a row for")
            .hasMessageContaining("tolerate=none");
      }
      // As a dump writes it.
      statement.execute("INSERT INTO schema_migrations VALUES (3)");

      // As the tool's next run begins.
      statement.execute("SELECT version FROM schema_migrations");
      statement.execute(NOTE.formatted(4));
      assertThat(db.rows("SELECT version FROM schema_migrations ORDER BY 1"))
          .containsExactly("1", "3", "4");
    }
  }
}
