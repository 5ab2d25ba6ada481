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
  /** How far the latest insert has come. It counts as stored unless it is the one that fails. */
  private enum Latest {
    ANNOUNCED,
    RUNNING,
    SETTLED
  }

  private static final int MAX_BYTES = 1 << 20;

  private final Deque<Row> rows = new ArrayDeque<>(0);
  private long bytes;
  private Latest latest = Latest.SETTLED;
  private boolean latestKept;
  private boolean anyStored;

  /**
   * The next statement is such an insert.
   *
   * @param row null if it has none that could need a place
   */
  public void add(@Nullable Row row) {
    settle();
    latest = Latest.ANNOUNCED;
    latestKept = row != null;
    if (row == null) {
      return;
    }
    rows.add(row);
    bytes += row.weight();
    while (bytes > MAX_BYTES) {
      bytes -= rows.remove().weight();
    }
  }

  public void statementBegins() {
    if (latest == Latest.ANNOUNCED) {
      latest = Latest.RUNNING;
    } else {
      settle();
    }
  }

  public void statementFailed() {
    if (latest != Latest.SETTLED && latestKept && !rows.isEmpty()) {
      bytes -= rows.removeLast().weight();
    }
    latest = Latest.SETTLED;
  }

  /** Whether any was stored since the last rollback to a savepoint, forgotten rows included. */
  public boolean anyStored() {
    return anyStored || latest != Latest.SETTLED;
  }

  /** Some of them may be gone. */
  public void rolledBack() {
    clear();
    anyStored = false;
  }

  public void clear() {
    settle();
    rows.clear();
    bytes = 0;
  }

  /** The oldest row, which is then forgotten; null if there is none. */
  @Nullable Row take() {
    settle();
    Row row = rows.poll();
    bytes -= row == null ? 0 : row.weight();
    return row;
  }

  private void settle() {
    anyStored = anyStored();
    latest = Latest.SETTLED;
  }
}
