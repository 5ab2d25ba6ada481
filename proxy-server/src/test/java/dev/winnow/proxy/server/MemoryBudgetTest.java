package dev.winnow.proxy.server;

import static dev.winnow.proxy.server.ServerCases.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MemoryBudgetTest {
  private static final long MB = 1 << 20;

  private final MemoryBudget budget = new MemoryBudget(100 * MB, 8, Duration.ofHours(1));
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void endThreads() {
    threads.shutdownNow();
  }

  @Test
  void whatCanNeverFitIsRefusedWithoutWaiting() throws Exception {
    MemoryShare share = holding(60 * MB);

    for (long bytes : new long[] {60 * MB, Long.MAX_VALUE}) {
      assertThatThrownBy(() -> share.reserve(bytes))
          .isInstanceOfSatisfying(
              DatabaseError.class, error -> assertThat(error.state()).isEqualTo("WN006"))
          .hasMessageContainingAll("more than the 99 MB", "-Xmx");
    }
    share.releaseAll();
    assertThat(budget.used()).isZero();
  }

  @Test
  void theWaitIsBounded() throws Exception {
    MemoryBudget impatient = new MemoryBudget(100 * MB, 8, Duration.ofMillis(10));
    share(impatient).reserve(90 * MB);

    assertThatThrownBy(() -> share(impatient).reserve(20 * MB)).hasMessageContaining("Try again");
    assertThat(impatient.waiting()).isZero();
    share(impatient).reserve(5 * MB);
  }

  @Test
  void aLargeRequestIsNotOvertakenYetSmallOnesNeverWait() throws Exception {
    MemoryShare holder = holding(60 * MB);
    Future<?> large = queued(share(budget), 60 * MB, 1);
    Future<?> later = queued(share(budget), MB, 2);

    holding(1_000);
    assertThat(later).isNotDone();

    holder.releaseAll();
    large.get();
    later.get();
  }

  @Test
  void aHolderGoesBeforeNewcomersThatWaitForIt() throws Exception {
    MemoryShare holder = holding(60 * MB);
    Future<?> newcomer = queued(share(budget), 60 * MB, 1);

    holder.reserve(30 * MB);

    assertThat(newcomer).isNotDone();
    holder.releaseAll();
    newcomer.get();
  }

  @Test
  void ofHoldersThatBlockEachOtherTheSmallerIsRefused() throws Exception {
    MemoryShare smaller = holding(30 * MB);
    MemoryShare larger = holding(50 * MB);
    Future<?> losing = queued(smaller, 40 * MB, 1);
    Future<?> winning = taking(larger, 40 * MB);

    assertThatThrownBy(losing::get).hasMessageContaining("Try again");
    smaller.releaseAll();
    winning.get();
    assertThat(budget.refusals()).isOne();
  }

  @Test
  void statementsOfUpToHalfTheBudgetAllFinishHoweverTheyGrow() throws Exception {
    AtomicLong held = new AtomicLong();
    List<Future<?>> clients = new ArrayList<>();
    for (int seed = 0; seed < 8; seed++) {
      Random random = new Random(seed);
      MemoryShare share = share(budget);
      Callable<Void> statements =
          () -> {
            for (int statement = 0; statement < 200; statement++) {
              long own = 0;
              for (int piece = 0; piece < 3; piece++) {
                long bytes = random.nextLong(16 * MB);
                share.reserve(bytes);
                own += bytes;
                assertThat(held.addAndGet(bytes)).isLessThanOrEqualTo(100 * MB);
                LockSupport.parkNanos(1);
              }
              held.addAndGet(-own);
              share.releaseAll();
            }
            return null;
          };
      clients.add(threads.submit(statements));
    }
    for (Future<?> client : clients) {
      client.get();
    }
    assertThat(budget.used()).isZero();
  }

  @Test
  void stalledSendersKeepAQuarterAndAStatementThatNeedsItLetsOthersPass() throws Exception {
    List<Long> ended = new ArrayList<>();
    MemoryShare large = stalled(30 * MB, ended);
    stalled(20 * MB, ended);
    budget.endStalled(Duration.ofDays(1), Duration.ofSeconds(1));
    assertThat(ended).isEmpty();

    Future<?> greedy = queued(share(budget), 90 * MB, 1);
    budget.endStalled(Duration.ofSeconds(1), Duration.ofSeconds(1));
    assertThat(ended).containsExactly(30 * MB);
    large.releaseAll();
    holding(10 * MB);
    assertThat(greedy).isNotDone();
  }

  /** A holder whose client sends nothing more. */
  private MemoryShare stalled(long bytes, List<Long> ended) throws Exception {
    Pace pace = new Pace();
    MemoryShare share = budget.share(pace, reason -> ended.add(bytes));
    share.reserve(bytes);
    CountDownLatch awaited = new CountDownLatch(1);
    InputStream silent =
        new PipedInputStream(new PipedOutputStream()) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) throws IOException {
            awaited.countDown();
            return super.read(into, offset, length);
          }
        };
    var unused = threads.submit(() -> pace.watch(silent).read());
    awaited.await();
    return share;
  }

  private MemoryShare holding(long bytes) throws DatabaseError {
    MemoryShare share = share(budget);
    share.reserve(bytes);
    return share;
  }

  private Future<?> queued(MemoryShare share, long bytes, int place) throws Exception {
    Future<?> taken = taking(share, bytes);
    await(() -> budget.waiting() == place);
    return taken;
  }

  private Future<?> taking(MemoryShare share, long bytes) {
    return threads.submit(
        () -> {
          share.reserve(bytes);
          return null;
        });
  }

  private static MemoryShare share(MemoryBudget of) {
    return of.share(new Pace(), reason -> {});
  }
}
