package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.DatabaseError;
import org.jspecify.annotations.Nullable;

/** One writer's part in an error count that several connections share. */
public interface SharedCount {
  /**
   * Everyone's counts.
   *
   * @param stopReason null while the load goes on
   */
  record Standing(long errors, long rows, @Nullable String stopReason) {}

  /** Changes this writer's counts. The others learn of it at the next {@link #sync}. */
  void add(long moreErrors, long moreRows);

  /**
   * Tells this writer's counts, and reads everyone's.
   *
   * @param stopReason null unless this writer stops the load
   */
  Standing sync(@Nullable String stopReason) throws DatabaseError;
}
