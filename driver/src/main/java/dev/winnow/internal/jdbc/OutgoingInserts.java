package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows into statements: as the application wrote them, or more to a statement where that is
 * allowed.
 */
final class OutgoingInserts {
  // The protocols count a statement's parameters in 16 bits, which some clients take as signed.
  private static final int MAX_PARAMETERS = 32_000;

  private final List<JdbcRow> rows;
  private final @Nullable MergeLimits mergeLimits;
  private final List<OutgoingInsert> sends = new ArrayList<>();

  private OutgoingInserts(List<JdbcRow> rows, @Nullable MergeLimits mergeLimits) {
    this.rows = rows;
    this.mergeLimits = mergeLimits;
  }

  static List<OutgoingInsert> of(
      List<JdbcRow> rows,
      WriteOptions writeOptions,
      @Nullable MergeLimits mergeLimits,
      Dialect dialect) {
    OutgoingInserts all = new OutgoingInserts(rows, mergeLimits);
    ReturnPlan returnPlan = null;
    for (int next = 0; next < rows.size(); ) {
      if (returnPlan == null || !rows.get(next).form.equals(rows.get(next - 1).form)) {
        returnPlan = ReturnPlan.of(rows.get(next).form, writeOptions, dialect);
      }
      OutgoingInsert outgoingInsert = all.startingAt(next, returnPlan);
      all.sends.add(outgoingInsert);
      next += outgoingInsert.rows().size();
    }
    return all.sends;
  }

  private OutgoingInsert startingAt(int from, ReturnPlan returnPlan) {
    JdbcRow first = rows.get(from);
    InsertText text = returnPlan.text();
    if (first.pins == null && first.oneOfSeveral()) {
      int to = from + 1;
      while (!returnPlan.splits()
          && to < rows.size()
          && rows.get(to).pins == null
          && rows.get(to).sameStatement(first)) {
        to++;
      }
      List<JdbcRow> together = rows.subList(from, to);
      return new OutgoingInsert(
          text.sqlFor(together.stream().map(JdbcRow::text).toList()),
          first.form.prepared(),
          returnPlan,
          together,
          false);
    }
    String sql = sqlOf(first, text);
    int count =
        mergeLimits == null || returnPlan.splits() || !first.form.mergeable()
            ? 1
            : mergeable(from, sql, text, mergeLimits);
    return count == 1
        ? new OutgoingInsert(
            sql, first.form.prepared() || first.pins != null, returnPlan, List.of(first), false)
        : new OutgoingInsert(
            first.form.merged(sql, count),
            true,
            returnPlan,
            rows.subList(from, from + count),
            true);
  }

  /** How many rows from this one on fit one statement. */
  private int mergeable(int from, String sql, InsertText text, MergeLimits limits) {
    JdbcRow first = rows.get(from);
    int parameters =
        first.parameters.length
            + (first.pins == null ? 0 : first.pins.replaced().size() + first.pins.added().size());
    int largest = Math.max(1, Math.min(limits.maxRows(), MAX_PARAMETERS / parameters));
    // Statements of one size share a plan, and go in one batch.
    int statements = (rows.size() + largest - 1) / largest;
    int most = Math.min(rows.size() - from, (rows.size() + statements - 1) / statements);
    long bytes = 0;
    int count = 0;
    for (; count < most; count++) {
      JdbcRow row = rows.get(from + count);
      // Escaped and in UTF-8, a value takes at most twice the bytes that it takes in memory.
      bytes += 2L * row.weight() + first.text().text().length();
      if (bytes > limits.maxBytes()
          || !row.form.equals(first.form)
          || !sqlOf(row, text).equals(sql)
          || row.streams()) {
        break;
      }
    }
    return Math.max(1, count);
  }

  private static String sqlOf(JdbcRow row, InsertText text) {
    return row.pins == null ? text.sql() : PinnedSql.of(text, row, row.pins);
  }
}
