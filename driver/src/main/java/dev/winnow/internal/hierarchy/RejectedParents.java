package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys of rows that were left out, so that their children cannot join a stored row that has the
 * same key. They outlive the transaction, until the next group of their roots.
 */
public final class RejectedParents {
  private static final class Keys {
    TableId root;
    final Set<Object> rejected = new HashSet<>();
    // For keys that are not stored, whose other spellings no query can find.
    final Map<Object, Object> byFoldedForm = new HashMap<>();

    Keys(TableId root) {
      this.root = root;
    }
  }

  private final Map<KeySpace, Keys> spaces = new HashMap<>();
  private final Set<TableId> followedByChild = new HashSet<>();

  /** Notes that rows are sent to a table, which makes them children of the tables it links to. */
  public void sending(Table table) {
    for (Link link : table.links()) {
      if (!link.self()) {
        followedByChild.add(link.parent().table());
      }
    }
  }

  /**
   * Notes that roots arrive while none of their table is open. After a child, that is a new group.
   */
  public void groupBegins(TableId root) {
    if (followedByChild.remove(root) && !spaces.isEmpty()) {
      spaces.values().removeIf(keys -> keys.root.equals(root));
    }
  }

  public void add(KeySpace space, Object key, TableId root) {
    keys(space, root).rejected.add(key);
  }

  /** Notes a key of a row that is not in its table, rejected or not tried. */
  public void addSpelling(KeySpace space, Object key, TableId root) {
    keys(space, root).byFoldedForm.put(KeyValues.folded(key), key);
  }

  /** A key that was noted, and that differs from this one only in case, accents or padding. */
  public @Nullable Object similarKey(KeySpace space, Object key) {
    Keys keys = spaces.get(space);
    Object similar = keys == null ? null : keys.byFoldedForm.get(KeyValues.folded(key));
    return key.equals(similar) ? null : similar;
  }

  /** Notes that a row with this key has now been accepted. */
  public void remove(KeySpace space, Object key) {
    Keys keys = spaces.isEmpty() ? null : spaces.get(space);
    if (keys != null) {
      keys.rejected.remove(key);
    }
  }

  public boolean contains(KeySpace space, Object key) {
    Keys keys = spaces.get(space);
    return keys != null && keys.rejected.contains(key);
  }

  public boolean holdsAny(KeySpace space) {
    return !spaces.isEmpty() && spaces.containsKey(space);
  }

  public long size() {
    long size = 0;
    for (Keys keys : spaces.values()) {
      size += Math.max(keys.rejected.size(), keys.byFoldedForm.size());
    }
    return size;
  }

  public void clear() {
    spaces.clear();
    followedByChild.clear();
  }

  private Keys keys(KeySpace space, TableId root) {
    Keys keys = spaces.computeIfAbsent(space, same -> new Keys(root));
    keys.root = root;
    return keys;
  }
}
