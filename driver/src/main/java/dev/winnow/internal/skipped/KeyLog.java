package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeyColumn;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongArray;
import dev.winnow.internal.store.LongMap;
import org.jspecify.annotations.Nullable;

/**
 * What one borrowing's rows have made of the keys of one kind, in order. An entry is known by its
 * offset, and holds what it replaced, so that a rollback undoes entries from the end.
 */
final class KeyLog implements AutoCloseable {
  private static final int HASH = 0;
  private static final int STATE = 1;
  private static final int REPLACED = 2;
  private static final int RECEIVED = 3;
  private static final int POSITION = 4;
  // The entry's own offset follows the key.
  private static final int KEY_BYTES = 5;

  private KeySpace space;
  private final long seed;
  private final LongArray entries = new LongArray();
  // One more than the offset of the entry that gave each key its state.
  private final LongMap index = new LongMap();
  private long committedEnd;
  private long count;

  KeyLog(KeySpace space) {
    this.space = space;
    this.seed = Hashes.seed(space);
  }

  KeySpace space() {
    return space;
  }

  /** Takes the same columns as the schema now has them. */
  void use(KeySpace current) {
    space = current;
  }

  long seed() {
    return seed;
  }

  long hash(Object key) {
    return Hashes.of(seed, key);
  }

  /** The same for a row that has a key. */
  long hash(KeyColumn keys, int row) {
    return keys.isNumber(row)
        ? Hashes.ofNumber(seed, keys.number(row))
        : Hashes.of(seed, keys.get(row));
  }

  boolean isEmpty() {
    return count == 0;
  }

  long count() {
    return count;
  }

  /** The offset that the next entry will get. */
  long end() {
    return entries.size();
  }

  /** The offset of the open transaction's first entry. */
  long committedEnd() {
    return committedEnd;
  }

  /** The entry that gave the key its state; -1 if it has none. */
  long find(long hash) {
    return index.get(hash) - 1;
  }

  KeyState stateOf(long hash) {
    long entry = find(hash);
    return entry < 0 ? KeyState.FREE : stateAt(entry);
  }

  KeyState stateAt(long entry) {
    return KeyState.of(entries.get(entry + STATE));
  }

  long hashAt(long entry) {
    return entries.get(entry + HASH);
  }

  /** The position of the row that made the entry. */
  long positionAt(long entry) {
    return entries.get(entry + POSITION);
  }

  Key keyAt(long entry) {
    return Key.decode(entries.bytesAt(entry + KEY_BYTES));
  }

  long after(long entry) {
    return entry + KEY_BYTES + LongArray.lengthOf(entries.get(entry + KEY_BYTES)) + 1;
  }

  /**
   * Gives a key a state. One that is skipped again keeps its first entry, which a snapshot may
   * hold.
   *
   * @param key null if it will not be asked for
   * @param received the position of the last row that has come so far
   */
  void add(long hash, KeyState state, @Nullable Key key, long position, long received)
      throws DatabaseError {
    byte[] encoded = key == null ? new byte[0] : key.encode();

    long entry = end();
    long replaced = index.get(hash);
    entries.reserve(entry + KEY_BYTES + LongArray.lengthOf(encoded.length) + 1);
    if (state != KeyState.SKIPPED || stateOf(hash) != KeyState.SKIPPED) {
      index.put(hash, entry + 1);
    }
    for (long field : new long[] {hash, state.code(), replaced, received, position}) {
      entries.add(field);
    }
    entries.addBytes(encoded);
    entries.add(entry);
    count++;
  }

  /** The offset from which the open transaction's entries are of rows from this position on. */
  long startOf(long position) {
    long start = end();
    while (start > committedEnd && entries.get(entries.get(start - 1) + RECEIVED) >= position) {
      start = entries.get(start - 1);
    }
    return start;
  }

  void undoFrom(long start) {
    while (end() > start) {
      long entry = entries.get(end() - 1);
      index.replace(hashAt(entry), entries.get(entry + REPLACED));
      entries.truncate(entry);
      count--;
    }
  }

  /** Undoes only the open transaction's entries that freed a key, as their rows are gone. */
  void undoFreeing() {
    for (long next = end(); next > committedEnd; next = entries.get(next - 1)) {
      long entry = entries.get(next - 1);
      if (stateAt(entry) == KeyState.FREE && find(hashAt(entry)) == entry) {
        index.replace(hashAt(entry), entries.get(entry + REPLACED));
      }
    }
  }

  /** Gives each key the state that another log has committed. No transaction may be open here. */
  void copyFrom(KeyLog other) throws DatabaseError {
    for (long entry = 0; entry < other.committedEnd; entry = other.after(entry)) {
      long hash = other.hashAt(entry);
      if (other.committedEntry(hash) == entry && other.stateAt(entry) != stateOf(hash)) {
        Key key = other.entries.get(entry + KEY_BYTES) == 0 ? null : other.keyAt(entry);
        add(hash, other.stateAt(entry), key, other.positionAt(entry), 0);
      }
    }
    commit();
  }

  void commit() {
    committedEnd = end();
  }

  @Override
  public void close() {
    entries.close();
    index.close();
    committedEnd = 0;
    count = 0;
  }

  /** As {@link #find}, but without the open transaction's entries. */
  private long committedEntry(long hash) {
    long entry = find(hash);
    while (entry >= committedEnd) {
      entry = entries.get(entry + REPLACED) - 1;
    }
    return entry;
  }
}
