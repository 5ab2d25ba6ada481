package dev.winnow.internal.write;

import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Those of the suspects' unique keys that earlier rows of their batch have. */
final class TakenKeys {
  // By each suspect's key in folded form, the spellings of it that are taken.
  private final Map<UniqueKey, Map<Object, Set<Object>>> spellings = new HashMap<>();

  TakenKeys(List<TableRow> suspects) {
    for (TableRow suspect : suspects) {
      for (UniqueKey unique : suspect.table().uniqueKeys()) {
        Object key = suspect.key(unique.space());
        if (key != null) {
          spellings
              .computeIfAbsent(unique, same -> new HashMap<>())
              .put(KeyValues.folded(key), new HashSet<>(0));
        }
      }
    }
  }

  /** Takes a row's keys, and adds to {@code undo} how to give them back. */
  void take(TableRow row, List<Runnable> undo) {
    spellings.forEach(
        (unique, wanted) -> {
          Object key = row.key(unique.space());
          Set<Object> taken = key == null ? null : wanted.get(KeyValues.folded(key));
          if (key != null && taken != null && taken.add(key)) {
            undo.add(() -> taken.remove(key));
          }
        });
  }

  boolean has(UniqueKey unique, Object key) {
    return taken(unique, key).contains(key);
  }

  /** Whether a key is taken that the column's collation may or may not equate with this one. */
  boolean hasSimilar(UniqueKey unique, Object key) {
    return !taken(unique, key).isEmpty();
  }

  private Set<Object> taken(UniqueKey unique, Object key) {
    return spellings.getOrDefault(unique, Map.of()).getOrDefault(KeyValues.folded(key), Set.of());
  }
}
