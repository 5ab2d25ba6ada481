package dev.winnow.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.WinnowConnection;
import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.ProxiedConnection;
import dev.winnow.it.support.Relay;
import dev.winnow.it.support.Setup;
import dev.winnow.it.support.SpyDriver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Fails each of a small load's requests to the database in turn, in each of three ways: the
 * driver's calls to the vendor's driver, and the proxy's messages to the server.
 */
class InjectedFaultsTest {
  /** Opens a connection on which the trigger's request fails, and runs the load on it. */
  private interface Attempt {
    /** Gives the SQLState that the caller got. */
    String run(FaultTrigger trigger) throws SQLException, IOException;
  }

  /** Hierarchies 1 and 3 are whole, 2 is skipped, 4 is the cut. Each of the two takes a replay. */
  private static final String OPTIONS =
      "stopOnErrors=2&onStop=commit&onHierarchyError=skipHierarchy";

  private static final List<String> KEPT = List.of("1|10", "1|11", "3|30");
  private static final List<String> BAD = List.of("INVALID 21", "DUPLICATE_CHILD 30", "ORPHAN 99");

  @TempDir Path folder;
  private boolean sent;

  static Stream<Arguments> faults() {
    return faultsOn(Database.values());
  }

  static Stream<Arguments> faultsOnServers() {
    return faultsOn(Database.MYSQL, Database.MARIADB, Database.POSTGRESQL);
  }

  private static Stream<Arguments> faultsOn(Database... kinds) {
    return Arrays.stream(kinds)
        .flatMap(kind -> Arrays.stream(Fault.values()).map(fault -> Arguments.of(kind, fault)));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void inTheDriverNoFaultLeavesHalfAHierarchyOrBlamesAGoodRow(Database kind, Fault fault)
      throws SQLException, IOException {
    try (TestDatabase db = kind.create();
        SpyDriver spy = SpyDriver.around(db.url())) {
      failEachRequest(
          db,
          fault,
          trigger -> {
            spy.hook(
                (what, real) -> {
                  if (trigger.fails(what)) {
                    throw inject(kind, fault, real);
                  }
                });
            Connection connection = DriverManager.getConnection(spy.winnowUrl(options()));
            connection.setAutoCommit(false);
            return loadAndCheck(db, connection.unwrap(WinnowConnection.class), trigger, false);
          });
    }
  }

  @ParameterizedTest
  @MethodSource("faultsOnServers")
  void inTheProxyNoFaultLeavesHalfAHierarchyOrBlamesAGoodRow(Database kind, Fault fault)
      throws SQLException, IOException {
    boolean postgres = kind == Database.POSTGRESQL;
    // MySQL's clients would send each row of a batch alone, go on after one has failed, and hide
    // a failure to prepare.
    String clientOptions =
        switch (kind) {
          case MYSQL -> Setup.REWRITING + "&useServerPrepStmts=true&emulateUnsupportedPstmts=false";
          case MARIADB -> Setup.REWRITING;
          default -> "";
        };
    try (TestDatabase db = kind.create()) {
      if (!postgres) {
        MySqlFaults.createProcedures(db);
      }
      String target = ProxiedDatabase.target(db);
      failEachRequest(
          db,
          fault,
          trigger -> {
            try (Relay relay =
                postgres
                    ? PostgresFaults.relay(target, trigger)
                    : MySqlFaults.relay(target, trigger)) {
              WinnowConnection connection =
                  ProxiedConnection.open(db, relay.url(), options() + "&" + clientOptions);
              connection.setAutoCommit(false);
              // PostgreSQL's client would go on under auto-commit if its BEGIN failed.
              Cases.run(connection, "SELECT 1");
              // Connector/J's close() sends a rollback, and fails if that does.
              return loadAndCheck(db, connection, trigger, kind == Database.MYSQL);
            }
          });
    }
  }

  private void failEachRequest(TestDatabase db, Fault fault, Attempt attempt)
      throws SQLException, IOException {
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))");
    FaultTrigger never = new FaultTrigger(fault, Integer.MAX_VALUE);
    assertThat(attempt.run(never)).isEqualTo("WN001");
    assertThat(hierarchies(db)).isEqualTo(KEPT);
    assertThat(never.requests()).isGreaterThan(20);

