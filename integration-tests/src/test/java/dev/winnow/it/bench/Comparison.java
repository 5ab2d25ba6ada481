package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.it.support.Relay;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;

/**
 * Two ways of doing the same work, timed in turn.
 *
 * @param loadsClaims whether both load the claims too
 * @param slow whether a run takes so long that three pairs must do
 * @param delay what the network adds to each round trip
 */
record Comparison(
    String name,
    Schema schema,
    boolean loadsClaims,
    boolean slow,
    Side base,
    Side candidate,
    Duration delay) {
  private static final int PAIRS = 15;
  // A cost of a few percent drowns in the noise of fewer.
  private static final int PAIRS_OF_WINNOWS = 31;
  private static final long WARM_UP_STEP_MILLIS = 3_000;
  private static final int MAX_WARM_UP_STEPS = 15;

  enum Client {
    TUNED,
    UNTUNED,
    WINNOW,
    WITH_BATCH_LINK_CHECKS,
    WITH_CHECKPOINT,
    WITH_RUN,
    WITH_BOTH
  }

  interface Work {
    void run(Connection connection) throws Exception;
  }

  /**
   * One of the two.
   *
   * @param lines how many lines must be stored afterwards
   */
  record Side(Client client, int lines, int rejects, Work work) {
    /** One that records no rejects. */
    Side(Client client, int lines, Work work) {
      this(client, lines, 0, work);
    }
  }

  /** The candidate's speed as a share of the base's, over the pairs. */
  record Result(double median, double lowest, double highest, double baseMillis) {
    @Override
    public String toString() {
      return String.format(Locale.ROOT, "%.2f (%.2f–%.2f)", median, lowest, highest);
    }
  }

  Comparison(
      String name, Schema schema, boolean loadsClaims, boolean slow, Side base, Side candidate) {
    this(name, schema, loadsClaims, slow, base, candidate, Duration.ZERO);
  }

  Comparison delayed(Duration each) {
    return new Comparison(name, schema, loadsClaims, slow, base, candidate, each);
  }

  Result run(Database kind, Path rejectFile) throws Exception {
    int pairs = slow ? 3 : base.client() == Client.WINNOW ? PAIRS_OF_WINNOWS : PAIRS;
    try (TestDatabase db = kind.create()) {
      schema.create(db);
      return alternate(
          ManagementFactory.getCompilationMXBean()::getTotalCompilationTime,
          pairs,
          () -> millis(base, db, rejectFile),
          () -> millis(candidate, db, rejectFile));
    }
  }

  /**
   * Each of the two makes one run, and gives its time in milliseconds. They first run untimed until
   * the JIT compiler works for less than a fifth of the time, as on few cores it slows the database
   * too.
   *
   * @param compileMillis how long it has worked so far; null for no warm-up
   */
  static Result alternate(
      Callable<Long> compileMillis, int pairs, Callable<Double> base, Callable<Double> candidate)
      throws Exception {
    double[] shares = new double[pairs];
    double[] baseMillis = new double[pairs];
    for (int step = 0; compileMillis != null && step < MAX_WARM_UP_STEPS; step++) {
      long compiled = compileMillis.call();
      // The compiler also works while a run is set up and checked.
      long start = System.nanoTime();
      long millis = 0;
      while (millis < WARM_UP_STEP_MILLIS) {
        candidate.call();
        base.call();
        millis = (System.nanoTime() - start) / 1_000_000;
      }
      if (compileMillis.call() - compiled < millis / 5) {
        break;
      }
    }
    for (int pair = 0; pair < pairs; pair++) {
      // Each goes first in every other pair.
      double early = pair % 2 == 0 ? candidate.call() : 0;
      double baseTime = base.call();
      double time = pair % 2 == 0 ? early : candidate.call();
      shares[pair] = baseTime / time;
      baseMillis[pair] = baseTime;
    }
    Arrays.sort(shares);
    Arrays.sort(baseMillis);
    return new Result(shares[pairs / 2], shares[0], shares[pairs - 1], baseMillis[pairs / 2]);
  }

  private static String url(Side side, TestDatabase db, Path rejectFile) {
    String options = "stopOnErrors=100000000&rejectFile=" + rejectFile;
    UUID name = UUID.randomUUID();
    return switch (side.client()) {
      case TUNED -> Way.tunedUrl(db);
      case UNTUNED -> db.url();
      case WINNOW -> db.winnowUrl(options);
      case WITH_BATCH_LINK_CHECKS -> db.winnowUrl(options + "&linkChecks=batch");
      case WITH_CHECKPOINT -> db.winnowUrl(options + "&checkpoint=" + name);
      case WITH_RUN -> db.winnowUrl(options + "&run=" + name);
      case WITH_BOTH -> db.winnowUrl(options + "&checkpoint=" + name + "&run=" + name);
    };
  }

  /** Each run has a new connection, whose first look at the catalog is timed with it. */
  private double millis(Side side, TestDatabase db, Path rejectFile) throws Exception {
    double millis;
    String url = url(side, db, rejectFile);
    try (Relay relay = delay.isZero() ? null : new Relay(url).delaying(delay);
        Connection connection = DriverManager.getConnection(relay == null ? url : relay.url())) {
      connection.setAutoCommit(false);
      schema.clear(db, loadsClaims);
      Files.deleteIfExists(rejectFile);
      System.gc();
      long start = System.nanoTime();
      side.work().run(connection);
      millis = (System.nanoTime() - start) / 1e6;
    }
    int stored = side.lines() + (schema == Schema.LARGE ? Schema.STORED_IN_LARGE : 0);
    assertThat(db.rows("SELECT COUNT(*) FROM claim_lines"))
        .as(name)
        .containsExactly(Integer.toString(stored));
    assertThat(Files.exists(rejectFile) ? Files.readAllLines(rejectFile) : List.of())
        .as(name)
        .hasSize(side.rejects());
    return millis;
  }
}
