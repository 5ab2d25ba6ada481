package dev.winnow.internal.schema;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.dialect.Dialect;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Predicate;

/**
 * Rows in their order, and what is known of them all. A batch passes through many steps, and most
 * can then ask one row in place of each.
 */
public final class TableRows extends AbstractList<TableRow> implements RandomAccess {
  public static final TableRows NONE = new TableRows(new TableRow[0], 0, 0, true, false);

  private final TableRow[] rows;
  private final int start;
  private final int size;
  private final boolean alike;
  private final boolean mayBeComputed;

  private TableRows(TableRow[] rows, int start, int size, boolean alike, boolean mayBeComputed) {
    this.rows = rows;
    this.start = start;
    this.size = size;
    this.alike = alike;
    this.mayBeComputed = mayBeComputed;
  }

  public static TableRows of(List<TableRow> rows) {
    return rows instanceof TableRows known ? known : of(rows.toArray(new TableRow[0]));
  }

  /** The array must not change. */
  public static TableRows of(TableRow... rows) {
    if (rows.length == 0) {
      return NONE;
    }
    boolean alike = true;
    boolean computed = false;
    for (TableRow row : rows) {
      alike = alike && row.alike(rows[0]);
      computed = computed || row.sent().computed();
    }
    return new TableRows(rows, 0, rows.length, alike, computed);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public TableRow get(int index) {
    if (index < 0 || index >= size) {
      throw new IndexOutOfBoundsException(index);
    }
    return rows[start + index];
  }

  public TableRow first() {
    return get(0);
  }

  /** True only if all have one layout, one statement's text and one file, or none. */
  public boolean alike() {
    return alike;
  }

  /** False only if no value of any is an expression. */
  public boolean mayBeComputed() {
    return mayBeComputed;
  }

  /** For a test that only a row's statement and file decide. */
  public boolean anySentAs(Predicate<Row> test) {
    for (int i = 0; i < (alike ? Math.min(1, size) : size); i++) {
      if (test.test(get(i).sent())) {
        return true;
      }
    }
    return false;
  }

  @Override
  public TableRows subList(int from, int to) {
    Objects.checkFromToIndex(from, to, size);
    return new TableRows(rows, start + from, to - from, alike, mayBeComputed);
  }

  /** The rows whose indexes are not among these. */
  public TableRows without(BitSet indexes) {
    if (indexes.isEmpty()) {
      return this;
    }
    TableRow[] kept = new TableRow[size];
    int count = 0;
    for (int from = indexes.nextClearBit(0); from < size; ) {
      int next = indexes.nextSetBit(from);
      int to = next < 0 ? size : Math.min(next, size);
      System.arraycopy(rows, start + from, kept, count, to - from);
      count += to - from;
      from = indexes.nextClearBit(to);
    }
    return new TableRows(kept, 0, count, alike, mayBeComputed);
  }

  /** The rows to write, as {@link TableRow#pinned} gives each. */
  public RowBatch pinned(Dialect dialect) {
    Row[] pinned = new Row[size];
    for (int i = 0; i < size; i++) {
      pinned[i] = rows[start + i].pinned(dialect);
    }
    return RowBatch.of(Arrays.asList(pinned));
  }
}
