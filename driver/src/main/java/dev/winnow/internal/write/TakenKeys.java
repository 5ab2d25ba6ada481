package dev.winnow.internal.write;

import dev.winnow.internal.schema.KeyColumn;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Those of the suspects' unique keys that earlier rows of their batch have. */
final class TakenKeys {
  // Stands for a key that the client or the column may have changed on its way in.
  private static final Object UNKNOWN_SPELLING = new Object();

  // For each unique key: by each suspect's key in folded form, the spellings of it that are taken.
  private final List<Map<Object, Set<Object>>> wanted = new ArrayList<>();
  private final List<UniqueKey> uniques;

  TakenKeys(List<TableRow> suspects) {
    this.uniques = suspects.isEmpty() ? List.of() : suspects.get(0).table().uniqueKeys();
    for (UniqueKey unique : uniques) {
      Map<Object, Set<Object>> spellings = new HashMap<>();
      wanted.add(spellings);
      for (TableRow suspect : suspects) {
        Object key = suspect.key(unique.space());
        if (key != null) {
          spellings.put(KeyValues.folded(key), new HashSet<>(0));
        }
      }
    }
  }

  /** Those of the rows that have a suspect's key, in any spelling. */
  BitSet rivals(TableRows rows) {
    BitSet rivals = new BitSet();
    for (int i = 0; i < uniques.size(); i++) {
      if (!wanted.get(i).isEmpty()) {
        rivals.or(
            KeyColumn.own(rows, uniques.get(i).space())
                .rowsWith(wanted.get(i).keySet(), KeyValues::folded));
      }
    }
    return rivals;
  }

  /** Takes a row's keys, and adds to {@code undo} how to give them back. */
  void take(TableRow row, List<Runnable> undo) {
    for (int i = 0; i < uniques.size(); i++) {
      Object key = row.key(uniques.get(i).space());
      Set<Object> taken = key == null ? null : wanted.get(i).get(KeyValues.folded(key));
      if (key != null && taken != null) {
        Object spelling = ScreenCoverage.ofRow(row) ? key : UNKNOWN_SPELLING;
        if (taken.add(spelling)) {
          undo.add(() -> taken.remove(spelling));
        }
      }
    }
  }

  boolean has(UniqueKey unique, Object key) {
    return taken(unique, key).contains(key);
  }

  /** Whether a key is taken that the column's collation may or may not equate with this one. */
  boolean hasSimilar(UniqueKey unique, Object key) {
    return !taken(unique, key).isEmpty();
  }

  private Set<Object> taken(UniqueKey unique, Object key) {
    return wanted.get(uniques.indexOf(unique)).getOrDefault(KeyValues.folded(key), Set.of());
  }
}
