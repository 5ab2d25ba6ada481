package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Wishes;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import java.util.ArrayList;
import java.util.List;

/** One statement to run, and the rows that it holds. */
record Send(String sql, boolean prepared, Reading reading, List<JdbcRow> rows) {
  /** Puts rows into statements: together where the application wrote them so, else one each. */
  static List<Send> of(List<JdbcRow> rows, Wishes wishes, Dialect dialect) {
    List<Send> sends = new ArrayList<>(rows.size());
    int from = 0;
    while (from < rows.size()) {
      JdbcRow first = rows.get(from);
      Reading reading = Reading.of(first.form, wishes, dialect);
      InsertText text = reading.text();
      int to = from + 1;
      if (first.pins != null) {
        sends.add(new Send(PinnedSql.of(text, first, first.pins), true, reading, List.of(first)));
      } else if (!first.oneOfSeveral()) {
        sends.add(new Send(text.sql(), first.form.prepared(), reading, List.of(first)));
      } else {
        while (!reading.splits()
            && to < rows.size()
            && rows.get(to).pins == null
            && rows.get(to).sameStatement(first)) {
          to++;
        }
        List<JdbcRow> together = rows.subList(from, to);
        sends.add(
            new Send(
                text.sqlFor(together.stream().map(JdbcRow::text).toList()),
                first.form.prepared(),
                reading,
                together));
      }
      from = to;
    }
    return sends;
  }

  /** Whether the two can be in one of the client's batches. */
  boolean batchesWith(Send other) {
    if (!reading.batches() || prepared != other.prepared) {
      return false;
    }
    return prepared
        ? sql.equals(other.sql) && rows.get(0).form.equals(other.rows.get(0).form)
        : !reading.reads() && !other.reading.reads();
  }
}
