package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.H2;
import static dev.winnow.it.servers.Database.HSQLDB;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.sql.Syntax.Feature;
import dev.winnow.it.servers.Database;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds what a dialect says of commits and of lexical rules against what the database does. */
class SessionRulesTest {
  private static final List<String> COMMON =
      List.of(
          "SELECT * FROM other",
          "DELETE FROM other",
          "CREATE TABLE made (id INT)",
          "CREATE INDEX ix ON made (id)",
          "ALTER TABLE made ADD n INT",
          "CREATE VIEW v AS SELECT id FROM other",
          "DROP VIEW v",
          "DROP TABLE made");

  private static List<String> statements(Database kind) {
    return switch (kind) {
      case MYSQL, MARIADB ->
          List.of(
              "CREATE TEMPORARY TABLE tmp (id INT)",
              "DROP TEMPORARY TABLE tmp",
              "TRUNCATE TABLE other",
              "RENAME TABLE other TO moved, moved TO other",
              "BEGIN",
              "START TRANSACTION",
              "ANALYZE TABLE other",
              "CHECK TABLE other",
              "CHECKSUM TABLE other",
              "OPTIMIZE TABLE other",
              "REPAIR TABLE other",
              "FLUSH TABLES other",
              "SET @x = 1",
              "SET foreign_key_checks = 0",
              "PREPARE q FROM 'SELECT 1'",
              "DROP PREPARE q",
              "SHOW TABLES",
              "LOCK TABLES t WRITE",
              "UNLOCK TABLES");
      case H2 ->
          List.of(
              "TRUNCATE TABLE other",
              "CREATE LOCAL TEMPORARY TABLE tmp (id INT)",
              "DECLARE LOCAL TEMPORARY TABLE tmp2 (id INT)",
              "COMMENT ON TABLE other IS 'x'",
              "GRANT SELECT ON other TO PUBLIC",
              "REVOKE SELECT ON other FROM PUBLIC",
              "ANALYZE",
              "ALTER SEQUENCE stored RESTART",
              "CREATE SEQUENCE made",
              "SCRIPT",
              "CHECKPOINT",
              "CALL 1",
              "SET @x = 1",
              "SET LOCK_TIMEOUT 100",
              "SET SCHEMA PUBLIC",
              "SET TIME ZONE 'UTC'",
              "SET QUERY_TIMEOUT 0",
              "SET MODE REGULAR",
              "SET REFERENTIAL_INTEGRITY TRUE",
              "SET DEFAULT_LOCK_TIMEOUT 100",
              "SET IGNORECASE FALSE",
              "SET CACHE_SIZE 1000",
              "SET MAX_MEMORY_ROWS 1000",
              "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL READ COMMITTED",
              "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
              "BEGIN");
      case POSTGRESQL -> List.of("TRUNCATE other", "LOCK TABLE other", "ANALYZE other", "BEGIN");
      case SQLITE -> List.of("ANALYZE", "PRAGMA foreign_keys = ON");
      case HSQLDB ->
          List.of(
              "TRUNCATE TABLE other",
              "COMMENT ON TABLE other IS 'x'",
              "GRANT SELECT ON other TO PUBLIC",
              "SET SCHEMA PUBLIC");
    };
  }

  @ParameterizedTest
  @EnumSource
  void commitsImplicitlyAgreesWithTheDatabase(Database kind) throws Exception {
    try (Session s = new Session(kind, "CREATE TABLE t (id INT)", "CREATE TABLE other (id INT)")) {
      if (kind == H2) {
        s.execute("CREATE SEQUENCE stored");
      }
      s.connection.setAutoCommit(false);
      Map<String, Boolean> said = new LinkedHashMap<>();
      Map<String, Boolean> seen = new LinkedHashMap<>();
      for (String sql : Stream.concat(COMMON.stream(), statements(kind).stream()).toList()) {
        said.put(
            sql,
            s.dialect.commitsImplicitly(
                Arrays.stream(sql.toUpperCase(Locale.ROOT).split(" ")).limit(4).toList()));
        s.execute("INSERT INTO t VALUES (1)", sql);
        s.connection.rollback();
        boolean committed = !s.catalog.query("SELECT id FROM t").isEmpty();
        seen.put(sql, committed);
        s.execute("DELETE FROM t");
        if (!committed && s.isAnyOf(POSTGRESQL, SQLITE)) {
          // The rollback undid the statement too, and later ones build on it.
          s.execute(sql);
        }
        s.connection.commit();
      }
      assertThat(said).containsExactlyInAnyOrderEntriesOf(seen);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "MYSQL | SET sql_mode = 'NO_BACKSLASH_ESCAPES' | BACKSLASH_ESCAPES | true",
        "MYSQL | SET sql_mode = 'ANSI' | DOUBLE_QUOTED_STRINGS | true",
        "MARIADB | SET sql_mode = 'NO_BACKSLASH_ESCAPES' | BACKSLASH_ESCAPES | true",
        "MARIADB | SET sql_mode = 'ANSI_QUOTES' | DOUBLE_QUOTED_STRINGS | true",
        "MARIADB | SET sql_mode = 'MSSQL' | BRACKET_NAMES | false",
        "POSTGRESQL | SET standard_conforming_strings = off | BACKSLASH_ESCAPES | false",
        "H2 | SET MODE MSSQLServer | BRACKET_NAMES | false"
      })
  void syntaxFollowsTheSession(Database kind, String setting, Feature feature, boolean byDefault)
      throws Exception {
    try (Session s = new Session(kind)) {
      assertThat(s.dialect.syntax(s.catalog).has(feature)).isEqualTo(byDefault);
      s.execute(setting);
      assertThat(s.dialect.syntax(s.catalog).has(feature)).isEqualTo(!byDefault);
    }
  }
}
