package dev.winnow.internal.ledger;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row that a checkpoint has passed for good.
 *
 * @param gap what lies between it and the entry before
 * @param answer its generated keys or their placeholders, and what else the database said of it
 */
public record Entry(long fingerprint, Gap gap, Fate fate, Map<String, @Nullable Object> answer) {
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
