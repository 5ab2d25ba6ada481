package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rows of one call by the application, and what became of each. */
public final class Call {
  /** Stands in between calls. It has no rows, so nothing changes it. */
  static final Call NONE = new Call(List.of());

  private final List<? extends Row> rows;
  private final @Nullable TableRow[] tableRows;
  private final @Nullable WriteResult[] results;
  private final BitSet undone = new BitSet(0);
  private final BitSet held = new BitSet(0);
  private final BitSet passed = new BitSet(0);
  private long firstPosition;

  public Call(List<? extends Row> rows) {
    this.rows = rows;
    this.tableRows = new TableRow[rows.size()];
    this.results = new WriteResult[rows.size()];
  }

  /** Whether the row is in its table now. */
  public boolean stored(int index) {
    return results[index] != null && !undone.get(index);
  }

  /** Whether the row waits for its parent, and so may yet be stored. */
  public boolean held(int index) {
    return held.get(index);
  }

  /** The database's answer, if it took the row, even for a while. */
  public @Nullable WriteResult result(int index) {
    return results[index];
  }

  /** The row with its table and placeholders. Only for a call that ended normally. */
  public TableRow row(int index) {
    return Objects.requireNonNull(tableRows[index]);
  }

  public int size() {
    return rows.size();
  }

  /** Gives the rows their tables and positions. */
  List<TableRow> resolve(Schema schema, long position) throws DatabaseError {
    firstPosition = position;
    List<TableRow> resolved = new ArrayList<>(rows.size());
    Layout layout = null;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (layout == null || !row.insert().equals(rows.get(i - 1).insert())) {
        layout = schema.tolerantLayout(row);
      }
      TableRow tableRow = new TableRow(layout, row, position + i);
      tableRows[i] = tableRow;
      resolved.add(tableRow);
    }
    return resolved;
  }

  void written(TableRow row, WriteResult result) {
    if (holds(row.position())) {
      results[(int) (row.position() - firstPosition)] = result;
    }
  }

  void passedOver(TableRow row, @Nullable WriteResult result, boolean stored) {
    int index = (int) (row.position() - firstPosition);
    passed.set(index);
    results[index] = result;
    undone.set(index, !stored);
  }

  void undone(TableRow row) {
    if (holds(row.position())) {
      undone.set((int) (row.position() - firstPosition));
    }
  }

  void hold(TableRow row) {
    if (holds(row.position())) {
      held.set((int) (row.position() - firstPosition));
    }
  }

  void allUndone() {
    for (int i = passed.nextClearBit(0); i < rows.size(); i = passed.nextClearBit(i + 1)) {
      undone.set(i);
    }
  }

  private boolean holds(long position) {
    return position >= firstPosition && position - firstPosition < rows.size();
  }
}
