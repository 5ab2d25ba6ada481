package dev.winnow.internal.limit;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.HierarchyLabel;
import org.jspecify.annotations.Nullable;

/**
 * The first hierarchy that a stop drops.
 *
 * @param reason what was exceeded, in words that hold no row value
 * @param cause the error of the row that made it the cut
 */
public record Cut(long number, HierarchyLabel label, String reason, @Nullable DatabaseError cause) {
  public Cut movedUp(long earlier, HierarchyLabel earlierLabel) {
    return new Cut(earlier, earlierLabel, reason, cause);
  }
}
