package dev.winnow.internal.engine;

import dev.winnow.internal.hierarchy.JournalEntry;
import org.jspecify.annotations.Nullable;

/**
 * How a partial rollback went.
 *
 * @param loss null if all is as planned
 * @param first the first hierarchy that was dropped; null if no row was
 */
record RollbackResult(@Nullable Loss loss, @Nullable JournalEntry first) {
  /** Why rows were lost that should have been kept. */
  enum Loss {
    OTHER_WRITE,
    REPLAY_REFUSED
  }
}
