package dev.winnow.internal.ledger;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that a checkpoint has passed for good.
 *
 * @param gap what lies between it and the entry before
 * @param answer its generated keys or their placeholders, and what else the database said of it
 */
public record Entry(long fingerprint, Gap gap, Fate fate, Map<String, @Nullable Object> answer) {
  /**
   * Rows before an entry that were sent but did not last.
   *
   * @param openers for each transaction that ended within the gap, the fingerprint of its first row
   *     there
   */
  public record Gap(boolean present, List<Long> openers) {
    static final Gap NONE = new Gap(false, List.of());
    static final Gap WITHIN_TRANSACTION = new Gap(true, List.of());
  }

  /** What became of it. Their order is part of the stored format. */
  public enum Fate {
    WRITTEN,
    /** It repeated a key, and its children belong to the survivor. */
    MERGED,
    REJECTED,
    /** It was rejected, but its key led to an accepted row until its transaction ended. */
    REJECTED_BEHIND_OPEN_ROW
  }
}
