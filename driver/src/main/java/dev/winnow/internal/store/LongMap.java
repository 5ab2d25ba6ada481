package dev.winnow.internal.store;

import dev.winnow.internal.backend.DatabaseError;
import java.util.function.LongPredicate;

/** Numbers by {@link Hashes hash}, of any count. The value 0 stands for none. */
public final class LongMap implements AutoCloseable {
  private final LongPredicate worthKeeping;
  // Pairs of a hash and its value, found by linear probing.
  private LongArray slots = new LongArray();
  private long used;

  public LongMap() {
    this(value -> true);
  }

  /** Entries whose values fail the test are dropped whenever the map would have to grow. */
  public LongMap(LongPredicate worthKeeping) {
    this.worthKeeping = worthKeeping;
  }

  public long get(long hash) {
    return used == 0 ? 0 : slots.get(find(slots, hash) + 1);
  }

  public void put(long hash, long value) throws DatabaseError {
    long at = enter(hash);
    slots.set(at + 1, value);
  }

  public void add(long hash, long amount) throws DatabaseError {
    long at = enter(hash);
    slots.set(at + 1, slots.get(at + 1) + amount);
  }

  /** Makes room for so many more hashes at once. */
  public void reserve(long more) throws DatabaseError {
    if (3 * (used + more) > slots.size()) {
      grow(more);
    }
  }

  /** Changes the value of a hash that still has its slot. That takes no space, and cannot fail. */
  public void replace(long hash, long value) {
    if (used > 0) {
      long at = find(slots, hash);
      if (slots.get(at) != 0) {
        slots.set(at + 1, value);
      }
    }
  }

  @Override
  public void close() {
    slots.close();
    used = 0;
  }

  private long enter(long hash) throws DatabaseError {
    reserve(1);
    long at = find(slots, hash);
    if (slots.get(at) == 0) {
      slots.set(at, hash);
      used++;
    }
    return at;
  }

  private static long find(LongArray slots, long hash) {
    long mask = slots.size() - 1;
    long at = (hash << 1) & mask;
    for (long held = slots.get(at); held != 0 && held != hash; held = slots.get(at)) {
      at = (at + 2) & mask;
    }
    return at;
  }

  private void grow(long more) throws DatabaseError {
    long kept = 0;
    for (long at = 0; at < slots.size(); at += 2) {
      kept += keeps(at) ? 1 : 0;
    }
    long size =
        Math.max(
            Long.highestOneBit(Math.max(4, kept)) * 8, Long.highestOneBit(3 * (kept + more)) * 2);
    LongArray larger = LongArray.ofZeros(size);
    for (long at = 0; at < slots.size(); at += 2) {
      if (keeps(at)) {
        long to = find(larger, slots.get(at));
        larger.set(to, slots.get(at));
        larger.set(to + 1, slots.get(at + 1));
      }
    }
    slots.close();
    slots = larger;
    used = kept;
  }

  private boolean keeps(long at) {
    return slots.get(at) != 0 && worthKeeping.test(slots.get(at + 1));
  }
}
