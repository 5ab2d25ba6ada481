package dev.winnow.internal.limit;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Adds up errors hierarchy by hierarchy, in their order, and finds the first that takes the sum
 * past the limit.
 *
 * @param <E> what the caller wants back of a hierarchy's latest error
 */
final class CountLimit<E> {
  private static final class Charges<E> {
    private long errors;
    private E latest;

    Charges(E latest) {
      this.latest = latest;
    }
  }

  private final long limit;
  // Hierarchies that an error in an earlier one could still make the cut.
  private final TreeMap<Long, Charges<E>> unsettled = new TreeMap<>();
  private long total;
  private long others;

  /**
   * Starts at zero.
   *
   * @param limit the most errors that are tolerated
   */
  CountLimit(long limit) {
    this.limit = limit;
  }

  /**
   * Counts one error.
   *
   * @return the latest error of the cut; null while the limit holds
   */
  @Nullable E charge(long hierarchy, E error) {
    Charges<E> charges = unsettled.computeIfAbsent(hierarchy, number -> new Charges<>(error));
    charges.errors++;
    charges.latest = error;
    total++;
    if (total <= limit) {
      return null;
    }
    // Errors after the cut no longer matter: it can only move earlier.
    while (unsettled.size() > 1 && total - unsettled.lastEntry().getValue().errors > limit) {
      total -= unsettled.pollLastEntry().getValue().errors;
    }
    return unsettled.lastEntry().getValue().latest;
  }

  long limit() {
    return limit;
  }

  /** Sets the errors of other writers, which come before all of these. */
  void others(long errors) {
    total += errors - others;
    others = errors;
  }

  /** How many more errors are certain not to make or move the cut. */
  long headroom() {
    return Math.max(0, limit - total);
  }

  /** Notes that no hierarchy before this one can get another error. */
  void settleBefore(long hierarchy) {
    if (!unsettled.isEmpty()) {
      unsettled.headMap(hierarchy).clear();
    }
  }

  void restart() {
    unsettled.clear();
    total = 0;
    others = 0;
  }
}
