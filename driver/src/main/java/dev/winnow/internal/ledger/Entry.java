package dev.winnow.internal.ledger;

import java.util.Map;

/**
 * A row that a checkpoint has passed for good.
 *
 * @param gap what lies between it and the entry before
 * @param keys the values that the database gave it, or their placeholders, by column
 */
public record Entry(long fingerprint, Gap gap, Fate fate, Map<String, Object> keys) {
  /** Rows that were sent but did not last. Their order is part of the stored format. */
  public enum Gap {
    NONE,
    /** They were in the same transaction as this row. */
    INNER,
    /** Some were in an earlier transaction. */
    BETWEEN_COMMITS
  }

  /** What the application was told. Their order is part of the stored format. */
  public enum Fate {
    WRITTEN,
    /** It repeated a key, and its children belong to the survivor. */
    MERGED,
    REJECTED,
    /** It was rejected, but its key led to an accepted row until its transaction ended. */
    REJECTED_BEHIND_OPEN_ROW
  }
}
