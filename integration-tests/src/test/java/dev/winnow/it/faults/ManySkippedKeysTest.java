package dev.winnow.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.RejectKind;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No load fails for the number of its skipped keys, nor do later writes take quadratic time. */
class ManySkippedKeysTest {
  @TempDir Path folder;

  /** Sends parents of which every other is bad, or else children of the first and the last. */
  public static final class Loader {
    private static final int PARENTS = 400_000;

    private Loader() {}

    public static void main(String[] arguments) throws SQLException {
      try (WinnowConnection connection =
          DriverManager.getConnection(arguments[0]).unwrap(WinnowConnection.class)) {
        connection.setAutoCommit(false);
        for (int first = 1; arguments[1].equals("all") && first < PARENTS; first += 1_000) {
          Cases.batch(connection, "p", rows(first, 1_000, id -> id % 2 == 0 ? 1 : null));
          connection.commit();
        }
        Cases.batch(
            connection,
            "c",
            Cases.row(1),
            Cases.row(2),
            Cases.row(PARENTS - 1),
            Cases.row(PARENTS));
        connection.commit();
        System.out.println(
            connection.report().written()
                + " written, "
                + connection.report().recorded(RejectKind.PARENT_REJECTED)
                + " without their parents");
      }
    }
  }

  @Test
  void aSmallHeapKeepsThemAllAndARunHandsThemToAnotherProcess() throws Exception {
    try (TestDatabase db = Database.POSTGRESQL.create()) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY, n INT NOT NULL)",
          "CREATE TABLE c (pid INT REFERENCES p)");
      String url = db.winnowUrl("run=job&" + options());

      assertThat(inSmallHeap(url, "all")).contains("200002 written, 2 without their parents");
      assertThat(inSmallHeap(url, "children")).contains("2 written, 2 without their parents");
    }
  }

  @Test
  void smallUpdatesDoNotLookForAllKeysEachTime() throws SQLException {
    try (TestDatabase db = Database.H2.create();
        Connection connection = db.winnow(options())) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY, n INT NOT NULL)", "INSERT INTO p VALUES (1, 0)");
      Cases.batch(connection, "p", rows(1, 20_000, id -> id <= 2 ? 1 : null));
      db.execute("SET QUERY_STATISTICS TRUE");
      int updates = 1_000;
      for (int i = 0; i < updates; i++) {
        Cases.run(connection, "UPDATE p SET n = n + 1 WHERE id = 2");
      }

      Cases.failure("WN003", () -> Cases.run(connection, "UPDATE p SET n = 5 WHERE id = 1"));
      assertThat(db.rows("SELECT n FROM p ORDER BY id")).containsExactly("0", "1001");
      // Looking for all would take 80 queries for each update.
      assertThat(
              Cases.numbers(
                      connection,
                      "SELECT SUM(execution_count) FROM information_schema.query_statistics WHERE sql_statement LIKE '%FOR UPDATE'")
                  .get(0))
          .isBetween(2L * updates, 3L * updates);
    }
  }

  @Test
  void tooManyTransactionsOverManyStoredRowsAreRefusedWithARemedyThatWorks() throws SQLException {
    try (TestDatabase db = Database.H2.create();
        Connection connection = db.winnow(options())) {
      db.execute(
          "CREATE TABLE p (id INT PRIMARY KEY, n INT NOT NULL)",
          "INSERT INTO p SELECT x, 0 FROM SYSTEM_RANGE(1, 6000)");
      Cases.batch(connection, "p", rows(1, 6_001, id -> 1));
      String update = "UPDATE p SET n = n + 1 WHERE id = 6001";

      SQLException refusal =
          Cases.failure(
              "WN003",
              () -> {
                for (int i = 0; i < 1_000; i++) {
                  Cases.run(connection, update);
                }
              });
      assertThat(refusal.getMessage()).contains("6000 rows", "Send the writes in one transaction");

      connection.setAutoCommit(false);
      Cases.run(connection, "UPDATE p SET n = 0 WHERE id = 6001");
      for (int i = 0; i < 1_000; i++) {
        Cases.run(connection, update);
      }
      connection.commit();
      assertThat(db.rows("SELECT SUM(n) FROM p")).containsExactly("1000");
    }
  }

  private String options() {
    return "stopOnErrors=0&rejectFile=" + folder.resolve("rejects.jsonl");
  }

  private static Object[][] rows(int first, int count, Function<Integer, Object> value) {
    return IntStream.range(first, first + count)
        .mapToObj(id -> Cases.row(id, value.apply(id)))
        .toArray(Object[][]::new);
  }

  private static String inSmallHeap(String url, String part) throws Exception {
    ProcessBuilder builder = Jvm.builder(System.getProperty("java.home"), Loader.class, url, part);
    builder.command().add(1, "-Xmx48m");
    return Jvm.outputOf(builder.start());
  }
}
