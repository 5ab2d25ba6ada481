package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.skipped.SkippedKeys;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The keys that some stored children point to. Their table could not tell: a dump locks one table
 * at a time, which hides all others, and it may hold older children of a stored row with the same
 * key.
 */
final class EarlyChildren {
  /** A row that some of them point to, and the tables that they may be in. */
  record Parent(TableRow row, Set<String> childTables) {}

  private final KeyDigests digests = new KeyDigests();
  private final Map<KeySpace, Set<String>> childTables = new HashMap<>();

  // Whether any of them could be stored already, and have been stored again.
  private boolean anyKeyless;

  boolean isEmpty() {
    return childTables.isEmpty();
  }

  boolean pointTo(TableId table) {
    return !isEmpty()
        && childTables.keySet().stream().anyMatch(space -> space.table().equals(table));
  }

  void add(TableRow child, Link link, Object parentKey) throws DatabaseError {
    anyKeyless = anyKeyless || !statesUniqueKey(child);
    childTables
        .computeIfAbsent(link.parent(), same -> new TreeSet<>())
        .add(link.child().table().name());
    digests.add(digest(link.parent(), parentKey));
  }

  /** Null if they point to none of these rejected rows, or only to those that do no harm. */
  @Nullable Parent parentAmong(List<TableRow> rows, LoadContext context) throws DatabaseError {
    Map<Long, Parent> parents = new HashMap<>();
    for (TableRow row : rows) {
      childTables.forEach(
          (space, tables) -> {
            Table table = row.table();
            Object key =
                space.table().equals(table.id()) ? row.key(table.space(space.names())) : null;
            if (key != null && !hasStandIn(table.space(space.names()), key, context)) {
              parents.putIfAbsent(digest(space, key), new Parent(row, tables));
            }
          });
    }
    Long found = parents.isEmpty() ? null : digests.anyOf(parents.keySet());
    return found == null ? null : parents.get(found);
  }

  void clear() {
    digests.clear();
    childTables.clear();
    anyKeyless = false;
  }

  /** Whether the row that has the key is the same transaction's, or equals the rejected one. */
  private boolean hasStandIn(KeySpace space, Object key, LoadContext context) {
    return context.skippedRows().wrote(space, key)
        || (!anyKeyless
            && context.skippedKeys().standing(space, key) == SkippedKeys.Standing.RESENT);
  }

  private static boolean statesUniqueKey(TableRow row) {
    for (UniqueKey unique : row.table().uniqueKeys()) {
      if (row.key(unique.space()) != null
          && Collections.disjoint(unique.space().columns(), row.learned().keySet())) {
        return true;
      }
    }
    return false;
  }

  /** Folded, since only the database knows which spellings it takes for one. */
  private static long digest(KeySpace space, Object key) {
    long digest = space.hashCode();
    for (Object part : space.parts(key)) {
      digest = KeyValues.digest(digest, KeyValues.folded(part));
    }
    return digest;
  }
}
