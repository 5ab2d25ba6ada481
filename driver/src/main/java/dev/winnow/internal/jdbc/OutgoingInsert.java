package dev.winnow.internal.jdbc;

import java.util.List;

/**
 * One statement to run, and the rows that it holds.
 *
 * @param merged whether the application sent the rows in statements of their own
 */
record OutgoingInsert(
    String sql, boolean prepared, ReturnPlan returnPlan, List<JdbcRow> rows, boolean merged) {
  /** Whether the two can be in one of the client's batches. */
  boolean batchesWith(OutgoingInsert other) {
    if (!returnPlan.batches() || prepared != other.prepared) {
      return false;
    }
    return prepared
        ? sql.equals(other.sql) && rows.get(0).form.equals(other.rows.get(0).form)
        : !returnPlan.reads() && !other.returnPlan.reads();
  }
}