    List<String> states = new ArrayList<>();
    for (int failing = 1; failing <= never.requests(); failing++) {
      db.execute("DELETE FROM c", "DELETE FROM p");
      Files.deleteIfExists(rejectFile());
      states.add(attempt.run(new FaultTrigger(fault, failing)));
    }
    assertThat(states).as("faults reach the caller").anyMatch(state -> !"WN001".equals(state));
  }

  private String options() {
    return OPTIONS + "&rejectFile=" + rejectFile();
  }

  private Path rejectFile() {
    return folder.resolve("rejects.jsonl");
  }

  /** Runs the load, checks what is left, and gives the caller's SQLState. */
  private String loadAndCheck(
      TestDatabase db, WinnowConnection connection, FaultTrigger trigger, boolean closeMayFail)
      throws SQLException {
    sent = false;
    trigger.arm();

    Throwable failure = catchThrowable(() -> send(connection));

    // After a failed commit, a program may well try again.
    Throwable again = catchThrowable(sent ? connection::commit : connection::rollback);
    Throwable closing = catchThrowable(connection::close);

    String where = trigger + ": " + failure + ", then " + again;
    assertThat(failure).as(where).isInstanceOf(SQLException.class);
    if (!closeMayFail) {
      assertThat(closing).as(where).isNull();
    }
    List<String> stored = hierarchies(db);
    assertThat(stored).as(where).isIn(List.of(), KEPT);
    Cases.assertAddsUp(connection.report());
    assertThat(connection.report().written()).as(where).isEqualTo(stored.isEmpty() ? 0 : 5);
    List<String> blamed = blamed(rejectFile());
    assertThat(blamed)
        .as(where)
        .isSubsetOf(BAD)
        .doesNotHaveDuplicates()
        .hasSize((int) connection.report().rejected());
    if (!stored.isEmpty()) {
      assertThat(blamed).as(where).hasSameSizeAs(BAD);
    }
    return ((SQLException) failure).getSQLState();
  }

  private void send(Connection connection) throws SQLException {
    Cases.batch(connection, "p", Cases.row(1), Cases.row(2));
    Cases.batch(
        connection,
        "c",
        Cases.row(10, 1, 1),
        Cases.row(20, 2, 1),
        Cases.row(21, 2, 0),
        Cases.row(11, 1, 1));
    Cases.batch(connection, "p", Cases.row(3), Cases.row(4));
    Cases.batch(
        connection,
        "c",
        Cases.row(40, 4, 1),
        Cases.row(30, 3, 1),
        Cases.row(30, 4, 1),
        Cases.row(99, 9, 1));
    sent = true;
    connection.commit();
  }

  /** Does to the session what the real fault would, and gives the vendor's error for it. */
  private static SQLException inject(Database kind, Fault fault, Connection real)
      throws SQLException {
    if (fault == Fault.LOST_CONNECTION) {
      real.rollback();
      real.close();
      return new SQLException(
          "injected", "08006", kind == Database.H2 ? 90067 : kind == Database.SQLITE ? 10 : 0);
    }
    if (kind == Database.POSTGRESQL) {
      Cases.failure(() -> Cases.run(real, "SELECT 1/0"));
      return new SQLException("injected", fault == Fault.DEADLOCK ? "40P01" : "57014");
    }
    if (fault == Fault.TIMEOUT) {
      return new SQLTimeoutException(
          "injected", "HYT00", kind == Database.H2 ? 50200 : kind == Database.SQLITE ? 5 : 1205);
    }
    real.rollback();
    return new SQLException(
        "injected", "40001", kind == Database.H2 ? 40001 : kind == Database.SQLITE ? 9 : 1213);
  }

  private static List<String> hierarchies(TestDatabase db) {
    return db.rows("SELECT p.id, c.id FROM p LEFT JOIN c ON c.pid = p.id ORDER BY 1, 2");
  }

  private static List<String> blamed(Path rejectFile) {
    return Cases.read(rejectFile).stream()
        .filter(reject -> reject.get("counted").asBoolean())
        .map(reject -> reject.get("kind").asText() + " " + Cases.field(reject.get("row"), "id"))
        .toList();
  }
}
