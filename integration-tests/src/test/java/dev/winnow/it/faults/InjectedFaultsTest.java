package dev.winnow.it.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Spy;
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

/** Fails each of a small load's calls to the database in turn, in each of three ways. */
class InjectedFaultsTest {
  enum Fault {
    LOST_CONNECTION,
    DEADLOCK,
    TIMEOUT
  }

  /** Families 1 and 3 are whole, 2 is skipped, 4 is the cut. Each of the two takes a replay. */
  private static final String OPTIONS =
      "stopOnErrors=2&onStop=commit&onHierarchyError=skipHierarchy";

  private static final List<String> KEPT = List.of("1|10", "1|11", "3|30");
  private static final List<String> BAD = List.of("INVALID 21", "DUPLICATE_CHILD 30", "ORPHAN 99");

  @TempDir Path folder;
  private int calls;
  private boolean sent;

  static Stream<Arguments> faults() {
    return Arrays.stream(Database.values())
        .flatMap(kind -> Arrays.stream(Fault.values()).map(fault -> Arguments.of(kind, fault)));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void noFaultLeavesHalfAFamilyOrBlamesAGoodRow(Database kind, Fault fault)
      throws SQLException, IOException {
    try (TestDatabase db = kind.create();
        Spy spy = Spy.around(db.url())) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY)",
          "CREATE TABLE c (id INT PRIMARY KEY, pid INT, qty INT CHECK (qty > 0), FOREIGN KEY (pid) REFERENCES p (id))");
      assertThat(attempt(db, spy, fault, Integer.MAX_VALUE)).isEqualTo("WN001");
      assertThat(families(db)).isEqualTo(KEPT);
      int all = calls;
      assertThat(all).isGreaterThan(20);

      for (int failing = 1; failing <= all; failing++) {
        attempt(db, spy, fault, failing);
      }
    }
  }

  /** Runs the load with one call failing, checks what is left, and gives the caller's SQLState. */
  private String attempt(TestDatabase db, Spy spy, Fault fault, int failing)
      throws SQLException, IOException {
    db.execute("DELETE FROM c", "DELETE FROM p");
    Path rejectFile = folder.resolve("rejects.jsonl");
    Files.deleteIfExists(rejectFile);
    spy.hook((what, real) -> {});
    WinnowConnection connection =
        DriverManager.getConnection(spy.winnowUrl(OPTIONS + "&rejectFile=" + rejectFile))
            .unwrap(WinnowConnection.class);
    connection.setAutoCommit(false);
    calls = 0;
    sent = false;
    List<String> failed = new ArrayList<>();
    spy.hook(
        (what, real) -> {
          if (++calls == failing) {
            failed.add(what);
            throw inject(db.kind(), fault, real);
          }
        });

    SQLException failure = Cases.failure(() -> send(connection));

    // After a failed commit, a program may well try again.
    Throwable again = catchThrowable(sent ? connection::commit : connection::rollback);
    connection.close();

    String where = fault + " at call " + failing + " " + failed + ", then " + again;
    List<String> stored = families(db);
    assertThat(stored).as(where).isIn(List.of(), KEPT);
    Cases.assertAddsUp(connection.report());
    assertThat(connection.report().written()).as(where).isEqualTo(stored.isEmpty() ? 0 : 5);
    List<String> blamed = blamed(rejectFile);
    assertThat(blamed)
        .as(where)
        .isSubsetOf(BAD)
        .doesNotHaveDuplicates()
        .hasSize((int) connection.report().rejected());
    if (!stored.isEmpty()) {
      assertThat(blamed).as(where).hasSameSizeAs(BAD);
    }
    return failure.getSQLState();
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

  private static List<String> families(TestDatabase db) {
    return db.rows("SELECT p.id, c.id FROM p LEFT JOIN c ON c.pid = p.id ORDER BY 1, 2");
  }

  private static List<String> blamed(Path rejectFile) {
    return Cases.read(rejectFile).stream()
        .filter(reject -> reject.get("counted").asBoolean())
        .map(reject -> reject.get("kind").asText() + " " + Cases.field(reject.get("row"), "id"))
        .toList();
  }
}
