package dev.winnow.internal.outcome;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.InsertIds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What became of each row of one call, by its index in the call. It never changes, and a front only
 * encodes it. A call that failed has one too, since the rows before the failure may be stored: ask
 * {@link #orThrow} or {@link #failure} first.
 */
public final class InsertResult {
  /** The count of a statement whose client does not say how many rows it wrote. */
  public static final long UNKNOWN_COUNT = -2;

  private final List<TableRow> rows;
  private final @Nullable WriteResult[] results;
  private final BitSet stored;
  private final BitSet held;
  private final BitSet passedOver;
  private final @Nullable DatabaseError failure;

  private InsertResult(Builder call, List<TableRow> rows, @Nullable DatabaseError failure) {
    this.rows = rows;
    this.results = call.results.clone();
    this.stored = (BitSet) call.stored.clone();
    this.held = (BitSet) call.held.clone();
    this.passedOver = (BitSet) call.passedOver.clone();
    this.failure = failure;
  }

  /** The stop, or an error that is no row's fault; null if the call ended normally. */
  public @Nullable DatabaseError failure() {
    return failure;
  }

  public InsertResult orThrow() throws DatabaseError {
    if (failure != null) {
      throw failure;
    }
    return this;
  }

  public int size() {
    return results.length;
  }

  /** Whether the row is in its table, by this call or before a restart. */
  public boolean stored(int index) {
    return stored.get(index);
  }

  /** The first row from this one on that is not stored; the size if all are. */
  public int nextUnstored(int from) {
    return stored.nextClearBit(from);
  }

  public int storedRows() {
    return stored.cardinality();
  }

  public int passedOverRows() {
    return passedOver.cardinality();
  }

  /** Whether any row is stored, held or passed over, so that sending all again would repeat it. */
  public boolean tookAny() {
    return !stored.isEmpty() || !held.isEmpty() || !passedOver.isEmpty();
  }

  /** Whether any row from one index up to another is stored. */
  public boolean anyStored(int from, int to) {
    int first = stored.nextSetBit(from);
    return first >= 0 && first < to;
  }

  /** Whether the row was put aside to wait for its parent, and so may yet be stored. */
  public boolean held(int index) {
    return held.get(index);
  }

  /** Whether a checkpoint had the row from before, or it equals a stored one. */
  public boolean passedOver(int index) {
    return passedOver.get(index);
  }

  /** The database's answer, if it took the row, even for a while. */
  public @Nullable WriteResult result(int index) {
    return results[index];
  }

  /** The row with its table, and its keys or their placeholders. Only for one that was reached. */
  public TableRow row(int index) {
    return rows.get(index);
  }

  /**
   * The update count of the statement that has the rows from one index up to another: what it
   * wrote.
   *
   * @param ifSkipped the count if it has one row, and that is not stored
   */
  public long updateCount(int from, int to, long ifSkipped) {
    if (to - from == 1 && !stored(from)) {
      return ifSkipped;
    }
    long sum = 0;
    for (int i = from; i < to; i++) {
      WriteResult result = results[i];
      if (result != null && stored(i)) {
        if (result.count() < 0) {
          return UNKNOWN_COUNT;
        }
        sum += result.count();
      }
    }
    return sum;
  }

  /**
   * The same for a statement whose client is told a key for each row, and goes by the count to find
   * them. A row that is not stored then counts as one.
   *
   * @param ifSkipped the option {@code skippedRowCount}
   */
  public long countWithPlaceholders(int from, int to, OptionalInt ifSkipped) {
    if (to - from == 1 && !stored(from) && ifSkipped.isPresent()) {
      return Math.max(0, ifSkipped.getAsInt());
    }
    long count = Math.max(0, updateCount(from, to, 0));
    for (int i = from; i < to; i++) {
      WriteResult result = results[i];
      count += stored(i) || (result != null && result.count() == 0) ? 0 : 1;
    }
    return count;
  }

  /** The first key that was generated for the call's rows, or used up for one; null if none was. */
  public @Nullable Object firstGeneratedKey() {
    List<TableRow> fresh = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      WriteResult result = results[i];
      // An upsert that updates a row learns that row's key.
      if (result == null || result.count() == 1 || result.generated().isEmpty()) {
        fresh.add(rows.get(i));
      }
    }
    return InsertIds.firstGenerated(fresh);
  }

  /**
   * What a row returns that the database did not answer for in this call: its own values and
   * placeholders, with null for what nobody knows. One that was passed over gives what it gave
   * before.
   *
   * @param columns the table's column behind each returned one; null where there is none
   * @param ownForm gives one of the row's values the form that the client expects of its column
   */
  public List<@Nullable Object> placeholderRow(
      int index, List<@Nullable Column> columns, BiFunction<Object, Column, Object> ownForm) {
    WriteResult result = results[index];
    Map<Integer, @Nullable Object> earlier =
        result != null && result.returned() instanceof WriteResult.Restored restored
            ? restored.values()
            : Map.of();
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      Object own = column == null ? null : row(index).value(column);
      if (earlier.containsKey(values.size())) {
        values.add(earlier.get(values.size()));
      } else {
        boolean known = column != null && own != null && TableRow.known(own);
        values.add(known ? ownForm.apply(own, column) : null);
      }
    }
    return values;
  }

  /** Gathers the answer for the rows of the running call. Rows of earlier calls are passed by. */
  public static final class Builder implements OutcomeObserver {
    private final BitSet stored = new BitSet();
    private final BitSet held = new BitSet();
    private final BitSet passedOver = new BitSet();
    private @Nullable WriteResult[] results = {};
    private long firstPosition;

    Builder() {}

    public int size() {
      return results.length;
    }

    /**
     * The answer as it stands.
     *
     * @param rows the call's rows; none if it failed before their tables were known
     */
    public InsertResult build(List<TableRow> rows, @Nullable DatabaseError failure) {
      return new InsertResult(this, rows, failure);
    }

    /** The first row from one index up to another that is stored; -1 if none is. */
    public int firstStored(int from, int to) {
      for (int i = from; i < to; i++) {
        if (stored.get(i)) {
          return i;
        }
      }
      return -1;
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
    public void written(TableRows rows, WriteResult[] answers) {
      for (int i = 0; i < answers.length; i++) {
        int index = indexOf(rows.get(i));
        if (index >= 0) {
          results[index] = answers[i];
          stored.set(index);
        }
      }
    }

    @Override
    public void held(TableRow row) {
      mark(held, row, true);
    }

    @Override
    public void identical(Rejection unrecorded) {
      mark(passedOver, unrecorded.row(), true);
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
}
