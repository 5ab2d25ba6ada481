package dev.winnow.it.dialect;

import static dev.winnow.it.servers.Database.HSQLDB;
import static dev.winnow.it.servers.Database.MARIADB;
import static dev.winnow.it.servers.Database.MYSQL;
import static dev.winnow.it.servers.Database.POSTGRESQL;
import static dev.winnow.it.servers.Database.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableFacts.Enforcement;
import dev.winnow.internal.backend.TableFacts.ForeignKey;
import dev.winnow.internal.backend.TableId;
import dev.winnow.it.servers.Database;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which table a name means. */
class TableLookupTest {
  @ParameterizedTest
  @EnumSource
  void unknownTableLeavesTheTransactionIntact(Database kind) throws Exception {
    try (Session s = new Session(kind, "CREATE TABLE tab (id INT)")) {
      s.connection.setAutoCommit(false);
      s.execute("INSERT INTO tab VALUES (1)");
      Savepoint savepoint = s.connection.setSavepoint();
      for (String name :
          List.of("nowhere", "t_b", "T_B", "%", "", "a'b\"c`d?.{e}\\", "x".repeat(300))) {
        assertThat(s.describeQuoted(name)).as(name).isNull();
      }
      assertThat(s.describe("nowhere", "tab")).isNull();
      assertThat(s.describe("elsewhere", "nowhere", "tab")).isNull();
      assertThat(s.describe("tab")).isNotNull();
      assertThat(kind == SQLITE || s.database.rows("SELECT id FROM tab").isEmpty()).isTrue();
      s.connection.rollback(savepoint);
      s.connection.commit();
      assertThat(s.database.rows("SELECT id FROM tab")).containsExactly("1");
    }
  }

  @ParameterizedTest
  @EnumSource
  void awkwardNameIsFoundAndQuoted(Database kind) throws Exception {
    try (Session s = new Session(kind)) {
      String name = "it's \"a\" `b`?.c_%";
      s.execute(
          "CREATE TABLE " + s.dialect.quote(name) + " (id INT PRIMARY KEY)",
          "INSERT INTO " + s.dialect.quote(name) + " VALUES (1)");
      TableFacts table = s.describeQuoted(name);
      assertThat(table.id().name()).isEqualTo(name);
      // H2 2.1 gives no name for a primary key.
      if (kind != HSQLDB && !s.database.before(Database.H2, 2, 2)) {
        assertThat(s.blame("INSERT INTO " + s.dialect.quote(name) + " VALUES (1)").constraint())
            .isEqualTo(kind == SQLITE ? null : table.uniqueKeys().get(0).name());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void findsATableInAnotherLetterCaseOnlyIfAStatementWould(Database kind) throws Exception {
    try (Session s = new Session(kind)) {
      s.execute(
          "CREATE TABLE plain (id INT)", "CREATE TABLE " + s.dialect.quote("Mixed") + " (id INT)");
      for (String name : List.of("plain", "PLAIN", "Mixed", "mixed")) {
        assertThat(s.describe(name) != null).as(name).isEqualTo(canRead(s, name));
      }
      for (String name : List.of("Mixed", "mixed", "MIXED")) {
        assertThat(s.describeQuoted(name) != null)
            .as(name)
            .isEqualTo(canRead(s, s.dialect.quote(name)));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = "SQLITE", mode = EnumSource.Mode.EXCLUDE)
  void keepsSchemasApartAndFollowsKeysAcrossThem(Database kind) throws Exception {
    try (Session s = new Session(kind, "CREATE TABLE t (id INT PRIMARY KEY)")) {
      TableId home = s.describe("t").id();
      String other = s.database.name() + "_other";
      s.execute(
          "CREATE SCHEMA " + other,
          "CREATE TABLE %s.t (up INT, n INT, CONSTRAINT across FOREIGN KEY (up) REFERENCES %s.t (id))"
              .formatted(other, home.schema()));
      TableFacts away = s.describe(other, "t");
      ForeignKey across =
          new ForeignKey(
              s.stored("across"),
              away.id(),
              s.names("up"),
              home,
              s.names("id"),
              false,
              Enforcement.IMMEDIATE);

      assertThat(away.columns()).hasSize(2);
      assertThat(away.foreignKeys()).containsExactly(across);
      assertThat(away.referencedBy()).isEmpty();
      assertThat(s.describe("t").columns()).hasSize(1);
      assertThat(s.describe("t").foreignKeys()).isEmpty();
      assertThat(s.describe("t").referencedBy()).containsExactly(across);

      s.execute(
          (s.isAnyOf(MYSQL, MARIADB)
                  ? "USE "
                  : kind == POSTGRESQL ? "SET search_path = nowhere, " : "SET SCHEMA ")
              + other);
      assertThat(s.describe("t")).isEqualTo(away);
    }
  }

  private static boolean canRead(Session s, String table) {
    try {
      s.execute("SELECT * FROM " + table);
      return true;
    } catch (SQLException unknown) {
      return false;
    }
  }
}
