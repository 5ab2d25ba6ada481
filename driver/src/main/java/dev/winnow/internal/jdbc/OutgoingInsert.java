package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.statement.InsertPacker;
import dev.winnow.internal.statement.TextRow;
import java.util.ArrayList;
import java.util.List;

/**
 * One statement to run, and the rows that it holds.
 *
 * @param merged whether the application sent the rows in statements of their own
 */
record OutgoingInsert(
    String sql, boolean prepared, ReturnPlan returnPlan, List<JdbcRow> rows, boolean merged) {
  /** The statements for these rows, in order. */
  static List<OutgoingInsert> of(List<JdbcRow> rows, WriteOptions options, Dialect dialect) {
    List<OutgoingInsert> all = new ArrayList<>();
    for (var packer = new InsertPacker<>(rows, options.mergeLimits(), true); packer.hasNext(); ) {
      JdbcRow first = packer.peek();
      ReturnPlan plan = first.insert().returnPlan(options, dialect);
      List<JdbcRow> together = packer.next(plan.splits());
      boolean merged = InsertPacker.merged(together);
      String sql =
          TextRow.wholeQuery(together)
              ? plan.text().sql()
              : together.size() == 1 || merged
                  ? first.sqlAlone(plan.text())
                  : plan.text().sqlFor(InsertPacker.tuples(together));
      boolean prepared = first.insert().prepared() || first.pins() != null;
      all.add(
          new OutgoingInsert(
              merged ? first.insert().merged(sql, together.size()) : sql,
              prepared,
              plan,
              together,
              merged));
    }
    return all;
  }

  /** Whether the two can be in one of the client's batches. */
  boolean batchesWith(OutgoingInsert other) {
    if (!returnPlan.batches() || prepared != other.prepared) {
      return false;
    }
    return prepared
        ? sql.equals(other.sql) && rows.get(0).insert().equals(other.rows.get(0).insert())
        : !returnPlan.reads() && !other.returnPlan.reads();
  }
}
