package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.store.Hashes;
import dev.winnow.internal.store.LongArray;
import dev.winnow.internal.store.LongMap;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which row has each key of one group, in any quantity. A key is known by its hash. */
final class KeyHolders implements AutoCloseable {
  private static final KeyHolder.State[] STATES = KeyHolder.State.values();
  private static final int NUMBER = 0;
  private static final int POSITION = 1;
  private static final int STATE_AND_STRAY = 2;
  private static final int FIELDS = 3;

  private final HierarchyGroup group;
  private final HierarchyLog log;
  private final List<KeySpace> spaces = new ArrayList<>(1);
  private final LongArray entries = new LongArray();
  // One more than the offset of each key's entry.
  private final LongMap index = new LongMap();
  // Children of one parent mostly come together.
  private @Nullable Hierarchy latest;

  KeyHolders(HierarchyGroup group, HierarchyLog log) {
    this.group = group;
    this.log = log;
  }

  boolean holdsAny(KeySpace space) {
    return spaces.contains(space);
  }

  @Nullable KeyHolder get(KeySpace space, Object key) {
    long entry = holdsAny(space) ? index.get(hash(space, key)) - 1 : -1;
    if (entry < 0) {
      return null;
    }
    long number = entries.get(entry + NUMBER);
    if (latest == null || latest.number() != number) {
      latest = new Hierarchy(number, group, log.name(number));
    }
    int both = (int) entries.get(entry + STATE_AND_STRAY);
    return new KeyHolder(latest, entries.get(entry + POSITION), STATES[both / 2], both % 2 == 1);
  }

  @SuppressWarnings("EnumOrdinal") // It is read back only by this process.
  void put(KeySpace space, Object key, KeyHolder holder) throws DatabaseError {
    if (!holdsAny(space)) {
      spaces.add(space);
    }
    long entry = entries.size();
    entries.reserve(entry + FIELDS);
    index.put(hash(space, key), entry + 1);
    entries.add(holder.hierarchy().number());
    entries.add(holder.position());
    entries.add(2L * holder.state().ordinal() + (holder.stray() ? 1 : 0));
  }

  void remove(KeySpace space, Object key) {
    if (holdsAny(space)) {
      index.replace(hash(space, key), 0);
    }
  }

  @Override
  public void close() {
    spaces.clear();
    entries.close();
    index.close();
  }

  private long hash(KeySpace space, Object key) {
    return Hashes.of(Hashes.of(1, (long) spaces.indexOf(space)), key);
  }
}
