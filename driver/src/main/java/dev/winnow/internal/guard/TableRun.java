package dev.winnow.internal.guard;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.TableRows;
import java.util.ArrayList;
import java.util.List;

/** Rows of a call that follow each other and are for one table, by their indexes. */
record TableRun(TableId table, int from, int to) {
  /** All the runs of a call. */
  @SuppressWarnings("ReferenceEquality") // A schema gives one object for each table.
  static List<TableRun> of(TableRows rows) {
    List<TableRun> runs = new ArrayList<>(1);
    int from = 0;
    for (int to = rows.alike() ? Math.max(1, rows.size()) : 1; to <= rows.size(); to++) {
      if (to == rows.size() || rows.get(to).table() != rows.get(from).table()) {
        runs.add(new TableRun(rows.get(from).table().id(), from, to));
        from = to;
      }
    }
    return runs;
  }

  /** Whether the call is no load, so that its rows count only once it has succeeded. */
  static boolean strict(TableRows rows) {
    return !rows.isEmpty() && rows.get(0).strict();
  }

  int size() {
    return to - from;
  }
}
