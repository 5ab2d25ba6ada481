package dev.winnow.internal.engine;

import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.RowWriter;
import org.jspecify.annotations.Nullable;

/**
 * How a partial rollback went.
 *
 * @param loss null if all is as planned
 * @param first the first hierarchy that was dropped; null if no row was
 */
record RollbackResult(@Nullable Loss loss, @Nullable JournalEntry first) {
  /**
   * Why rows were lost that should have been kept.
   *
   * @param explanation whole sentences, with the remedy
   */
  record Loss(String explanation) {
    static final Loss OTHER_WRITE =
        new Loss(
            "Another statement of the application lay in the way, so everything since the savepoint was rolled back, that statement included. Send such statements before or after the load.");

    static Loss of(RowWriter.Difference difference) {
      TableRow row = difference.row();
      String text =
          difference.inReturnedValues()
              ? "Row %d, for %s, returned other values when written again than the application was given, so everything since the savepoint was rolled back. Send those values with the row, or ask only for its keys."
              : "A row that had been accepted (row %d, for %s, or one after it) was refused or given another key when written again, so everything since the savepoint was rolled back. Mend the rejects, and send the rows again.";
      return new Loss(text.formatted(row.position(), row.table().id().name()));
    }
  }
}
