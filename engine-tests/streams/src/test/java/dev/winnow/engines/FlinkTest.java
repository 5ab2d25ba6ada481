package dev.winnow.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Logger;
import org.apache.flink.connector.jdbc.internal.JdbcOutputFormat;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Flink SQL's JDBC sink. Orders and lines have sinks of their own, which race each other. */
class FlinkTest extends EngineCases {
  private static final Logger SINK_LOG = Logger.getLogger(JdbcOutputFormat.class.getName());

  // Static, since Flink serialises the hooks that use them.
  private static final AtomicBoolean crashed = new AtomicBoolean();
  private static volatile CountDownLatch linesRefused;

  @AfterEach
  void stopListening() {
    SINK_LOG.setFilter(null);
  }

  @ParameterizedTest
  @EnumSource
  void earlyLinesACrashAndASecondRunStoreEachGoodRowOnce(Mode mode) throws Exception {
    Feed feed = Feed.dirty();
    crashed.set(false);
    linesRefused = new CountDownLatch(1);
    SINK_LOG.setFilter(
        logged -> {
          if (sqlStates(logged.getThrown()).contains(missingParent())) {
            linesRefused.countDown();
          }
          return true;
        });

    job(mode, 5).orders(feed, FlinkTest::holdBack).lines(feed, FlinkTest::crashOnce).run();

    assertThat(crashed).isTrue();
    shop.assertLoaded(feed);

    job(mode, 0).orders(feed, row -> row).lines(feed, row -> row).run();

    shop.assertLoaded(feed);
  }

  @ParameterizedTest
  @EnumSource
  void aStreamOfBadRowsFailsTheJobDespiteRetriesAndARestart(Mode mode) throws Exception {
    FlinkJob job = job(mode, 1).orders(Feed.turningBad(), row -> row);

    // Flink hands a job's failure back as text.
    assertThat(catchThrowable(job::run)).hasStackTraceContaining("maxErrorPercent");

    assertStoppedEarly();
  }

  private FlinkJob job(Mode mode, int restarts) throws IOException {
    return new FlinkJob(route, shop.url(), mode, restarts);
  }

  /** The later orders wait until some of their lines have met the database without them. */
  private static Row holdBack(Row order) throws InterruptedException {
    if (order.<Long>getFieldAs(0) >= 1_000) {
      linesRefused.await();
    }
    return order;
  }

  private static Row crashOnce(Row line) throws IOException {
    if (line.<Long>getFieldAs(0) == 4_567 && !crashed.getAndSet(true)) {
      throw new IOException("The test breaks this task");
    }
    return line;
  }
}
