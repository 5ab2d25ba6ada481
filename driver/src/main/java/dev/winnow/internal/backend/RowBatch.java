package dev.winnow.internal.backend;

import java.util.List;

/**
 * Rows in the order in which they were sent. A front makes one for each call, where rows of several
 * inserts may follow each other. A backend is given rows of one table.
 */
public final class RowBatch {
  private final List<? extends Row> rows;

  private RowBatch(List<? extends Row> rows) {
    this.rows = rows;
  }

  /** The list is not copied, and must not change while the batch is in use. */
  public static RowBatch of(List<? extends Row> rows) {
    return new RowBatch(rows);
  }

  public int size() {
    return rows.size();
  }

  public Row row(int index) {
    return rows.get(index);
  }

  /** The rows as the class that the front made them of, which its backend knows. */
  @SuppressWarnings({"unchecked", "UnusedVariable"})
  public <R extends Row> List<R> rows(Class<R> type) {
    return (List<R>) rows;
  }
}
