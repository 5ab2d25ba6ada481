package dev.winnow.it.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that moves PostgreSQL's search path changes what a table's name means. */
@ParameterizedClass
@MethodSource("fronts")
class SettingByFunctionTest extends Cases {
  SettingByFunctionTest(Setup setup) {
    super(setup);
  }

  static List<Setup> fronts() {
    return List.of(new Setup(Database.POSTGRESQL), Setup.proxied(Database.POSTGRESQL, ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT set_config('search_path', '%s', false)",
        "SELECT Set_Config('Search_Path', '%s', false)",
        "UPDATE t SET id = id WHERE id = 1 AND Set_Config('search_path', '%s', false) <> ''",
        "DO $$ BEGIN SET search_path = %s; END $$",
        "SELECT set_config('search' || chr(95) || 'path', '%s', false)",
        "SELECT use_tenant('%s')"
      })
  void rowsAndRejectsFollowTheSearchPath(String setting) throws SQLException {
    String other = db.name() + "_other";
    db.execute("CREATE TABLE t (id INT CHECK (id > 0))");
    db.execute(
        "CREATE FUNCTION use_tenant(text) RETURNS text LANGUAGE sql AS $$ SELECT set_config('search_path', $1, false) $$");
    db.execute("CREATE SCHEMA " + other);
    db.execute("CREATE TABLE " + other + ".t (id INT CHECK (id > 0))");
    try {
      try (Connection connection = open("");
          Statement statement = connection.createStatement()) {
        load(connection);
        statement.execute(setting.formatted(other));
        load(connection);
        connection.commit();
      }

      assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("199");
      assertThat(db.rows("SELECT count(*) FROM " + other + ".t")).containsExactly("199");
      assertThat(rejects())
          .extracting(reject -> reject.get("schema").asText())
          .containsExactly(db.name(), other);
    } finally {
      db.execute("DROP SCHEMA " + other + " CASCADE");
    }
  }

  @Test
  void underAutoCommitABoundNameAndAFunctionAreFollowedToo() throws SQLException {
    String other = db.name() + "_other";
    db.execute(
        "CREATE TABLE t (id INT)",
        "CREATE SCHEMA " + other,
        "CREATE TABLE " + other + ".t (id INT)",
        "CREATE FUNCTION "
            + other
            + ".back() RETURNS void LANGUAGE sql AS 'SET search_path = "
            + db.name()
            + "'");
    try (Connection connection = openAutoCommit("");
        PreparedStatement setting = connection.prepareStatement("SELECT set_config(?, ?, false)")) {
      load(connection);
      bind(setting, "search_path", other);
      setting.execute();
      load(connection);
      run(connection, "SELECT back()");
      load(connection);

      assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("400");
      assertThat(db.rows("SELECT count(*) FROM " + other + ".t")).containsExactly("200");
    } finally {
      db.execute("DROP SCHEMA " + other + " CASCADE");
    }
  }

  /** Enough rows for a COPY, which names its table in full. The first is bad. */
  private static void load(Connection connection) throws SQLException {
    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)")) {
      for (int id = 0; id < 200; id++) {
        insert.setInt(1, id);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }
}
