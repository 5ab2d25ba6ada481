package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Merging;
import dev.winnow.internal.backend.Wishes;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts rows into statements: as the application wrote them, or more to a statement where that is
 * allowed.
 */
final class Sends {
  // The protocols count a statement's parameters in 16 bits, which some clients take as signed.
  private static final int MOST_PARAMETERS = 32_000;

  private final List<JdbcRow> rows;
  private final @Nullable Merging merging;
  private final List<Send> sends = new ArrayList<>();

  private Sends(List<JdbcRow> rows, @Nullable Merging merging) {
    this.rows = rows;
    this.merging = merging;
  }

  static List<Send> of(
      List<JdbcRow> rows, Wishes wishes, @Nullable Merging merging, Dialect dialect) {
    Sends all = new Sends(rows, merging);
    Reading reading = null;
    for (int next = 0; next < rows.size(); ) {
      if (reading == null || !rows.get(next).form.equals(rows.get(next - 1).form)) {
        reading = Reading.of(rows.get(next).form, wishes, dialect);
      }
      Send send = all.startingAt(next, reading);
      all.sends.add(send);
      next += send.rows().size();
    }
    return all.sends;
  }

  private Send startingAt(int from, Reading reading) {
    JdbcRow first = rows.get(from);
    InsertText text = reading.text();
    if (first.pins == null && first.oneOfSeveral()) {
      int to = from + 1;
      while (!reading.splits()
          && to < rows.size()
          && rows.get(to).pins == null
          && rows.get(to).sameStatement(first)) {
        to++;
      }
      List<JdbcRow> together = rows.subList(from, to);
      return new Send(
          text.sqlFor(together.stream().map(JdbcRow::text).toList()),
          first.form.prepared(),
          reading,
          together,
          false);
    }
    String sql = sqlOf(first, text);
    int count =
        merging == null || reading.splits() || !first.form.mergeable()
            ? 1
            : mergeable(from, sql, text, merging);
    return count == 1
        ? new Send(sql, first.form.prepared() || first.pins != null, reading, List.of(first), false)
        : new Send(
            first.form.merged(sql, count), true, reading, rows.subList(from, from + count), true);
  }

  /** How many rows from this one on fit one statement. */
  private int mergeable(int from, String sql, InsertText text, Merging limits) {
    JdbcRow first = rows.get(from);
    int parameters =
        first.parameters.length
            + (first.pins == null ? 0 : first.pins.replaced().size() + first.pins.added().size());
    int largest = Math.max(1, Math.min(limits.mostRows(), MOST_PARAMETERS / parameters));
    // Statements of one size share a plan, and go in one batch.
    int statements = (rows.size() + largest - 1) / largest;
    int most = Math.min(rows.size() - from, (rows.size() + statements - 1) / statements);
    long bytes = 0;
    int count = 0;
    for (; count < most; count++) {
      JdbcRow row = rows.get(from + count);
      // Escaped and in UTF-8, a value takes at most twice the bytes that it takes in memory.
      bytes += 2L * row.weight() + first.text().text().length();
      if (bytes > limits.mostBytes()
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
