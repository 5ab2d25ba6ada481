package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.KeyQuery;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds the parents that a row names in another spelling, such as {@code ABC} for {@code abc} in a
 * column that ignores case. Only the database knows its collations, so it is asked.
 */
record KeySpellings(LoadContext context, Hierarchies hierarchies) {

  /** Respells the parent keys of these rows of one table as their parents spell them. */
  void resolve(List<TableRow> rows) throws DatabaseError {
    for (Link link : rows.get(0).table().links()) {
      KeySpace space = link.parent();
      if (!space.exact()
          && (hierarchies.holdsAny(space) || context.skippedKeys().holdsAny(space))) {
        resolve(rows, link);
      }
    }
  }

  /** The spelling of the stored row that has this row's key, or else the row's own. */
  Object stored(TableRow row, KeySpace space, Object key) throws DatabaseError {
    Map<Object, List<Object>> found =
        space.exact()
            ? null
            : context.keys().findIfAllowed(space, List.of(new SoughtKey(row, space, key)));
    return found == null ? key : found.getOrDefault(key, List.of(key)).get(0);
  }

  private void resolve(List<TableRow> rows, Link link) throws DatabaseError {
    KeySpace space = link.parent();
    List<SoughtKey> unmatched = new ArrayList<>();
    for (TableRow row : rows) {
      SoughtKey sought = SoughtKey.parent(row, link);
      KeyHolder holder = sought == null ? null : hierarchies.find(space, sought.key());
      if (sought != null && (holder == null || holder.state() == KeyHolder.State.REJECTED)) {
        unmatched.add(sought);
      }
    }
    KeyQuery keys = link.unenforced() ? context.keys() : context.keys().narrow();
    Map<Object, List<Object>> found = keys.findIfAllowed(space, unmatched);
    if (found == null) {
      return;
    }
    for (SoughtKey sought : unmatched) {
      List<Object> stored = found.get(sought.key());
      Object spelling =
          stored != null ? stored.get(0) : context.skippedKeys().similarKey(space, sought.key());
      if (spelling != null
          && !spelling.equals(sought.key())
          && (stored != null || context.keys().equal(space, spelling, sought.key()))) {
        sought.row().respell(link, spelling);
      }
    }
  }
}
