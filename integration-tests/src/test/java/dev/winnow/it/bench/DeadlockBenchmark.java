package dev.winnow.it.bench;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Counts the deadlocks among loaders whose keys differ, where InnoDB's gap locks could cause any.
 */
final class DeadlockBenchmark {
  private static final int LOADERS = 4;
  private static final int ROUNDS = 50;
  private static final int BATCHES = 3;
  private static final int ROWS = 100;

  private enum Load {
    LINES("Lines"),
    AFTER_CLAIM("A claim, then lines"),
    READ_COMMITTED("The same under READ COMMITTED");

    final String title;

    Load(String title) {
      this.title = title;
    }
  }

  private DeadlockBenchmark() {}

  static void run(Path rejectFile) throws Exception {
    for (Database kind : List.of(Database.MYSQL, Database.MARIADB)) {
      for (Load load : Load.values()) {
        for (String path : List.of("rowByRow", "automatic")) {
          try (TestDatabase db = kind.create()) {
            String url =
                db.winnowUrl(
                    "stopOnErrors=0&internal.writePath=" + path + "&rejectFile=" + rejectFile);
            System.out.printf(
                "%-8s %-30s %-10s %d of %d%n",
                kind, load.title, path, deadlocks(db, url, load), LOADERS * ROUNDS);
          }
        }
      }
    }
    Files.deleteIfExists(rejectFile);
  }

  private static int deadlocks(TestDatabase db, String url, Load load) throws Exception {
    db.execute(
        "CREATE TABLE claims (id INT PRIMARY KEY)",
        "CREATE TABLE claim_lines (id INT PRIMARY KEY, claim_id INT, qty INT CHECK (qty > 0), day DATE, FOREIGN KEY (claim_id) REFERENCES claims (id))",
        "INSERT INTO claims VALUES (0), (1000000)",
        "INSERT INTO claim_lines VALUES (0, 0, 1, NULL)");
    ExecutorService threads = Executors.newFixedThreadPool(LOADERS);
    int deadlocks = 0;
    for (int round = 0; round < ROUNDS; round++) {
      CyclicBarrier start = new CyclicBarrier(LOADERS);
      List<Callable<Boolean>> loaders = new ArrayList<>();
      for (int loader = 1; loader <= LOADERS; loader++) {
        int claim = round * LOADERS + loader;
        if (load == Load.LINES) {
          db.execute("INSERT INTO claims VALUES (" + claim + ")");
        }
        loaders.add(() -> deadlocks(url, load, claim, start));
      }
      for (Future<Boolean> deadlocked : threads.invokeAll(loaders)) {
        deadlocks += deadlocked.get() ? 1 : 0;
      }
    }
    threads.shutdown();
    return deadlocks;
  }

  /** One transaction on a new connection. Each batch has one bad row, of each kind in turn. */
  private static boolean deadlocks(String url, Load load, int claim, CyclicBarrier start)
      throws Exception {
    try (Connection connection = DriverManager.getConnection(url)) {
      if (load == Load.READ_COMMITTED) {
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      }
      connection.setAutoCommit(false);
      start.await();
      if (load != Load.LINES) {
        Cases.insert(connection, "claims", claim);
      }
      for (int batch = 0; batch < BATCHES; batch++) {
        int first = (claim * BATCHES + batch) * ROWS;
        Object[][] lines =
            IntStream.range(first, first + ROWS)
                .mapToObj(id -> Cases.row(id, claim, 1, "2024-02-29"))
                .toArray(Object[][]::new);
        int fault = (claim + batch) % 4;
        lines[ROWS / 2][fault] = Cases.row(0, 2_000_000, 0, "2024-02-30")[fault];
        Cases.batch(connection, "claim_lines", lines);
      }
      connection.commit();
      return false;
    } catch (SQLException failure) {
      if (!"40001".equals(failure.getSQLState())) {
        throw failure;
      }
      return true;
    }
  }
}
