package dev.winnow.internal.backend;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rows in the order in which they were sent, to be read by row or by column. A front makes one for
 * each call, where rows of several inserts may follow each other. A backend is given rows of one
 * table.
 */
public final class RowBatch {
  /** The values at one position of the rows, as {@link Row#value} gives them. */
  public record ColumnView(RowBatch batch, int position) {
    public @Nullable Object value(int index) {
      return batch.row(index).value(position);
    }

    public boolean anyMatch(Predicate<@Nullable Object> test) {
      for (int i = 0; i < batch.size(); i++) {
        if (test.test(value(i))) {
          return true;
        }
      }
      return false;
    }
  }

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

  /** Only for rows that fill the same columns. */
  public ColumnView column(int position) {
    return new ColumnView(this, position);
  }

  /** The rows as the class that the front made them of, which its backend knows. */
  @SuppressWarnings({"unchecked", "UnusedVariable"})
  public <R extends Row> List<R> rows(Class<R> type) {
    return (List<R>) rows;
  }
}
