package dev.winnow.internal.outcome;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.schema.TableRow;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the answer for the rows of the running call. Rows of earlier calls are passed by. */
public final class CallRecord implements OutcomeObserver {
  private final BitSet stored = new BitSet();
  private final BitSet held = new BitSet();
  private final BitSet passedOver = new BitSet();
  private @Nullable WriteResult[] results = {};
  private long firstPosition;

  CallRecord() {}

  public int size() {
    return results.length;
  }

  /**
   * The answer as it stands.
   *
   * @param rows the call's rows; none if it failed before their tables were known
   */
  public InsertResult result(List<TableRow> rows, @Nullable DatabaseError failure) {
    return new InsertResult(
        rows,
        results.clone(),
        (BitSet) stored.clone(),
        (BitSet) held.clone(),
        (BitSet) passedOver.clone(),
        failure);
  }

  /** Lets go of the call's rows. */
  public void clear() {
    received(0, 0);
  }

  @Override
  public void received(long firstPosition, int rows) {
    this.firstPosition = firstPosition;
    results = new WriteResult[rows];
    stored.clear();
    held.clear();
    passedOver.clear();
  }

  @Override
  public void written(TableRow row, WriteResult result) {
    int index = indexOf(row);
    if (index >= 0) {
      results[index] = result;
      stored.set(index);
    }
  }

  @Override
  public void held(TableRow row) {
    mark(held, row, true);
  }

  @Override
  public void passedOver(
      TableRow row, Entry.Fate fate, @Nullable WriteResult result, boolean wasStored) {
    results[indexOf(row)] = result;
    mark(passedOver, row, true);
    mark(stored, row, wasStored);
  }

  @Override
  public void recalled(TableRow row) {
    mark(stored, row, false);
  }

  @Override
  public void dropped(TableRow row, long hierarchy, boolean forGood) {
    mark(stored, row, false);
  }

  @Override
  public void transactionEnded(boolean committed, long rows) {
    if (!committed) {
      stored.and(passedOver);
    }
  }

  private void mark(BitSet rows, TableRow row, boolean value) {
    int index = indexOf(row);
    if (index >= 0) {
      rows.set(index, value);
    }
  }

  private int indexOf(TableRow row) {
    long index = row.position() - firstPosition;
    return index >= 0 && index < results.length ? (int) index : -1;
  }
}
