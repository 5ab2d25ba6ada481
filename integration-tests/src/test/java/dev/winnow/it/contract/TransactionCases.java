package dev.winnow.it.contract;

import static dev.winnow.it.support.FrontDifference.FOLLOWS_CONTROL_IN_SCRIPTS;
import static dev.winnow.it.support.FrontDifference.VENDOR_JDBC_OBJECTS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The application's own savepoints, writes and commits, among Winnow's. */
abstract class TransactionCases extends Cases {
  TransactionCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createTables() {
    createParentAndChild();
    create("audit (id INT)");
    db.execute("INSERT INTO audit VALUES (0)");
  }

  private static void family(Connection connection, int id, int qty) throws SQLException {
    insert(connection, "p", id, "a");
    insert(connection, "c", id * 10, id, qty);
  }

  @Test
  void aSavepointOutlivesTheHierarchyThatItWasSetIn() throws SQLException {
    Connection connection = open("stopOnErrors=5");
    insert(connection, "p", 1, "a");
    Savepoint savepoint = connection.setSavepoint();
    insert(connection, "c", 10, 1, 1);
    family(connection, 2, 1);
    family(connection, 3, 1);

    connection.rollback(savepoint);
    family(connection, 4, 1);
    connection.releaseSavepoint(savepoint);
    connection.commit();

    assertThat(ids("p")).containsExactly(1, 4);
    assertThat(ids("c")).containsExactly(40);
    // Through the proxy, PostgreSQL's client or MySQL's server refuses it.
    String state =
        !differs(VENDOR_JDBC_OBJECTS) ? "3B001" : on(Database.POSTGRESQL) ? "3B000" : "42000";
    failure(state, () -> connection.rollback(savepoint));
  }

  @Test
  void quotedSavepointsKeepTheirCaseWhereTheDatabaseDoes() throws SQLException {
    WinnowConnection connection = open("");
    boolean mysql = on(Database.MYSQL) || on(Database.MARIADB);
    String quoted = mysql ? "`%s`" : "\"%s\"";
    family(connection, 1, 1);
    run(connection, "SAVEPOINT " + quoted.formatted("A"));
    family(connection, 2, 1);
    run(connection, "SAVEPOINT " + quoted.formatted("a"));
    family(connection, 3, 1);

    run(connection, "ROLLBACK TO SAVEPOINT " + quoted.formatted("A"));
    connection.commit();

    assertThat(ids("p")).hasSize(mysql || on(Database.SQLITE) ? 2 : 1).startsWith(1);
  }

  @Test
  void aSavepointOutlivesARollbackOfWinnows() throws SQLException {
    WinnowConnection connection = open("onHierarchyError=skipHierarchy");
    batch(connection, "p", row(1, "a"), row(2, "b"));
    insert(connection, "c", 10, 1, 0);
    run(connection, "SAVEPOINT mine");
    insert(connection, "c", 20, 2, 1);
    family(connection, 3, 1);

    run(connection, "ROLLBACK TO SAVEPOINT mine");
    connection.commit();

    assertThat(ids("p")).containsExactly(2);
    assertThat(ids("c")).isEmpty();
    assertThat(connection.report().written()).isEqualTo(1);
  }

  @Test
  void releasingAnEarlierSavepointDoesNotDisarmTheStop() throws SQLException {
    Connection connection = open("maxErrors=0&onStop=commit");
    family(connection, 1, 1);
    run(connection, "SAVEPOINT mine");
    insert(connection, "p", 2, "b");
    run(connection, "RELEASE SAVEPOINT mine");

    stop(() -> insert(connection, "c", 20, 2, 0));

    assertThat(ids("p")).containsExactly(1);
  }

  @Test
  void aWriteBeforeTheCutStays() throws SQLException {
    Connection connection = open("maxErrors=0");
    family(connection, 1, 1);
    run(connection, "UPDATE audit SET id = 1");

    stop(() -> family(connection, 2, 0));
    connection.commit();

    assertThat(ids("p")).containsExactly(1);
    assertThat(ids("audit")).containsExactly(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"maxErrors=0", "onHierarchyError=skipHierarchy"})
  void aWriteInTheWayIsNeverUndoneSilently(String options) throws SQLException {
    WinnowConnection connection = open(options);
    family(connection, 1, 1);
    batch(connection, "p", row(2, "b"), row(3, "c"));
    run(connection, "UPDATE audit SET id = 1");
    batch(connection, "c", row(20, 2, 1), row(30, 3, 0));

    assertThat(stop(connection::commit).getMessage())
        .contains("Another statement of the application lay in the way");

    connection.commit();
    assertThat(ids("p")).isEqualTo(leftByStopAtCommit(1));
    assertThat(ids("audit")).containsExactly(0);
    assertThat(connection.report().written()).isEqualTo(2L * ids("p").size());
  }

