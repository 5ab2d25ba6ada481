package dev.winnow.internal.skipped;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeyColumn;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongArray;
import dev.winnow.internal.store.LongMap;
import java.util.HashMap;
import java.util.Map;

/**
 * The keys that one transaction's rows have taken, and those that they have pointed to. A clean
 * load only lists their hashes: the index is made when a row is left out. If the disk fails, all is
 * forgotten, which only makes more keys count as skipped.
 */
final class WrittenKeys implements AutoCloseable {
  // Stands in the list before a hash whose row is gone, and twice before two hashes of one row.
  // No hash is 0.
  private static final long GONE = 0;
  private static final int MAX_KEYS_OF_A_ROW = 16;

  private final LongArray list = new LongArray();
  private final LongMap counts = new LongMap();
  // For each call that has listed any: its first position, and the list's size before it.
  private final LongArray calls = new LongArray();

  // By the seed of their kind.
  private final Map<Long, RisingKeys> rising = new HashMap<>();
  private long callStart;
  private long indexed;
  private long lastParent;
  private boolean failed;

  void callBegins(long position) {
    callStart = position;
  }

  void taken(KeyLog kind, KeyColumn keys) {
    try {
      for (int from = 0, to = 1; from < keys.size() && !failed; from = to++) {
        boolean number = keys.isNumber(from);
        while (number
            && to < keys.size()
            && keys.isNumber(to)
            && keys.number(to) > keys.number(to - 1)
            && keys.number(to) - 1 == keys.number(to - 1)) {
          to++;
        }
        if (!number || !rising(kind).add(keys.number(from), keys.number(to - 1), callStart)) {
          for (int i = from; i < to && keys.has(i); i++) {
            append(kind.hash(keys, i), false);
          }
        }
      }
    } catch (DatabaseError noDisk) {
      giveUp();
    }
  }

  /** A child that points to the linked key is a child of the row that has the other one. */
  void sameRow(long hash, long linked) {
    append(GONE, true);
    append(hash, false);
    append(linked, false);
  }

  void givenUp(long hash) {
    append(hash, true);
  }

  void pointedTo(long hash) {
    if (hash != lastParent) {
      lastParent = hash;
      append(asParent(hash), false);
    }
  }

  boolean isTaken(KeyLog kind, Object key) {
    // A key that was given up is in the list as gone, wherever it was taken.
    long listed = count(kind.hash(key));
    return listed + (key instanceof Long number && rising(kind).contains(number) ? 1 : 0) > 0;
  }

  boolean isPointedTo(long hash) {
    long key = hash;
    for (int i = 0; key != 0 && i < MAX_KEYS_OF_A_ROW; i++) {
      if (count(asParent(key)) > 0) {
        return true;
      }
      key = count(linkedOf(key));
    }
    return false;
  }

  /** Forgets the calls from this position on. */
  void rollBackTo(long position) {
    rising.values().forEach(keys -> keys.rollBackTo(position));
    long size = list.size();
    while (calls.size() > 0 && calls.get(calls.size() - 2) >= position) {
      size = calls.get(calls.size() - 1);
      calls.truncate(calls.size() - 2);
    }
    for (long at = size; at < indexed; at++) {
      boolean gone = list.get(at) == GONE;
      long hash = list.get(gone ? ++at : at);
      if (hash == GONE) {
        at += 2;
      } else {
        counts.replace(hash, counts.get(hash) + (gone ? 1 : -1));
      }
    }
    indexed = Math.min(indexed, size);
    list.truncate(size);
    lastParent = 0;
  }

  /** Starts anew. */
  @Override
  public void close() {
    rising.values().forEach(RisingKeys::close);
    rising.clear();
    list.close();
    counts.close();
    calls.close();

    indexed = 0;
    lastParent = 0;
    failed = false;
  }

  private RisingKeys rising(KeyLog kind) {
    return rising.computeIfAbsent(kind.seed(), seed -> new RisingKeys());
  }

  private static long asParent(long hash) {
    return Hashes.of(hash, 0L);
  }

  private static long linkedOf(long hash) {
    return Hashes.of(hash, 1L);
  }

  private void append(long hash, boolean gone) {
    if (failed) {
      return;
    }
    try {
      if (calls.size() == 0 || calls.get(calls.size() - 2) != callStart) {
        calls.add(callStart);
        calls.add(list.size());
      }
      if (gone) {
        list.add(GONE);
      }
      list.add(hash);
    } catch (DatabaseError noDisk) {
      giveUp();
    }
  }

  private long count(long wanted) {
    try {
      counts.reserve(list.size() - indexed);
      for (; indexed < list.size(); indexed++) {
        boolean gone = list.get(indexed) == GONE;
        long hash = list.get(gone ? ++indexed : indexed);
        if (hash == GONE) {
          counts.put(linkedOf(list.get(++indexed)), list.get(++indexed));
        } else {
          counts.add(hash, gone ? -1 : 1);
        }
      }
    } catch (DatabaseError noDisk) {
      giveUp();
    }
    return counts.get(wanted);
  }

  private void giveUp() {
    close();
    failed = true;
  }
}
