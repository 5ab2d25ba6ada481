package dev.winnow.proxy.server;

import dev.winnow.internal.backend.DatabaseError;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;

/**
 * The memory that all clients' statements share.
 *
 * <p>Clients take memory piece by piece, so they could each hold some and wait for more. To prevent
 * that, all but the largest holder together get only half, and the largest can always grow to the
 * other half. If holders still block one another, the smallest of them is refused at once.
 *
 * <p>A holder whose {@link Pace} lags is ended if another statement waits for its memory. Those
 * that are only slow to send may keep a quarter of it between them, and a statement that needs that
 * too lets others pass.
 */
final class MemoryBudget {
  private static final long MAX_ALLOWANCE = 64 << 10;

  private static final int PART_FOR_SLOW_SENDERS = 4;
  // An ordinary query holds less. Its reader may pause for any time while it is in nobody's way.
  private static final long LARGE_HOLDING = 8 << 20;

  private final long allowance;
  private final long shared;
  private final Duration maxWait;
  private final Set<Share> holders = new HashSet<>();
  private final List<Share> waiting = new ArrayList<>();
  private final LongAdder refusals = new LongAdder();
  private long used;

  MemoryBudget(long bytes, int maxClients, Duration maxWait) {
    this.allowance = Math.min(MAX_ALLOWANCE, bytes / 8 / maxClients);
    this.shared = bytes - allowance * maxClients;
    this.maxWait = maxWait;
  }

  /**
   * A share for one thread at a time.
   *
   * @param end closes the client's connection without waiting, for a reason that follows its name
   */
  MemoryShare share(Pace pace, Consumer<String> end) {
    return new Share(pace, end);
  }

  /**
   * Ends the holders that have stalled.
   *
   * @param elapsed the time since this was last called
   * @param timeout how long a large holder may leave its answer unread, though nobody waits
   */
  synchronized void endStalled(Duration elapsed, Duration timeout) {
    for (Share holder : holders) {
      holder.pace.sample(elapsed.toMillis(), holder.borrowed);
      if (holder.borrowed >= LARGE_HOLDING && holder.pace.unreadMillis() >= timeout.toMillis()) {
        holder.end("took nothing of its answer within --stall-timeout");
      }
    }
    while (waiting.stream().anyMatch(this::heldUp)) {
      List<Share> laggards = laggards();
      boolean greedy = sum(laggards) > shared / PART_FOR_SLOW_SENDERS;
      Share largest =
          laggards.stream()
              .filter(holder -> greedy || holder.pace.answerWaits())
              .max(Comparator.comparingLong(holder -> holder.borrowed))
              .orElse(null);
      if (largest == null) {
        break;
      }
      largest.end("stalled while others waited for its memory");
    }
    notifyAll();
  }

  synchronized long used() {
    return used;
  }

  synchronized int waiting() {
    return waiting.size();
  }

  long refusals() {
    return refusals.sum();
  }

  private final class Share implements MemoryShare {
    private final Pace pace;
    private final Consumer<String> end;
    private boolean ended;
    private long taken;
    // What is taken beyond the client's own allowance, which costs no lock.
    private long borrowed;
    private long wanted;

    Share(Pace pace, Consumer<String> end) {
      this.pace = pace;
      this.end = end;
    }

    void end(String reason) {
      if (!ended) {
        ended = true;
        end.accept(reason);
      }
    }

    @Override
    public void reserve(long bytes) throws DatabaseError {
      if (bytes > shared + allowance - taken) {
        throw refusal(
            "The statement needs more than the %d MB of memory that the proxy has for statements. Send fewer rows at a time, or raise the proxy's -Xmx."
                .formatted(shared >> 20));
      }
      long missing = taken + bytes - allowance - borrowed;
      if (missing > 0) {
        lend(this, missing);
      }
      taken += bytes;
    }

    @Override
    public void releaseAll() {
      taken = 0;
      if (borrowed > 0) {
        takeBack(this);
      }
    }
  }

  private synchronized void lend(Share share, long bytes) throws DatabaseError {
    share.wanted = bytes;
    waiting.add(share);
    try {
      long deadline = System.nanoTime() + maxWait.toNanos();
      if (!mayHave(share)) {
        // The one who must yield may be asleep.
        notifyAll();
      }
      while (!mayHave(share)) {
        long left = deadline - System.nanoTime();
        if (left <= 0 || mustYield(share)) {
          throw busy();
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      used += bytes;
      share.borrowed += bytes;
      if (holders.add(share)) {
        share.pace.restart();
      }
    } catch (InterruptedException ended) {
      Thread.currentThread().interrupt();
      throw busy();
    } finally {
      waiting.remove(share);
      notifyAll();
    }
  }

  private synchronized void takeBack(Share share) {
    used -= share.borrowed;
    share.borrowed = 0;
    holders.remove(share);
    notifyAll();
  }

  /** Newcomers are served in order. Holders go first, as they free memory by finishing. */
  private boolean mayHave(Share share) {
    return fits(share)
        && (share.borrowed > 0
            || waiting.subList(0, waiting.indexOf(share)).stream().allMatch(this::heldUp));
  }

  private boolean fits(Share share) {
    return fits(share, used, holders);
  }

  private boolean fits(Share share, long held, Collection<Share> others) {
    long total = held + share.wanted;
    if (total <= shared / 2) {
      return true;
    }
    long largest = share.borrowed + share.wanted;
    for (Share holder : others) {
      largest = Math.max(largest, holder.borrowed);
    }
    return total <= shared && total - largest <= shared / 2;
  }

  /** Whether it would not fit even if all who keep up had finished. */
  private boolean heldUp(Share share) {
    List<Share> laggards = laggards();
    return !laggards.isEmpty() && !fits(share, sum(laggards) + share.borrowed, laggards);
  }

  private List<Share> laggards() {
    return holders.stream()
        .filter(holder -> holder.pace.lags() && !holder.ended && !waiting.contains(holder))
        .toList();
  }

  private static long sum(List<Share> shares) {
    return shares.stream().mapToLong(share -> share.borrowed).sum();
  }

  private boolean mustYield(Share share) {
    return share.borrowed > 0
        && holders.stream().allMatch(holder -> holder.borrowed >= share.borrowed)
        && holders.stream().allMatch(holder -> waiting.contains(holder) && !fits(holder));
  }

  private DatabaseError busy() {
    return refusal(
        "Other clients' statements hold the proxy's memory. Try again, send fewer rows at a time, or raise the proxy's -Xmx.");
  }

  private DatabaseError refusal(String message) {
    refusals.increment();
    return DatabaseError.tooLarge(message);
  }
}
