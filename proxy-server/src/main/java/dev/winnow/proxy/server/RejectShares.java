package dev.winnow.proxy.server;

import dev.winnow.internal.reject.RejectShare;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Divides the room for rejects among clients. A transaction may store as much as it leaves for the
 * others. Records outlive a rollback, so an address is charged for those of its recent ones too,
 * whichever of its connections made them. Its small transactions always go through.
 */
final class RejectShares {
  private static final long HALF_LIFE_NANOS = TimeUnit.HOURS.toNanos(1);
  private static final int PART_FOR_A_SMALL_ONE = 64;

  /** The bytes that transactions without a commit have left, which fade with time. */
  private record Waste(double bytes, long nanoTime) {
    long at(long now) {
      return (long) (bytes * Math.pow(0.5, (double) (now - nanoTime) / HALF_LIFE_NANOS));
    }
  }

  private final long most;
  private final Map<String, Waste> byAddress = new HashMap<>();

  RejectShares(long most) {
    this.most = most;
  }

  /** A connection's share, for one thread at a time. */
  RejectShare of(String address) {
    return new RejectShare() {
      private long held;

      @Override
      public long allowed(long room) {
        long share = Math.min(most, room);
        return Math.max(share / PART_FOR_A_SMALL_ONE, share - wasted(address));
      }

      @Override
      public long held() {
        return held;
      }

      @Override
      public void stored(long bytes) {
        held += bytes;
      }

      @Override
      public void ended(long bytes, boolean committed) {
        held -= bytes;
        if (!committed) {
          charge(address, bytes);
        }
      }
    };
  }

  private synchronized long wasted(String address) {
    Waste waste = byAddress.get(address);
    return waste == null ? 0 : waste.at(System.nanoTime());
  }

  private synchronized void charge(String address, long bytes) {
    long now = System.nanoTime();
    if (byAddress.put(address, new Waste((double) wasted(address) + (double) bytes, now)) == null) {
      byAddress.values().removeIf(waste -> waste.at(now) == 0);
    }
  }
}
