package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.VENDOR_BINDS_VALUES;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every form of insert is intercepted, and everything else passes through. */
abstract class InsertFormCases extends Cases {
  InsertFormCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
    db.execute("INSERT INTO p VALUES (2, 'old')");
  }

  @Test
  void aLiteralStatementOfManyRowsCountsThoseWritten() throws SQLException {
    try (Statement statement = openAutoCommit("").createStatement()) {
      assertThat(
              statement.executeUpdate(
                  "insert into p (name, id) values ('a''?', 1), ('dup', 2), /* ) */ ('c),(', 3)"))
          .isEqualTo(2);
      assertThat(statement.execute("INSERT INTO p VALUES (2, 'dup'), (2, 'dup')")).isFalse();
      assertThat(statement.getUpdateCount()).isZero();
      assertThat(statement.getMoreResults()).isFalse();
      assertThat(statement.getUpdateCount()).isEqualTo(-1);
    }
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a'?", "2|old", "3|c),(");
  }

  @Test
  void aPreparedStatementOfManyRowsCanBeBatched() throws SQLException {
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO p VALUES (?, 'x'), (?, ?)")) {
      addAll(insert, row(1, 2, "dup"), row(3, 4, "y"), row(2, 5, null));

      assertThat(insert.executeLargeBatch()).containsExactly(1, 2, 0);
    }
    assertThat(db.rows("SELECT * FROM p ORDER BY id"))
        .containsExactly("1|x", "2|old", "3|x", "4|y");
  }

  @Test
  void aBatchOfTextsMayMixTablesAndOtherStatements() throws SQLException {
    WinnowConnection connection = open("");
    try (Statement statement = connection.createStatement()) {
      for (String sql :
          List.of(
              "INSERT INTO p VALUES (1, 'a')",
              "INSERT INTO c VALUES (1, 1, 1)",
              "INSERT INTO c VALUES (2, 9, 1)",
              "UPDATE p SET name = 'z'",
              "DELETE FROM c WHERE id = 9",
              "INSERT INTO p VALUES (3, 'c'), (1, 'dup')")) {
        statement.addBatch(sql);
      }

      assertThat(statement.executeBatch())
          .containsExactly(1, 1, judgesOrphansAtCommit() ? 1 : skipped(), 2, 0, 1);
      assertThat(statement.executeBatch()).isEmpty();
    }
    connection.commit();
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|z", "2|z", "3|c");
    assertThat(rejected()).isEqualTo(asTheyShow(List.of("ORPHAN c 2", "DUPLICATE_PARENT p 1")));
  }

  @Test
  void theSetFormIsIntercepted() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.H2);
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO p SET name = ?, id = ?")) {
      addAll(insert, row("a", 1), row("dup", 2), row("c", 3));

      assertThat(insert.executeBatch()).containsExactly(1, skipped(), 1);
    }
    assertThat(ids("p")).containsExactly(1, 2, 3);
  }

  @Test
  void anUpsertHandlesItsDuplicatesAndWinnowTheRest() throws SQLException {
    notOn(Database.H2, Database.HSQLDB);
    String clause =
        on(Database.MYSQL, Database.MARIADB)
            ? "ON DUPLICATE KEY UPDATE"
            : "ON CONFLICT (id) DO UPDATE SET";
    try (PreparedStatement upsert =
        openAutoCommit("")
            .prepareStatement(
                "INSERT INTO p VALUES (?, ?), (?, ?), (?, ?) " + clause + " name = ?")) {
      bind(upsert, 1, "a", 3, null, 2, "dup", "new");
      upsert.executeUpdate();
    }

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a", "2|new");
    assertThat(rejected()).containsExactly("INVALID p 3");
  }

  @Test
  void expressionsAndDefaultsAreSentAsWritten() throws SQLException {
    try (PreparedStatement insert =
        openAutoCommit("").prepareStatement("INSERT INTO p (id, name) VALUES (1 + ?, UPPER(?))")) {
      addAll(insert, row(0, "a"), row(1, "dup"), row(2, "c"));

      assertThat(insert.executeBatch()).containsExactly(1, skipped(), 1);
    }
    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|A", "2|old", "3|C");
    assertThat(field(rejects().get(0).get("row"), "name").toString())
        .isEqualTo(
            differs(VENDOR_BINDS_VALUES)
                    && on(Database.MYSQL, Database.MARIADB)
                    && !sendsBinaryValues()
                ? "{\"sql\":\"UPPER('dup')\",\"parameters\":[]}"
                : "{\"sql\":\"UPPER(?)\",\"parameters\":[\"dup\"]}");
  }

  @Test
  void anInsertFromASelectStaysStrictAndIsCounted() throws SQLException {
    WinnowConnection connection = openAutoCommit("");

    run(connection, "INSERT INTO p SELECT id + 1, name FROM p");
    failure(() -> run(connection, "INSERT INTO p SELECT * FROM p"));

    assertThat(ids("p")).containsExactly(2, 3);
    assertThat(connection.report().strictInserts()).isEqualTo(2);
    assertThat(connection.report().received()).isZero();
    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void anUpdateStaysStrict() throws SQLException {
    Connection connection = openAutoCommit("");

    failure(() -> run(connection, "UPDATE p SET name = NULL"));

    assertThat(rejectFile).doesNotExist();
  }

  @Test
  void oneStatementServesInsertsAndQueriesInTurn() throws SQLException {
    notWhere(VENDOR_JDBC_OBJECTS);
    Connection connection = open("");
    try (Statement statement = connection.createStatement()) {
      ResultSet earlier = statement.executeQuery("SELECT id FROM p");
      statement.execute("INSERT INTO p VALUES (1, 'a')");
      assertThat(earlier.isClosed()).isTrue();
      assertThat(statement.getResultSet()).isNull();

      assertThat(statement.execute("SELECT id FROM p ORDER BY id")).isTrue();

      ResultSet result = statement.getResultSet();
      assertThat(result.getStatement()).isSameAs(statement);
      assertThat(statement.getConnection()).isSameAs(connection);
      assertThat(numbers(result)).containsExactly(1L, 2L);
    }
  }

  @Test
  void anInsertWithoutReturningIsNoQuery() throws SQLException {
    String sql = "INSERT INTO p VALUES (1, 'a')";
    String own;
    try (Connection direct = db.connect();
        Statement statement = direct.createStatement()) {
      own = answerToQuery(statement, sql);
    }
    List<Integer> stored = ids("p");
    db.execute("DELETE FROM p WHERE id = 1");

    try (Statement statement = openAutoCommit("").createStatement()) {
      assertThat(answerToQuery(statement, sql)).isEqualTo(own);
    }
    assertThat(ids("p")).isEqualTo(stored);
  }

  /** HSQLDB's client is the one that does not fail. */
  private static String answerToQuery(Statement statement, String sql) {
    try (ResultSet result = statement.executeQuery(sql)) {
      return result == null ? "no result" : "a result";
    } catch (SQLException failure) {
      return "state " + failure.getSQLState();
    }
  }

  @Test
  void aChangeOfSchemaIsNoticed() throws SQLException {
    Connection connection = openAutoCommit("");
    run(
        connection,
        "CREATE TABLE t (id INT PRIMARY KEY)",
        "INSERT INTO t VALUES (1), (1)",
        "DROP TABLE t");

    run(
        connection,
        "CREATE TABLE t (k INT PRIMARY KEY, v INT NOT NULL)",
        "INSERT INTO t VALUES (1, 1), (2, NULL)");

    assertThat(faults()).containsExactly("DUPLICATE_KEY id", "NULL_VALUE v");
  }

  @Test
  void aChangeOfEscapeRulesIsNoticed() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = openAutoCommit("");

    run(
        connection,
        "SET sql_mode = 'STRICT_ALL_TABLES,NO_BACKSLASH_ESCAPES'",
        "INSERT INTO p VALUES (1, 'a\\'), (2, 'dup')");

    assertThat(db.rows("SELECT * FROM p ORDER BY id")).containsExactly("1|a\\", "2|old");
  }

  @Test
  void namesThatNeedQuotesStayNames() throws SQLException {
    String quote = on(Database.MYSQL, Database.MARIADB) ? "`" : "\"";
    String parent = "~a?'b; c~".replace("~", quote);
    String key = "~select ?~".replace("~", quote);
    create(
        parent + " (" + key + " INT PRIMARY KEY)",
        "kid (id INT, k INT, FOREIGN KEY (k) REFERENCES " + parent + " (" + key + "))");
    Connection connection = open("stopOnErrors=5");

    batch(connection, parent, row(1), row(1));
    batch(connection, "kid", row(1, 1), row(2, 2));
    connection.commit();

    assertThat(ids("kid")).containsExactly(1);
    assertThat(faults()).containsExactly("DUPLICATE_KEY select ?", "MISSING_PARENT k");
  }

  @Test
  void aReadCanFeedTheLoadOnTheSameConnection() throws SQLException {
    create("t (id AUTO_ID, v INT CHECK (v <> 3))");
    db.execute(
        "INSERT INTO p VALUES (3, 'a')",
        "INSERT INTO p VALUES (4, 'a')",
        "INSERT INTO p VALUES (5, 'a')");
    Connection connection = open("");

    try (Statement read = connection.createStatement();
        ResultSet source = read.executeQuery("SELECT id FROM p ORDER BY id")) {
      while (source.next()) {
        insert(connection, "t (v)", source.getInt(1));
        insert(connection, "t (v)", 3);
      }
    }
    connection.commit();

    assertThat(db.rows("SELECT v FROM t ORDER BY v")).containsExactly("2", "4", "5");
  }
}
