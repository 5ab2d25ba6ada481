package dev.winnow.it.versions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Settings and clauses of one vendor that change what Winnow can rely on. */
class SessionSettingsTest {
  abstract static class SelectLimitCases extends Cases {
    SelectLimitCases(Setup setup) {
      super(setup);
    }

    @Test
    void queriesAfterALoadGiveAllTheirRows() throws SQLException {
      createParentAndChild();
      Connection connection = open("");

      batch(connection, "p", row(1, "a"), row(1, "b"), row(2, "c"));

      assertThat(numbers(connection, "SELECT id FROM p ORDER BY id")).containsExactly(1L, 2L);
    }

    @ParameterizedTest
    @CsvSource({"0, false", "1, false", "1, true"})
    void aLimitHoldsOnlyForTheApplication(int limit, boolean unseen) throws SQLException {
      create("p (id INT, name VARCHAR(5))", "c (id INT, pid INT)");
      Connection connection = open("hierarchy=c(pid)->p(id)");
      batch(connection, "p", row(1, "a"), row(2, "b"));
      connection.commit();

      String setting = "SET sql_select_limit = " + limit;
      run(
          connection,
          "SET @text = '" + setting + "'",
          "PREPARE cut FROM @text",
          unseen ? "EXECUTE cut" : setting);
      batch(connection, "p", row(3, "c"), row(4, "toolong"), row(2, "again"));
      run(connection, "INSERT INTO c VALUES (10, 1), (30, 3), (31, 3), (90, 9)");
      assertThat(numbers(connection, "SELECT id FROM p")).hasSize(limit);
      connection.commit();

      assertThat(numbers(connection, "SELECT @@sql_select_limit LIMIT 1"))
          .containsExactly((long) limit);
      assertThat(ids("c")).containsExactly(10, 30, 31);
      assertThat(rejected()).containsExactly("INVALID p 4", "DUPLICATE_PARENT p 2", "ORPHAN c 90");
    }
  }

  @Nested
  class MySql extends SelectLimitCases {
    MySql() {
      super(new Setup(Database.MYSQL));
    }
  }

  @Nested
  class MySqlProxy extends SelectLimitCases {
    MySqlProxy() {
      super(Setup.proxied(Database.MYSQL, ""));
    }
  }

  @Nested
  class MariaDb extends SelectLimitCases {
    MariaDb() {
      super(new Setup(Database.MARIADB));
    }

    @Test
    void anEmptyTextThatTheModeMakesNullIsNoOrphan() throws SQLException {
      create("codes (code VARCHAR(5))", "items (id INT, code VARCHAR(5))");
      Connection connection = open("hierarchy=items(code)->codes(code)");
      run(connection, "SET sql_mode = 'STRICT_ALL_TABLES,EMPTY_STRING_IS_NULL'");

      batch(connection, "items", row(1, ""), row(2, "b"));
      connection.commit();

      assertThat(db.rows("SELECT * FROM items")).containsExactly("1|null");
    }
  }

  @Nested
  class Sqlite extends Cases {
    Sqlite() {
      super(new Setup(Database.SQLITE));
    }

    @Test
    void anotherStatementThatRollsBackTakesTheLoadWithIt() throws SQLException {
      create("t (id INT PRIMARY KEY)");
      WinnowConnection connection = open("");
      batch(connection, "t", row(1), row(2));

      assertThat(failure(() -> run(connection, "UPDATE OR ROLLBACK t SET id = 1")).getMessage())
          .contains("UNIQUE");

      failure("WN005", () -> insert(connection, "t", 3));
      failure("WN005", connection::commit);
      assertThat(ids("t")).isEmpty();
      assertThat(connection.report().written()).isZero();
    }
  }
}
