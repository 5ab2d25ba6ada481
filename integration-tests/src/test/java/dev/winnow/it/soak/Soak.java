package dev.winnow.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/**
 * Streams ten million rows, and fails if the heap, threads, files or CPU time per row grow. The
 * proxy runs in this process too, so its figures include the client's.
 */
public final class Soak {
  private static final long ROWS = Long.getLong("winnow.soak.rows", 10_000_000);
  private static final int PARTS = 20;
  private static final long MEGABYTE = 1 << 20;
  private static final String OPTIONS =
      "maxErrorPercent=10&minRowsForPercent=1000&errorScope=10m&identicalRows=ignore"
          + "&orphanRowHandling=fail&rejectFileSize=10MB&rejectFile=";

  private Soak() {}

  /**
   * Takes {@code driver} or {@code proxy}, and after a space {@code POSTGRESQL} or {@code MYSQL}.
   */
  public static void main(String[] arguments) throws Exception {
    String[] words = arguments[0].split(" ", 2);
    Path folder = Files.createTempDirectory("winnow-soak-");
    String options = OPTIONS + folder.resolve("rejects.jsonl");
    try (TestDatabase db = Database.valueOf(words[1]).create();
        ProxiedDatabase proxy =
            switch (words[0]) {
              case "driver" -> null;
              case "proxy" -> ProxiedDatabase.undeclaredBefore(db, options);
              default -> throw new IllegalArgumentException("Say driver or proxy: " + words[0]);
            }) {
      OrderStream.createTables(db);
      String batching = db.kind() == Database.POSTGRESQL ? "" : "rewriteBatchedStatements=true";
      List<Sample> samples = stream(proxy == null ? db.winnowUrl(options) : proxy.url(batching));
      assertLoaded(db, folder);
      assertFlat(samples);
    } finally {
      for (Path file : filesIn(folder)) {
        Files.delete(file);
      }
      Files.delete(folder);
    }
    System.out.println("Every good row is stored, and heap, threads, files and speed are flat.");
  }

  /** Gives a sample from the start, and one from the end of each part. */
  private static List<Sample> stream(String url) throws Exception {
    System.out.printf(
        "| Rows | Minutes | Heap, MB | Threads | Files | Temporary files | Their MB | CPU µs a row |%n"
            + "|---|---|---|---|---|---|---|---|%n");
    long commits = ROWS / OrderStream.ROWS_PER_COMMIT;
    List<Sample> samples = new ArrayList<>(List.of(Sample.take()));
    long start = System.nanoTime();
    try (OrderStream orders = new OrderStream(url)) {
      for (long done = 1; done <= commits; done++) {
        orders.sendTransaction();
        if (done % (commits / PARTS) == 0) {
          // Lets the proxy finish with a client that has just left.
          Thread.sleep(200);
          Sample sample = Sample.take();
          samples.add(sample);
          System.out.printf(
              Locale.ROOT,
              "| %,d | %.1f | %.1f | %d | %d | %d | %d | %.1f |%n",
              done * OrderStream.ROWS_PER_COMMIT,
              (System.nanoTime() - start) / 60e9,
              (double) sample.heapBytes() / MEGABYTE,
              sample.threads(),
              sample.files(),
              sample.tempFiles(),
              sample.tempBytes() / MEGABYTE,
              microsPerRow(samples, samples.size() - 2, samples.size() - 1));
        }
      }
    }
    return samples;
  }

  private static void assertLoaded(TestDatabase db, Path folder) throws IOException {
    long sent = ROWS / 2;
    long badOrders = LongStream.range(0, sent).filter(OrderStream::badOrder).count();
    long badLines = badOrders + LongStream.range(0, sent).filter(OrderStream::badLine).count();
    assertThat(db.rows("SELECT COUNT(*) FROM orders")).containsExactly("" + (sent - badOrders));
    assertThat(db.rows("SELECT COUNT(*) FROM order_lines")).containsExactly("" + (sent - badLines));
    long records = 0;
    for (Path file : filesIn(folder)) {
      try (Stream<String> lines = Files.lines(file)) {
        records += lines.filter(line -> line.contains("\"error_codes\"")).count();
      }
    }
    // Two transactions in a hundred are sent twice.
    long bad = badOrders + badLines;
    assertThat(records).as("reject records").isBetween(bad, bad * 105 / 100);
  }

  /** Compares the last fifth with the second, since the first warms the JVM up. */
  private static void assertFlat(List<Sample> samples) {
    int fifth = PARTS / 5;
    List<Sample> early = samples.subList(fifth + 1, 2 * fifth + 1);
    List<Sample> last = samples.subList(4 * fifth + 1, PARTS + 1);
    SoftAssertions all = new SoftAssertions();
    all.assertThat(growth(early, last, Sample::heapBytes)).as("heap").isLessThan(2 * MEGABYTE);
    all.assertThat(growth(early, last, Sample::threads)).as("threads").isLessThanOrEqualTo(0);
    all.assertThat(growth(early, last, Sample::files)).as("files").isLessThanOrEqualTo(0);
    // A connection must remember the keys that it has rejected. They move to disk as they grow.
    all.assertThat(samples.get(PARTS).tempFiles()).as("temporary files").isLessThanOrEqualTo(6);
    all.assertThat(samples.get(PARTS).tempBytes() / (ROWS / 50))
        .as("temporary bytes for each reject")
        .isLessThan(200);
    all.assertThat(microsPerRow(samples, 4 * fifth, PARTS))
        .as("CPU time per row")
        .isLessThan(1.25 * microsPerRow(samples, fifth, 2 * fifth));
    all.assertAll();
  }

  /** Of the lowest samples, since the JVM itself opens a file or starts a thread now and then. */
  private static long growth(List<Sample> from, List<Sample> to, ToLongFunction<Sample> figure) {
    return to.stream().mapToLong(figure).min().orElseThrow()
        - from.stream().mapToLong(figure).min().orElseThrow();
  }

  private static double microsPerRow(List<Sample> samples, int from, int to) {
    long nanos = samples.get(to).cpuNanos() - samples.get(from).cpuNanos();
    return nanos / 1e3 / ((double) ROWS / PARTS * (to - from));
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
