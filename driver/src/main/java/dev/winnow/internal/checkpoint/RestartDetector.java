package dev.winnow.internal.checkpoint;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices a job that starts over on the connection on which it failed, as it does in a pool that
 * hides its borrowings. Its rows would pass for later input, and load twice.
 */
final class RestartDetector {
  private static final int MAX_COMPARED = 100;

  private final List<Long> opening = new ArrayList<>();
  private final List<Long> current = new ArrayList<>();
  // The first row of the last transaction, if that failed.
  private @Nullable Long failedAt;
  private boolean rolledBackWhole;

  void arriving(long[] fingerprints) {
    for (int i = 0; i < fingerprints.length && current.size() < MAX_COMPARED; i++) {
      current.add(fingerprints[i]);
    }
  }

  boolean afterFailure() {
    return failedAt != null;
  }

  /** Whether the open transaction is the input's beginning again, and no retry of the last. */
  boolean startsOver() {
    int compared = Math.min(opening.size(), current.size());
    return failedAt != null
        && compared > 0
        && !(rolledBackWhole && failedAt.equals(current.get(0)))
        && opening.subList(0, compared).equals(current.subList(0, compared));
  }

  /**
   * Notes the end of a transaction that had rows.
   *
   * @param keptAny whether some of its rows are done
   */
  void transactionEnded(boolean keptAny, boolean failed) {
    rolledBackWhole = !keptAny;
    if (keptAny) {
      opening.addAll(current.subList(0, Math.min(current.size(), MAX_COMPARED - opening.size())));
    }
    failedAt = failed && !current.isEmpty() ? current.get(0) : null;
    current.clear();
  }
}
