package dev.winnow.cli.plan;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** The time in which a step may run. Ending it ends those of the steps below. */
final class CancelScope implements AutoCloseable {
  private static final long MILLIS_BETWEEN_NUDGES = 100;

  /** Undoes a registration. */
  interface Watch extends AutoCloseable {
    @Override
    void close();
  }

  private final ScheduledExecutorService clock;
  private final @Nullable CancelScope parent;
  private final List<ScheduledFuture<?>> timers = new CopyOnWriteArrayList<>();
  private volatile @Nullable String reason;

  CancelScope(ScheduledExecutorService clock) {
    this(clock, null);
  }

  private CancelScope(ScheduledExecutorService clock, @Nullable CancelScope parent) {
    this.clock = clock;
    this.parent = parent;
  }

  /** A scope within this one, which also ends at a timeout of its own. */
  CancelScope within(@Nullable Duration timeout) {
    CancelScope inner = new CancelScope(clock, this);
    if (timeout != null) {
      String why =
          "It took longer than its timeout of " + StatusTree.time(timeout.toMillis()) + ".";
      inner.timers.add(
          clock.schedule(() -> inner.end(why), timeout.toMillis(), TimeUnit.MILLISECONDS));
    }
    return inner;
  }

  synchronized void end(String why) {
    reason = reason == null ? why : reason;
  }

  boolean ended() {
    return reason != null || (parent != null && parent.ended());
  }

  /** Why this scope itself was ended; null if it was not, or only from above. */
  @Nullable String reason() {
    return reason;
  }

  /**
   * Once the scope has ended, nudges running work again and again, as a cancel that comes too early
   * is lost. The nudge is told how many tenths of a second have passed.
   */
  Watch whenEnded(IntConsumer nudge) {
    AtomicInteger nudges = new AtomicInteger();
    Object turn = new Object();
    ScheduledFuture<?> timer =
        clock.scheduleWithFixedDelay(
            () -> {
              synchronized (turn) {
                if (ended() && nudges.get() >= 0) {
                  nudge.accept(nudges.getAndIncrement());
                }
              }
            },
            MILLIS_BETWEEN_NUDGES,
            MILLIS_BETWEEN_NUDGES,
            TimeUnit.MILLISECONDS);
    // A late nudge would hit the connection's next statement.
    return () -> {
      synchronized (turn) {
        nudges.set(-1);
        timer.cancel(false);
      }
    };
  }

  @Override
  public void close() {
    timers.forEach(timer -> timer.cancel(false));
  }
}
