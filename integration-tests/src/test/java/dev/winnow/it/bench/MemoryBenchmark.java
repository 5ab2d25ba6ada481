package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Loads one million rows and then ten, each in one transaction and a small heap. The last claim is
 * bad, so the load ends in a stop, for which table by table all other rows are written again.
 */
public final class MemoryBenchmark {
  private static final int LINES_PER_CLAIM = 9;

  private MemoryBenchmark() {}

  static void compare(Path folder) throws IOException, InterruptedException {
    System.out.printf(
        "| Order | Heap | 1,000,000 rows | 10,000,000 rows | Ratio |%n|---|---|---|---|---|%n");
    for (boolean byClaim : List.of(true, false)) {
      int heap = byClaim ? 128 : 256;
      double small = seconds(heap, 100_000, byClaim, folder);
      double large = seconds(heap, 1_000_000, byClaim, folder);
      System.out.printf(
          Locale.ROOT,
          "| %s | %d MB | %.1f s | %.1f s | %.1f |%n",
          byClaim ? "Claim by claim" : "Table by table",
          heap,
          small,
          large,
          large / small);
    }
  }

  /**
   * On SQLite, which keeps its data outside the heap, and is fast enough for Winnow's share to
   * show.
   */
  private static double seconds(int heap, int claims, boolean byClaim, Path folder)
      throws IOException, InterruptedException {
    Path rejectFile = folder.resolve("rejects.jsonl");
    try (TestDatabase db = Database.SQLITE.create()) {
      db.execute(
          "CREATE TABLE claims (id INTEGER PRIMARY KEY)",
          "CREATE TABLE claim_lines (id INTEGER PRIMARY KEY, claim_id INT REFERENCES claims, note TEXT NOT NULL)");
      long start = System.nanoTime();
      Process load =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx" + heap + "m",
                  "-cp",
                  smallClassPath(),
                  MemoryBenchmark.class.getName(),
                  db.winnowUrl(
                      "foreign_keys=on&maxErrors=0&onStop=commit&rejectFile=" + rejectFile),
                  "" + claims,
                  "" + byClaim)
              .redirectErrorStream(true)
              .start();
      Jvm.outputOf(load);
      double seconds = (System.nanoTime() - start) / 1e9;
      assertThat(db.rows("SELECT (SELECT COUNT(*) FROM claims), COUNT(*) FROM claim_lines"))
          .containsExactly((claims - 1) + "|" + (claims - 1) * LINES_PER_CLAIM);
      Files.delete(rejectFile);
      return seconds;
    }
  }

  /** Without the frameworks, whose jars' indexes would take megabytes of the heap. */
  private static String smallClassPath() {
    return Pattern.compile(File.pathSeparator)
        .splitAsStream(System.getProperty("java.class.path"))
        .filter(Pattern.compile("winnow|classes|sqlite|assertj|junit|jackson").asPredicate())
        .collect(Collectors.joining(File.pathSeparator));
  }

  /** The load itself. Takes the URL, the number of claims, and whether to go claim by claim. */
  public static void main(String[] arguments) throws SQLException {
    int claims = Integer.parseInt(arguments[1]);
    int claimsAtOnce = Boolean.parseBoolean(arguments[2]) ? 1 : claims;
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        PreparedStatement claim = connection.prepareStatement("INSERT INTO claims VALUES (?)");
        PreparedStatement line =
            connection.prepareStatement("INSERT INTO claim_lines VALUES (?, ?, ?)")) {
      connection.setAutoCommit(false);
      int lastLine = claims * LINES_PER_CLAIM - 1;
      Cases.stop(
          () -> {
            for (int from = 0; from < claims; from += claimsAtOnce) {
              send(claim, from, from + claimsAtOnce, id -> Cases.row(id));
              send(
                  line,
                  from * LINES_PER_CLAIM,
                  (from + claimsAtOnce) * LINES_PER_CLAIM,
                  id -> Cases.row(id, id / LINES_PER_CLAIM, id == lastLine ? null : "note " + id));
            }
            connection.commit();
          });
    }
  }

  private static void send(PreparedStatement insert, int from, int to, IntFunction<Object[]> rows)
      throws SQLException {
    for (int id = from; id < to; id++) {
      Way.bind(insert, rows.apply(id));
      insert.addBatch();
      if (id == to - 1 || (id - from) % Way.BATCH == Way.BATCH - 1) {
        insert.executeBatch();
      }
    }
  }
}