  @Test
  void definitionsCompleteHierarchiesWhereTheyCommit() throws SQLException {
    notOn(Database.POSTGRESQL, Database.SQLITE);
    WinnowConnection connection = open("onHierarchyError=skipHierarchy");
    family(connection, 1, 1);
    family(connection, 2, 0);

    run(connection, "CREATE TABLE later (id INT)");
    family(connection, 3, 1);
    connection.rollback();

    assertThat(ids("p")).containsExactly(1);
    assertThat(connection.report().written()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CREATE TABLE audit (id INT)", "CREATE NONSENSE"})
  void theReportStaysTrueWhenADefinitionFails(String sql) throws SQLException {
    WinnowConnection connection = open("stopOnErrors=5");
    family(connection, 1, 1);

    failure(() -> run(connection, sql));
    connection.rollback();

    assertThat(connection.report().written()).isEqualTo(2L * ids("p").size());
  }

  @Test
  void aTransactionBegunByTextIsOneTransaction() throws SQLException {
    notOn(Database.HSQLDB);
    WinnowConnection connection = openAutoCommit("maxErrors=0");
    run(connection, "BEGIN");
    family(connection, 9, 1);
    run(connection, "ROLLBACK", "BEGIN");
    batch(connection, "p", row(1, "a"), row(2, "b"));
    batch(connection, "c", row(10, 1, 1), row(20, 2, 0));

    stop(() -> run(connection, "COMMIT"));
    run(connection, "COMMIT");
    assertThat(ids("p")).isEqualTo(leftByStopAtCommit(1));
    family(connection, 3, 1);

    assertThat(ids("p")).endsWith(3).hasSize(leftByStopAtCommit(1).size() + 1);
    assertThat(connection.report().written()).isEqualTo(2L * ids("p").size());
  }

  @Test
  void autoCommitSetByTextIsFollowed() throws SQLException {
    onlyOn(Database.MYSQL, Database.MARIADB, Database.H2);
    Connection connection = openAutoCommit("stopOnErrors=5");
    run(connection, "SET autocommit = 0");
    family(connection, 1, 1);
    run(connection, "ROLLBACK");
    family(connection, 2, 1);

    run(connection, "SET autocommit = 1");
    family(connection, 3, 1);

    assertThat(ids("p")).containsExactly(2, 3);
  }

  @Test
  void aSavepointBeginsATransactionOnSqlite() throws SQLException {
    onlyOn(Database.SQLITE);
    Connection connection = openAutoCommit("");
    run(connection, "SAVEPOINT s");
    family(connection, 1, 1);
    run(connection, "ROLLBACK TO s");
    family(connection, 2, 1);

    run(connection, "RELEASE s");

    assertThat(ids("p")).containsExactly(2);
  }

  @Test
  void controlThatCannotBeFollowedIsRefusedAmongRowsAndProbedElsewhere() throws SQLException {
    onlyOn(Database.POSTGRESQL, Database.H2);
    Connection connection = openAutoCommit("");
    run(connection, "BEGIN; UPDATE audit SET id = 1");
    family(connection, 1, 1);

    if (differs(FOLLOWS_CONTROL_IN_SCRIPTS)) {
      // The proxy sees each statement of a text, and can follow them.
      run(connection, "UPDATE audit SET id = 2; COMMIT", "ROLLBACK");
      assertThat(ids("p")).containsExactly(1);
      assertThat(ids("audit")).containsExactly(2);
      return;
    }
    failure("WN003", () -> run(connection, "UPDATE audit SET id = 2; COMMIT"));
    run(connection, "ROLLBACK");
    family(connection, 2, 1);

    assertThat(ids("p")).containsExactly(2);
    assertThat(ids("audit")).containsExactly(0);
  }

  @Test
  void twoPhaseTransactionsAreRefused() throws SQLException {
    Connection connection = openAutoCommit("");

    assertThat(failure("WN003", () -> run(connection, "XA START 'x'")).getMessage())
        .contains("Connect to the database without Winnow");
  }
}
