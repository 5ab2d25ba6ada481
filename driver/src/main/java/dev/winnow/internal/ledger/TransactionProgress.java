package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.DatabaseError;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What has become of each row of one transaction under a checkpoint. A row is done if a restart
 * must not send it again. Before its first rows it notes nothing.
 */
public final class TransactionProgress implements AutoCloseable {
  private static final int MAX_ROWS = 2_000_000_000;

  private record LeftOut(int index, long hierarchy) {}

  private final FingerprintLog fingerprints = new FingerprintLog();
  private final BitSet done = new BitSet(0);
  private final BitSet passed = new BitSet(0);
  private final BitSet recorded = new BitSet(0);
  private final BitSet counted = new BitSet(0);
  private final Map<Entry.Fate, BitSet> unwritten = new HashMap<>(0);
  // Rows that are done only as long as their hierarchy stays.
  private final List<LeftOut> unsettled = new ArrayList<>(0);
  private long first;

  /** Takes the entries of the rows that are done, with their positions. */
  interface Visitor {
    void visit(
        long position, long fingerprint, Entry.Fate fate, Map<String, @Nullable Object> answer)
        throws DatabaseError;
  }

  public boolean begun() {
    return first > 0;
  }

  /** Makes ready for the rows from one position up to another. */
  public void expect(long from, long to) throws DatabaseError {
    first = begun() ? first : from;
    if (to - first > MAX_ROWS) {
      throw DatabaseError.tooLarge(
              "This transaction has more than %d rows under a checkpoint, so Winnow rolled it back. Commit more often."
                  .formatted(MAX_ROWS))
          .losingTransaction();
    }
    fingerprints.spill();
  }

  /** Notes who a row is, once its call has given it its keys. Rows come in order. */
  public void identify(long position, long fingerprint, Map<String, @Nullable Object> answer) {
    // A call that failed before its rows were looked at leaves a hole.
    while (fingerprints.size() < index(position)) {
      fingerprints.add(0, Map.of());
    }
    fingerprints.add(fingerprint, answer);
  }

  public void written(long position) {
    if (begun()) {
      done.set(index(position));
    }
  }

  /** The row was done before this connection sent it. */
  public void passedOver(long position, Entry.Fate fate) {
    passed.set(index(position));
    settle(index(position), fate);
  }

  /** The row has a record in place of a row in its table. */
  public void leftOut(long position, long hierarchy, Entry.Fate fate) {
    if (begun()) {
      settle(index(position), fate);
      unsettled.add(new LeftOut(index(position), hierarchy));
    }
  }

  public void recorded(long position, boolean asError) {
    if (begun()) {
      recorded.set(index(position));
      counted.set(index(position), asError);
    }
  }

  /** The row was taken out of its table again. */
  public void undone(long position) {
    if (begun()) {
      done.clear(index(position));
    }
  }

  /** The application has rolled back the rows from this position on. */
  public void undoneFrom(long position) {
    if (begun()) {
      int from = (int) Math.min(MAX_ROWS, Math.max(0, position - first));
      done.clear(from, Math.max(from, done.length()));
    }
  }

  /** A stop has dropped this hierarchy and all later ones. */
  public void cutAt(long hierarchy) {
    unsettled.stream()
        .filter(row -> row.hierarchy() >= hierarchy)
        .forEach(row -> done.clear(row.index()));
    settled();
  }

  /** No stop can drop the hierarchies so far. */
  public void settled() {
    unsettled.clear();
  }

  /** How many rows are done that were not before. */
  public long newlyDone() {
    BitSet fresh = (BitSet) done.clone();
    fresh.andNot(passed);
    return fresh.cardinality();
  }

  /** How many of those are counted errors. */
  public long errors() {
    return counted.stream().filter(done::get).count();
  }

  public boolean isDone(long position) {
    return done.get(index(position));
  }

  public boolean anyRecorded() {
    return !recorded.isEmpty();
  }

  /** The positions of the rows that have a record, but are not done. */
  public Set<Long> leftOver() {
    Set<Long> positions = new TreeSet<>();
    recorded.stream()
        .filter(index -> !done.get(index))
        .forEach(index -> positions.add(first + index));
    return positions;
  }

  long first() {
    return first;
  }

  /** The position of the last row that is done; 0 if none is. */
  public long lastDone() {
    return done.isEmpty() ? 0 : first + done.length() - 1;
  }

  /** Whether the last row that is done was not done before. */
  boolean endsWithProgress() {
    return !done.isEmpty() && !passed.get(done.length() - 1);
  }

  /** The position after the last row that was passed over and still stands. */
  long afterLastPassed() {
    BitSet standing = (BitSet) passed.clone();
    standing.and(done);
    return first + standing.length();
  }

  /** Null if no row has come to that position. */
  @Nullable Long fingerprint(long position) throws DatabaseError {
    int index = index(position);
    if (index >= fingerprints.size()) {
      return null;
    }
    for (int block = 0; ; block++) {
      List<Entry> entries = fingerprints.read(block);
      if (index < entries.size()) {
        return entries.get(index).fingerprint();
      }
      index -= entries.size();
    }
  }

  void scanDone(Visitor visitor) throws DatabaseError {
    int index = 0;
    for (int block = 0; block < fingerprints.blocks(); block++) {
      for (Entry entry : fingerprints.read(block)) {
        if (done.get(index)) {
          visitor.visit(first + index, entry.fingerprint(), fate(index), entry.answer());
        }
        index++;
      }
    }
  }

  @Override
  public void close() {
    fingerprints.close();
  }

  private void settle(int index, Entry.Fate fate) {
    done.set(index);
    if (fate != Entry.Fate.WRITTEN) {
      unwritten.computeIfAbsent(fate, same -> new BitSet()).set(index);
    }
  }

  private Entry.Fate fate(int index) {
    if (!unwritten.isEmpty()) {
      for (Map.Entry<Entry.Fate, BitSet> rows : unwritten.entrySet()) {
        if (rows.getValue().get(index)) {
          return rows.getKey();
        }
      }
    }
    return Entry.Fate.WRITTEN;
  }

  private int index(long position) {
    return (int) (position - first);
  }
}
