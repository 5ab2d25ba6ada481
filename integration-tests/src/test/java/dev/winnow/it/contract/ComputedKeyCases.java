package dev.winnow.it.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that expressions, defaults and triggers give, and tables that stand for others. */
abstract class ComputedKeyCases extends Cases {
  ComputedKeyCases(Setup setup) {
    super(setup);
  }

  /**
   * Runs the same work on the plain URL and through Winnow, and compares what a query then gives.
   */
  private void assertSameAsPlain(String query, Work work) throws SQLException {
    List<List<String>> results = new ArrayList<>();
    for (Connection connection : List.of(db.connect(), open("stopOnErrors=5"))) {
      try (connection) {
        connection.setAutoCommit(false);
        work.run(connection);
        connection.commit();
      }
      results.add(db.rows(query));
      db.execute("DELETE FROM c", "DELETE FROM p");
    }
    assertThat(results.get(1)).isNotEmpty().isEqualTo(results.get(0));
    assertThat(rejectFile).doesNotExist();
  }

  private interface Work {
    void run(Connection connection) throws SQLException;
  }

  private void createLinked(String keyType) {
    create(
        "p (id " + keyType + " PRIMARY KEY, n INT)",
        "c (id INT, pid " + keyType + ", FOREIGN KEY (pid) REFERENCES p (id))");
  }

  @Test
  void aTimeFromAnExpressionKeepsItsMicroseconds() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    createLinked("TIME(6)");

