package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.store.LongArray;

/**
 * Whole numbers that came in rising order, as most keys do. They are kept as ranges and found by
 * halving, so they need no index.
 */
final class RisingKeys implements AutoCloseable {
  private static final int FROM = 0;
  private static final int TO = 1;
  private static final int CALL = 2;
  private static final int FIELDS = 3;

  private final LongArray ranges = new LongArray();

  /**
   * Adds the numbers from one to another; false if the first is not above all the others.
   *
   * @param call the position at which their call began
   */
  boolean add(long from, long to, long call) throws DatabaseError {
    long last = ranges.size() - FIELDS;
    if (last >= 0) {
      long highest = ranges.get(last + TO);
      if (from <= highest) {
        return false;
      }
      if (from - 1 == highest && ranges.get(last + CALL) == call) {
        ranges.set(last + TO, to);
        return true;
      }
    }
    ranges.reserve(ranges.size() + FIELDS);
    ranges.add(from);
    ranges.add(to);
    ranges.add(call);
    return true;
  }

  boolean contains(long number) {
    long low = 0;
    long high = ranges.size() / FIELDS;
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (ranges.get(middle * FIELDS + TO) < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low * FIELDS < ranges.size() && ranges.get(low * FIELDS + FROM) <= number;
  }

  /** Forgets the calls from this position on. */
  void rollBackTo(long position) {
    while (ranges.size() > 0 && ranges.get(ranges.size() - FIELDS + CALL) >= position) {
      ranges.truncate(ranges.size() - FIELDS);
    }
  }

  @Override
  public void close() {
    ranges.close();
  }
}
