package dev.winnow.internal.ledger;

import dev.winnow.internal.skipped.SkippedKeys.Standing;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The count over a sliding time that this process's connections of one kind share. */
public final class ProcessWindow implements SharedCount {
  private static final Map<Object, Counts> ALL = new HashMap<>();
  private static long nextSweep = Long.MIN_VALUE;

  private record Slot(long expiry, long errors, long rows) {}

  private static final class Counts {
    final Deque<Slot> slots = new ArrayDeque<>();
    long errors;
    long rows;
    @Nullable String stopReason;
    long stopExpiry;

    void add(Slot news) {
      errors += news.errors();
      rows += news.rows();
      Slot last = slots.peekLast();
      if (last == null || last.expiry() != news.expiry()) {
        slots.add(news);
      } else {
        slots.removeLast();
        slots.add(
            new Slot(last.expiry(), last.errors() + news.errors(), last.rows() + news.rows()));
      }
    }

    /** Says whether nothing is left. */
    boolean age(long now) {
      while (!slots.isEmpty() && slots.element().expiry() <= now) {
        errors -= slots.element().errors();
        rows -= slots.remove().rows();
      }
      stopReason = stopExpiry > now ? stopReason : null;
      return slots.isEmpty() && stopReason == null;
    }
  }

  private final Object key;
  private final Window window;
  private final LongSupplier clock;
  private long errors;
  private long rows;

  /**
   * Joins the writers that have an equal key.
   *
   * @param clock in milliseconds, and never going back
   */
  public ProcessWindow(Object key, Window window, LongSupplier clock) {
    this.key = key;
    this.window = window;
    this.clock = clock;
  }

  @Override
  public void add(long moreErrors, long moreRows) {
    errors += moreErrors;
    rows += moreRows;
  }

  @Override
  public Standing sync(@Nullable String stopReason) {
    synchronized (ALL) {
      long now = clock.getAsLong();
      if (now >= nextSweep) {
        ALL.values().removeIf(idle -> idle.age(now));
        nextSweep = now + Duration.ofMinutes(1).toMillis();
      }
      Counts counts = ALL.computeIfAbsent(key, same -> new Counts());
      counts.age(now);
      counts.add(new Slot(window.expiry(now), errors, rows));
      errors = 0;
      rows = 0;
      if (counts.stopReason == null && stopReason != null) {
        counts.stopReason = stopReason;
        counts.stopExpiry = window.expiry(now);
      }
      return new Standing(counts.errors, counts.rows, counts.stopReason);
    }
  }
}
