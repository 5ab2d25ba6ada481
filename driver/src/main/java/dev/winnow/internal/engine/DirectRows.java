package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Row;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The last few rows that a transaction has sent straight to the database. If a load follows, the
 * parents among them take their places in its hierarchies. Until then they cost no catalog query.
 */
public final class DirectRows {
  private static final int MAX_BYTES = 1 << 20;

  private final Deque<Row> rows = new ArrayDeque<>(0);
  private long bytes;

  public void add(Row row) {
    rows.add(row);
    bytes += row.weight();
    while (bytes > MAX_BYTES) {
      bytes -= rows.remove().weight();
    }
  }

  public void clear() {
    rows.clear();
    bytes = 0;
  }

  /** The oldest row, which is then forgotten; null if there is none. */
  @Nullable Row take() {
    Row row = rows.poll();
    bytes -= row == null ? 0 : row.weight();
    return row;
  }
}
