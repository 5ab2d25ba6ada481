package dev.winnow.it.concurrent;

import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Workers that each load rows of their own on a connection of their own. Every other row is bad.
 */
public final class ConcurrentLoaders {
  static final String TABLE =
      "CREATE TABLE t (id INT PRIMARY KEY CHECK (MOD(id, 2) = 0), filler TEXT)";
  static final int ROWS_EACH = 200;
  private static final int BATCH = 20;

  private ConcurrentLoaders() {}

  /**
   * Takes the URL, the first worker's number and how many there are. Starts when its input ends.
   */
  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    System.in.readAllBytes();
    int count = Integer.parseInt(arguments[2]);
    run(Executors.newFixedThreadPool(count), arguments[0], Integer.parseInt(arguments[1]), count);
  }

  /** Lines of several pages, so that a write which was not whole would show. */
  static String filler(int id) {
    return (id + "\u00e9").repeat(1_500);
  }

  static void run(ExecutorService threads, String url, int first, int count) throws Exception {
    try {
      for (Future<Void> done :
          threads.invokeAll(
              IntStream.range(first, first + count)
                  .<Callable<Void>>mapToObj(worker -> () -> load(url, worker))
                  .toList())) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  private static Void load(String url, int worker) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url)) {
      for (int from = worker * ROWS_EACH; from < (worker + 1) * ROWS_EACH; from += BATCH) {
        Cases.batch(
            connection,
            "t",
            IntStream.range(from, from + BATCH)
                .mapToObj(id -> Cases.row(id, filler(id)))
                .toArray(Object[][]::new));
      }
    }
    return null;
  }
}
