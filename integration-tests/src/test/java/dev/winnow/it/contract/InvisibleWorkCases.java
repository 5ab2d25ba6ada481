package dev.winnow.it.contract;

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
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Winnow's own work does not show in the session. */
abstract class InvisibleWorkCases extends Cases {
  // A step that another session runs.
  private static final String OTHER = "other: ";
  private static final String ADD = OTHER + "INSERT INTO seen VALUES (1)";
  private static final String READ = "SELECT COUNT(*) FROM seen";
  private static final String PARENTS = "INSERT INTO p VALUES (1, 'a'), (2, 'b')";
  private static final String CHILDREN = "INSERT INTO c VALUES (1, 1, 1), (2, 1, 1), (3, 1, 1)";
  private static final String LONE_PARENT = "INSERT INTO p VALUES (1, 'a')";

  InvisibleWorkCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
    create("seen (id INT)", "notes (n INT)");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theCountIsThatOfTheClientsLastStatement(boolean autoCommit) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.SQLITE);
    String count = countFunction();

    assertAsWithoutWinnow(
        autoCommit,
        LONE_PARENT,
        "SELECT " + count,
        "SELECT " + count,
        CHILDREN,
        "SELECT id FROM c WHERE " + count + " = 3",
        "INSERT INTO p VALUES (2, 'b'), (3, 'c')",
        "INSERT INTO notes VALUES (" + count + ")",
        "DELETE FROM c",
        "INSERT INTO notes VALUES (" + count + "), (" + count + ")",
        "INSERT INTO p VALUES (4, 'd')",
        "SELECT 7",
        "SELECT " + count,
        "SELECT n FROM notes ORDER BY n");
  }

  @Test
  void theCountLeavesOutSkippedRows() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.SQLITE);
    Connection connection = openAutoCommit("");
    String rows =
        IntStream.rangeClosed(1, 125)
            .mapToObj(id -> "(" + id + (id % 100 == 25 ? ", NULL)" : ", 'a')"))
            .collect(Collectors.joining(", "));

    try (PreparedStatement count = connection.prepareStatement("SELECT " + countFunction())) {
      run(connection, "INSERT INTO p VALUES " + rows);
      assertThat(numbers(count.executeQuery())).containsExactly(123L);
      run(connection, LONE_PARENT);
      assertThat(numbers(count.executeQuery())).containsExactly(0L);
      batch(connection, "p", row(201, "a"), row(202, "b"));
      assertThat(numbers(count.executeQuery())).containsExactly(1L);
    }
  }

  @Test
  void theCountOutlivesTheCheckOfAWriteAfterASkippedRow() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.SQLITE);
    db.execute("INSERT INTO p VALUES (1, 'old')");
    Connection connection = openAutoCommit("");
    run(connection, "INSERT INTO p VALUES (1, 'new'), (2, 'b'), (3, 'c')");

    try (PreparedStatement count = connection.prepareStatement("SELECT " + countFunction())) {
      run(connection, "DELETE FROM p WHERE id > 1");
      assertThat(numbers(count.executeQuery())).containsExactly(2L);
      run(connection, "DELETE FROM p WHERE id > 1");
      assertThat(numbers(count.executeQuery())).containsExactly(0L);
    }
  }

  @Test
  void theCountOutlivesTheReturnToALaxMode() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);

    assertAsWithoutWinnow(
        true,
        "SET sql_mode = '', unique_checks = 0",
        PARENTS,
        "GET DIAGNOSTICS @n = ROW_COUNT",
        "SELECT @n, @@sql_mode, @@unique_checks + 0, @@autocommit + 0",
        "INSERT INTO p VALUES (3, 'c')",
        "SELECT ROW_COUNT(), LAST_INSERT_ID()");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        PARENTS,
        PARENTS + ";" + CHILDREN,
        LONE_PARENT + ";" + CHILDREN,
        "DELETE FROM notes;" + PARENTS + ";" + CHILDREN,
        "SELECT n FROM notes FOR UPDATE;" + PARENTS
      })
  void aFirstReadSeesNoOlderSnapshot(String script) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL, Database.H2);
    String[] steps = (script + ";" + ADD + ";" + READ + ";" + ADD + ";" + READ).split(";");

    List<String> direct;
    try (Connection vendor = db.connect()) {
      direct = transcript(repeatable(vendor), steps);
    }

    if (on(Database.MYSQL, Database.MARIADB)) {
      assertThat(direct).endsWith("1", "1");
    }
    assertThat(transcript(repeatable(open("stopOnErrors=5")), steps)).isEqualTo(direct);
    assertThat(transcript(repeatable(openUndeclared("")), steps)).isEqualTo(direct);
  }

  @Test
  void preparingAnInsertStartsNoSnapshot() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL, Database.H2);
    Connection connection = repeatable(open("excludeTables=elsewhere.p"));

    try (PreparedStatement insert = connection.prepareStatement(insertInto("p", 2))) {
      db.execute("INSERT INTO seen VALUES (1)");
      addAll(insert, row(1, "a"), row(2, "b"));
      insert.executeBatch();
    }

    assertThat(numbers(connection, READ)).containsExactly(1L);
  }

  @Test
  void theNextBorrowerIsNotScreened() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    notWhere(VENDOR_JDBC_OBJECTS);
    Connection connection = open("");
    batch(
        connection,
        "p",
        IntStream.range(0, 300).mapToObj(n -> row(n % 290, "a")).toArray(Object[][]::new));
    connection.commit();
    connection.endRequest();
    connection.beginRequest();

    batch(
        connection,
        "p",
        IntStream.range(1, 300).mapToObj(n -> row(-n, "a")).toArray(Object[][]::new));
    db.execute("INSERT INTO seen VALUES (1)");

    assertThat(numbers(connection, READ)).containsExactly(1L);
  }

  @Test
  void onlyTheParentsOfItsRowsAreLocked() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    create(
        "codes (k VARCHAR(5) PRIMARY KEY, n INT)",
        "uses (id INT PRIMARY KEY, k VARCHAR(5), FOREIGN KEY (k) REFERENCES codes (k))");
    db.execute("INSERT INTO codes VALUES ('a', 0), ('b', 0), ('c', 0), ('d', 0)");
    Connection connection = open("");

    run(
        connection,
        "INSERT INTO codes VALUES ('e', 0)",
        "INSERT INTO uses VALUES (1, 'a'), (2, 'b'), (3, 'c')");

    db.execute("SET innodb_lock_wait_timeout = 1");
    assertThat(db.rows("SELECT n FROM codes WHERE k = 'd' FOR UPDATE")).containsExactly("0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "true;START TRANSACTION READ ONLY",
        "true;SET TRANSACTION READ ONLY",
        "true;SET TRANSACTION READ ONLY;BEGIN",
        "false;START TRANSACTION READ ONLY",
        "false;SET TRANSACTION READ ONLY",
        "false;SET TRANSACTION READ ONLY;SELECT n FROM notes"
      })
  void aFailedInsertLeavesItsTransactionReadOnly(String script) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    List<String> steps = new ArrayList<>(List.of(script.split(";")));
    boolean autoCommit = Boolean.parseBoolean(steps.remove(0));
    Collections.addAll(
        steps, PARENTS, LONE_PARENT, "DELETE FROM notes", "COMMIT", PARENTS, "ROLLBACK");

    assertThat(assertAsWithoutWinnow(autoCommit, steps.toArray(String[]::new)))
        .endsWith("25006", "25006", "25006", "0", "2", "0");
  }

  @Test
  void theIsolationLevelOfTheNextTransactionHoldsForIt() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
    String level = on(Database.POSTGRESQL) ? "REPEATABLE READ" : "READ COMMITTED";

    assertAsWithoutWinnow(
        false,
        "SET TRANSACTION ISOLATION LEVEL " + level,
        PARENTS,
        READ,
        ADD,
        READ,
        "COMMIT",
        READ,
        ADD,
        READ);
  }

  @Test
  void aLaxSessionsLoadIsJudgedByStrictMode() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = open("");
    run(connection, "SET sql_mode = ''");

    batch(connection, "p", row(1, "a"), row(2, "too long"), row("3x", "b"), row(4, null));
    run(connection, "INSERT INTO p VALUES (5, 'much too long'), (6, NULL), (7, 'c')");

    assertThat(
            transcript(
                connection,
                "SELECT @@sql_mode",
                "UPDATE p SET name = 'cut short' WHERE id = 7",
                "SELECT * FROM p"))
        .containsExactly("", "1", "1|a 7|cut s");
    assertThat(faults())
        .containsExactly(
            "TOO_LONG name", "BAD_VALUE id", "NULL_VALUE name", "TOO_LONG name", "NULL_VALUE name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(id, e, name)", "(id, e, name, n)"})
  void aLaxSessionKeepsItsMissingDefaultsAndEmptyEnums(String columns) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    create(
        "t (id INT PRIMARY KEY, e ENUM('x', 'y') NOT NULL, name VARCHAR(3) UNIQUE, n INT NOT NULL)");
    String more = columns.endsWith("n)") ? ", DEFAULT)" : ")";
    Connection connection = open("duplicateParentRowHandling=firstRow");
    run(connection, "SET sql_mode = ''");

    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO t " + columns + " VALUES (?, ?, ?" + more)) {
      for (int id = 1; id <= 150; id++) {
        addAll(
            insert,
            row(id, id == 140 ? "z" : id % 2 == 0 ? "" : "y", id == 130 ? "1234" : "" + id));
      }
      insert.executeBatch();
    }
    // More warnings than MariaDB keeps come before the one that matters.
    run(
        connection,
        IntStream.rangeClosed(201, 300)
            .mapToObj(id -> "(%d, '', '%s'%s".formatted(id, id == 299 ? "long" : id, more))
            .collect(Collectors.joining(", ", "INSERT INTO t " + columns + " VALUES ", "")));
    connection.commit();

    assertThat(db.rows("SELECT CAST(e AS UNSIGNED), n, COUNT(*) FROM t GROUP BY 1, 2 ORDER BY 1"))
        .containsExactly("0|0|172", "2|0|75");
    assertThat(rejected()).containsExactly("INVALID t 130", "INVALID t 140", "INVALID t 299");
    assertThat(faults()).containsExactly("TOO_LONG name", "BAD_VALUE e", "TOO_LONG name");
  }

  @Test
  void rowsThatRelyOnALaxModeAreWrittenAgainAfterAStop() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = open("maxErrors=0&onStop=commit");
    run(
        connection,
        "SET sql_mode = ''",
        "INSERT INTO p (id) VALUES (1), (2)",
        "INSERT INTO c VALUES (1, 1, 1), (2, 2, 0)");

    stop(connection::commit);

    assertThat(db.rows("SELECT * FROM p")).containsExactly("1|");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "maxErrors=5&tolerate=batches"})
  void aRowThatIsNoLoadKeepsTheSessionsMode(String options) throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = openUndeclared(options);

    run(connection, "SET sql_mode = ''", PARENTS, "INSERT INTO p VALUES (3, 'cut short')");
    connection.commit();

    assertThat(db.rows("SELECT name FROM p WHERE id = 3")).containsExactly("cut s");
  }

  @Test
  void aModeThatADynamicStatementSetsIsSeen() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);

    run(
        openAutoCommit(""),
        "PREPARE lax FROM 'SET sql_mode = \"\"'",
        PARENTS,
        "EXECUTE lax",
        "INSERT INTO p VALUES (3, 'too long'), (4, 'd')");

    assertThat(ids("p")).containsExactly(1, 2, 4);
  }

  @Test
  void aDuplicateTakesNoOtherRowWithItWhileUniqueChecksAreOff() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    Connection connection = open("");

    run(
        connection,
        "SET unique_checks = 0, foreign_key_checks = 0",
        PARENTS,
        "INSERT INTO p VALUES (2, 'c'), (3, 'd')");
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 2, 3);
    assertThat(numbers(connection, "SELECT @@unique_checks + 0")).containsExactly(0L);
  }

  @Test
  void anEngineThatCannotRollBackIsSeenBehindAViewAndInAnyMode() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB);
    db.execute(
        "CREATE TABLE m (id INT PRIMARY KEY) ENGINE=MyISAM",
        "CREATE VIEW inner_m AS SELECT id FROM m",
        "CREATE VIEW of_m AS SELECT id FROM inner_m",
        "CREATE VIEW of_p AS SELECT * FROM p");
    Connection connection = openAutoCommit("hierarchy=none");
    run(
        connection,
        "CREATE TEMPORARY TABLE tm (id INT) ENGINE=MEMORY",
        "CREATE TEMPORARY TABLE ti (id INT)",
        "SET sql_mode = 'ANSI'");

    for (String table : List.of("of_m", "tm")) {
      assertThat(
              (Throwable)
                  failure(
                      "WN003", () -> run(connection, "INSERT INTO " + table + " VALUES (1), (2)")))
          .hasMessageContaining("cannot roll back");
    }

    assertThat(
            transcript(
                connection,
                "INSERT INTO ti VALUES (1), (2)",
                "INSERT INTO of_p VALUES (1, 'a'), (1, 'b')",
                "SELECT @@sql_mode LIKE '%ANSI%'"))
        .containsExactly("2", "1", "1");
  }

  @Test
  void aStatementThatOnlyLooksLikeACommitIsNotTakenForOne() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.H2);
    WinnowConnection connection = open("");

    run(connection, PARENTS);
    if (on(Database.H2)) {
      run(
          connection,
          "CREATE LOCAL TEMPORARY TABLE t (id INT) TRANSACTIONAL",
          "ALTER TABLE c SET REFERENTIAL_INTEGRITY TRUE");
    } else {
      run(connection, "UNLOCK TABLES");
    }
    connection.rollback();

    assertThat(ids("p")).isEmpty();
    assertThat(connection.report().rolledBack()).isEqualTo(2);
  }

  @Test
  void aChildTableThatAnotherSessionHasJustMadeIsNotMissed() throws SQLException {
    notOn(Database.SQLITE);
    Connection connection = open("");
    create("t (id INT PRIMARY KEY)");
    for (int id = 1; id <= 2; id++) {
      insert(connection, "t", id);
      connection.commit();
    }
    create("late (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id))");
    String[] load = {"INSERT INTO t VALUES (2), (3)", "INSERT INTO late VALUES (1, 2), (2, 3)"};

    assertThat((Throwable) failure("WN003", () -> run(connection, load)))
        .hasMessageContaining("Send the rows again");
    connection.rollback();
    run(connection, load);
    connection.commit();

    assertThat(ids("t")).containsExactly(1, 2, 3);
  }

  @Test
  void aLastKeyThatCannotBeResetIsNotReadAfterASkippedRow() throws SQLException {
    onlyOn(Database.HSQLDB);
    create(
        "a (id AUTO_ID, n INT NOT NULL)", "b (id INT, a INT, FOREIGN KEY (a) REFERENCES a (id))");
    Connection connection = openAutoCommit("");

    run(connection, "INSERT INTO a (n) VALUES (1)", "INSERT INTO a (n) VALUES (NULL)");
    failure("WN003", () -> run(connection, "INSERT INTO b VALUES (1, IDENTITY())"));
    failure("WN003", () -> run(connection, "CALL IDENTITY()"));
    run(connection, "INSERT INTO a (n) VALUES (3)", "INSERT INTO b VALUES (3, IDENTITY())");

    assertThat(db.rows("SELECT b.id, n FROM b JOIN a ON a.id = b.a")).containsExactly("3|3");
  }

  @Test
  void noRowIsLeftOutOfATableThatTheCatalogDoesNotShow() throws SQLException {
    onlyOn(Database.HSQLDB);
    db.execute("CREATE SYNONYM alias FOR p");
    Connection connection = openAutoCommit("");

    run(connection, "INSERT INTO alias VALUES (1, 'a'), (2, 'b')");
    failure("WN003", () -> run(connection, "INSERT INTO alias VALUES (2, 'c'), (3, 'd')"));
    run(openAutoCommit("hierarchy=none"), "INSERT INTO alias VALUES (2, 'c'), (4, 'd')");

    assertThat(ids("p")).containsExactly(1, 2, 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "stopOnErrors=0", "maxErrors=0&onStop=commit"})
  void aDateThatIsValidOnlySwappedCommitsNoneOfItsNeighbours(String options) throws SQLException {
    onlyOn(Database.POSTGRESQL);
    create("t (id INT PRIMARY KEY, d DATE, at_time TIMESTAMP)");
    Connection connection = openUndeclared(options);

    for (String column : List.of("d", "at_time")) {
      run(connection, "SET DateStyle = 'ISO, MDY'");
      assertThat(
              (Throwable)
                  failure(
                      "WN003",
                      () -> sendDates(connection, column, "12/03/2024", "13/03/2024 10:30")))
          .hasMessageContainingAll("SET DateStyle = 'ISO, DMY'", column + " of a row for t");
      failure("WN005", connection::commit);
      assertThat(ids("t")).isEmpty();
    }

    run(connection, "SET DateStyle = 'ISO, DMY'");
    sendDates(connection, "d", "12/03/2024", "13/03/2024");
    connection.commit();
    assertThat(db.rows("SELECT d FROM t ORDER BY id")).containsExactly("2024-03-12", "2024-03-13");
  }

  @Test
  void otherBadDatesAreRejectedAlone() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.MYSQL, Database.MARIADB, Database.H2);
    create("t (id INT PRIMARY KEY CHECK (id <> 4), d DATE)");
    Connection connection = open("");
    String neverTaken = on(Database.POSTGRESQL) ? "14/13/2024" : "13/03/2024";

    sendDates(connection, "d", "2024-03-01", "30/02/2024", neverTaken, "03/13/2024", "2024-13-03");
    connection.commit();

    assertThat(ids("t")).containsExactly(1);
    assertThat(rejects()).hasSize(4);
  }

  private void sendDates(Connection connection, String column, String... dates)
      throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement(insertInto("t (id, " + column + ")", 2))) {
      for (int i = 0; i < dates.length; i++) {
        insert.setInt(1, i + 1);
        insert.setObject(2, dates[i], on(Database.POSTGRESQL) ? Types.OTHER : Types.VARCHAR);
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private String countFunction() {
    return on(Database.SQLITE) ? "changes()" : "ROW_COUNT()";
  }

  private static Connection repeatable(Connection connection) throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    connection.setAutoCommit(false);
    return connection;
  }

  private List<String> assertAsWithoutWinnow(boolean autoCommit, String... steps)
      throws SQLException {
    List<String> direct;
    try (Connection vendor = db.connect()) {
      vendor.setAutoCommit(autoCommit);
      direct = transcript(vendor, steps);
    }
    assertThat(transcript(autoCommit ? openAutoCommit("") : open(""), steps)).isEqualTo(direct);
    return direct;
  }

  /** Each step's rows, count or SQLState. It leaves the tables empty. */
  private List<String> transcript(Connection connection, String... steps) throws SQLException {
    List<String> answers = new ArrayList<>();
    for (String step : steps) {
      if (step.startsWith(OTHER)) {
        db.execute(step.substring(OTHER.length()));
        continue;
      }
      try (Statement statement = connection.createStatement()) {
        answers.add(
            statement.execute(step)
                ? rows(statement.getResultSet())
                : "" + statement.getUpdateCount());
      } catch (SQLException failure) {
        answers.add(failure.getSQLState());
      }
    }
    if (!connection.getAutoCommit()) {
      connection.rollback();
    }
    db.execute("DELETE FROM c", "DELETE FROM p", "DELETE FROM seen", "DELETE FROM notes");
    return answers;
  }

  private static String rows(ResultSet result) throws SQLException {
    StringJoiner rows = new StringJoiner(" ");
    while (result.next()) {
      StringJoiner row = new StringJoiner("|");
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      rows.add(row.toString());
    }
    return rows.toString();
  }
}
