package dev.winnow.cli.schema;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongMap;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the values of one column show of its being a key, or of its pointing to one. */
final class KeyProfile implements AutoCloseable {
  private static final int SAMPLE = 1_000;

  private final Set<Long> sample = new HashSet<>();
  // Null unless the column's name or place suggests a key.
  private final @Nullable LongMap all;
  private long distinct;

  KeyProfile(boolean mayBeKey) {
    this.all = mayBeKey ? new LongMap() : null;
  }

  void add(String text) throws DatabaseError {
    if (all == null && sample.size() == SAMPLE) {
      return;
    }
    long hash = Hashes.of(1, text);
    if (sample.size() < SAMPLE) {
      sample.add(hash);
    }
    if (all != null && all.get(hash) == 0) {
      all.put(hash, 1);
      distinct++;
    }
  }

  /** 0 unless it may be a key. */
  long distinct() {
    return distinct;
  }

  /** The share of its first different values that the other has. */
  double shareIn(KeyProfile key) {
    LongMap keys = key.all;
    return keys == null || sample.isEmpty()
        ? 0
        : (double) sample.stream().filter(hash -> keys.get(hash) != 0).count() / sample.size();
  }

  @Override
  public void close() {
    if (all != null) {
      all.close();
    }
  }
}
