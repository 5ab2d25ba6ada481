package dev.winnow.internal.checkpoint;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices a job that starts over on the connection that it has used before, as it does in a pool
 * that hides its borrowings. Its rows would pass for later input, and load twice. After a failed
 * transaction the input's first row is sign enough; otherwise it takes several different ones.
 */
final class RestartDetector {
  private static final int MAX_COMPARED = 100;
  private static final int DIFFERENT_ROWS_AS_SIGN = 3;

  private final boolean ownsConnection;
  private final List<Long> opening = new ArrayList<>();
  private final List<Long> current = new ArrayList<>();
  // The first row of the last transaction, if that failed.
  private @Nullable Long failedAt;
  private boolean rolledBackWhole;
  private boolean wrote;
  private boolean passedOver;
  // It holds until the pass ends, since the job's later transactions and tries are repeats too.
  private boolean startedOver;

  /**
   * Starts before the input's first row.
   *
   * @param ownsConnection whether the program is known to use no pool
   */
  RestartDetector(boolean ownsConnection) {
    this.ownsConnection = ownsConnection;
  }

  void arriving(long[] fingerprints) {
    for (int i = 0; i < fingerprints.length && current.size() < MAX_COMPARED; i++) {
      current.add(fingerprints[i]);
    }
  }

  void written() {
    wrote = true;
  }

  void passedOver() {
    passedOver = true;
  }

  boolean afterFailure() {
    return failedAt != null;
  }

  /**
   * Whether the input's beginning has come again, other than in a retry of the last transaction.
   */
  boolean startsOver() {
    List<Long> compared = current.subList(0, Math.min(opening.size(), current.size()));
    if (!compared.isEmpty() && opening.subList(0, compared.size()).equals(compared)) {
      boolean failedElsewhere =
          failedAt != null && !(rolledBackWhole && failedAt.equals(current.get(0)));
      startedOver |=
          failedElsewhere
              || (!ownsConnection
                  && wrote
                  && !passedOver
                  && Set.copyOf(compared).size() >= DIFFERENT_ROWS_AS_SIGN);
    }
    return startedOver;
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
    wrote = false;
    passedOver = false;
  }
}