    assertSameAsPlain(
        "SELECT id FROM p",
        connection ->
            run(
                connection,
                "INSERT INTO p VALUES (TIME '10:00:00.123456' + INTERVAL '1' HOUR, 1)"));
  }

  @Test
  void oneRowsExpressionDoesNotChangeTheTypeOfAnothers() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    createLinked("VARCHAR(9)");

    assertSameAsPlain(
        "SELECT id FROM p ORDER BY n",
        connection -> {
          try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO p VALUES (COALESCE(?, 0), ?)")) {
            addAll(insert, row(7, 1), row(new BigDecimal("7.25"), 2));
            insert.executeBatch();
          }
        });
  }

  @Test
  void theRowsOfOneStatementDoNotSeeEachOther() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2, Database.SQLITE);
    createLinked("INT");
    String next = "(SELECT COALESCE(MAX(id), 0) + %d FROM p)";

    assertSameAsPlain(
        "SELECT id FROM p ORDER BY n",
        connection ->
            run(
                connection,
                "INSERT INTO p VALUES ("
                    + next.formatted(1)
                    + ", 1), ("
                    + next.formatted(2)
                    + ", 2)"));
  }

  @Test
  void aSubqueryForAKeySeesWhatItsInsertWould() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    createLinked("INT");

    assertSameAsPlain(
        "SELECT pid FROM c",
        connection -> {
          assertThat(numbers(connection, "SELECT id FROM p")).isEmpty();
          db.execute("INSERT INTO p VALUES (1, 5)");
          run(connection, "INSERT INTO c VALUES (1, (SELECT id FROM p WHERE n = 5))");
        });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(NULL, 1), (70, 2), (NULL, 3)",
        "(NULL, 1), (NULL, 2) ON DUPLICATE KEY UPDATE n = 0"
      })
  void theLastKeyOfAStatementIsItsFirstRowsHoweverItIsSent(String rows) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    create("p (id AUTO_ID, n INT)", "c (id INT, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");

    assertSameAsPlain(
        "SELECT n FROM c JOIN p ON p.id = c.pid",
        connection ->
            run(
                connection,
                "INSERT INTO p VALUES " + rows,
                "INSERT INTO c VALUES (1, LAST_INSERT_ID())"));
  }

  @Test
  void sqlitesClientGivesAKeyUnasked() throws SQLException {
    onlyOn(Database.SQLITE);
    create("p (id AUTO_ID, n INT UNIQUE)");
    try (Statement statement = open("").createStatement()) {
      statement.executeUpdate("INSERT INTO p (n) VALUES (5)");
      assertThat(numbers(statement.getGeneratedKeys())).containsExactly(1L);
      statement.executeUpdate("INSERT INTO p (n) VALUES (5)");
      assertThat(numbers(statement.getGeneratedKeys())).containsExactly(-1L);
    }
  }

  @Test
  void aSequenceInADefaultMovesOnForASkippedParent() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    db.execute("CREATE SEQUENCE s");
    create(
        "p (id VARCHAR(9) DEFAULT ('K' || nextval('s')) PRIMARY KEY, n INT)",
        "c (id INT, pid VARCHAR(9) REFERENCES p (id))");
    Connection connection = open("");
    insert(connection, "p (n)", 1);

    try (PreparedStatement insert = connection.prepareStatement("INSERT INTO p (n) VALUES (?)")) {
      bindAsInteger(insert, 1, "abc");
      insert.executeUpdate();
    }
    run(connection, "INSERT INTO c VALUES (1, 'K' || currval('s'))");

    assertThat(rejected()).containsExactly("INVALID p abc", "PARENT_REJECTED c 1");
  }

  private void createKeyedByTrigger() {
    db.execute("CREATE SEQUENCE s");
    create(
        "p (id INT PRIMARY KEY, name VARCHAR(3))",
        "c (id INT CHECK (id > 0), pid INT REFERENCES p (id))");
    db.execute(
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.id = nextval('s'); RETURN NEW; END $$",
        "CREATE TRIGGER g BEFORE INSERT ON p FOR EACH ROW EXECUTE FUNCTION f()");
  }

  @Test
  void aKeyFromATriggerIsLearnedKeptAndStoodInFor() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    createKeyedByTrigger();
    Connection connection = open("onHierarchyError=skipHierarchy");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO p (name) VALUES (?)", new String[] {"id"})) {
      addAll(insert, row("a"), row("too long"));
      insert.executeBatch();
      List<Long> keys = numbers(insert.getGeneratedKeys());

      batch(connection, "c", row(1, keys.get(0)), row(0, keys.get(0)), row(2, keys.get(1)));
    }
    connection.commit();

    assertThat(ids("p")).isEmpty();
    assertThat(faults()).startsWith("TOO_LONG name", "CHECK_FAILED id", "PARENT_REJECTED pid");
  }

  @Test
  void currvalFailsAfterASkippedParentThatATriggerWouldHaveKeyed() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    createKeyedByTrigger();
    Connection connection = open("");
    insert(connection, "p (name)", "a");
    insert(connection, "p (name)", "too long");

    failure("55000", () -> run(connection, "INSERT INTO c VALUES (1, currval('s'))"));
  }

  @Test
  void aReplayThatWouldChangeAKeyStopsTheLoad() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    createKeyedByTrigger();
    Connection connection = open("onHierarchyError=skipHierarchy");
    batch(connection, "p (name)", row("a"), row("b"));
    insert(connection, "c", 0, numbers(connection, "SELECT MIN(id) FROM p").get(0));

    assertThat(stop(connection::commit).getMessage()).contains("when written again");

    connection.commit();
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aReplayKeepsAGeneratedToken() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create(
        "p (id INT PRIMARY KEY, token UUID UNIQUE DEFAULT gen_random_uuid())",
        "c (id INT CHECK (id > 0), pid INT REFERENCES p (id))");
    Connection connection = open("onHierarchyError=skipHierarchy");
    batch(connection, "p (id)", row(1), row(2));
    String query = "SELECT hashtext(token::text) FROM p WHERE id = 2";
    List<Long> given = numbers(connection, query);
    insert(connection, "c", 0, 1);

    connection.commit();

    assertThat(numbers(connection, query)).hasSize(1).isEqualTo(given);
  }

  @Test
  void aChildOfAParentWhoseKeyCannotBeLearnedIsRefused() throws SQLException {
    assumeFalse(db.before(Database.MYSQL, 8, 0), "its defaults are no expressions");
    onlyOn(Database.MYSQL, Database.MARIADB);
    create(
        "p (id INT PRIMARY KEY DEFAULT (n + 1), n INT)",
        "c (id INT, pid INT, FOREIGN KEY (pid) REFERENCES p (id))");
    Connection connection = open("stopOnErrors=5");
    insert(connection, "p (n)", 1);

    assertThat(failure("WN003", () -> insert(connection, "c", 1, 2)).getMessage())
        .contains("p(id)", "hierarchy=none");

    failure("WN005", connection::commit);
    assertThat(ids("p")).isEmpty();
  }

  @Test
  void aSequenceThatHasFallenBehindIsFatal() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    createLinked("INT");
    db.execute("CREATE SEQUENCE s", "INSERT INTO p VALUES (1, 1)");

    failure("23505", () -> run(open(""), "INSERT INTO p VALUES (nextval('s'), 2)"));

    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void aTriggersOwnFailedWriteIsFatal() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT)", "audit (who TEXT NOT NULL)");
    db.execute(
        "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO audit VALUES (NULL); RETURN NEW; END $$",
        "CREATE TRIGGER g AFTER INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()");

    failure("23502", () -> batch(open(""), "t", row(1), row(2)));

    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void aUserWhoMayOnlyInsertStillCan() throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("p (id AUTO_ID, n INT CHECK (n > 0))", "c (id INT, pid INT REFERENCES p (id))");
    String role = db.name() + "_writer";
    db.execute(
        "CREATE ROLE " + role,
        "GRANT USAGE ON SCHEMA " + db.name() + " TO " + role,
        "GRANT INSERT ON p TO " + role);
    Connection connection = open("stopOnErrors=5");
    run(connection, "SET ROLE " + role);

    batch(connection, "p (n)", row(1), row(0), row(3));
    connection.commit();

    assertThat(db.rows("SELECT n FROM p ORDER BY n")).containsExactly("1", "3");
  }

  @Test
  void aLockedTableCanBeLoadedAsADumpDoes() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    createLinked("INT");

    run(
        openAutoCommit(""),
        "SET foreign_key_checks = 0",
        "LOCK TABLES c WRITE",
        "INSERT INTO c VALUES (1, 1), ('x', 1), (2, 2)",
        "UNLOCK TABLES");

    assertThat(ids("c")).containsExactly(1, 2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConstraintThatRollsBackReachesTheCallerAsItself(boolean autoCommit) throws SQLException {
    onlyOn(Database.SQLITE);
    create("t (id INT PRIMARY KEY ON CONFLICT ROLLBACK)");
    Connection connection = autoCommit ? openAutoCommit("") : open("");

    assertThat(failure(() -> batch(connection, "t", row(1), row(1))).getMessage())
        .contains("UNIQUE");

    assertThat(connection.getAutoCommit()).isEqualTo(autoCommit);
    connection.setAutoCommit(false);
    connection.rollback();
    insert(connection, "t", 2);
    connection.rollback();
    assertThat(ids("t")).isEmpty();
  }
}
