package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A key by which children could name a row that is not in its table. */
public record AbsentKey(KeySpace space, Object key) {
  /**
   * All such keys of a row.
   *
   * @param generated the columns that the database would have filled
   * @param reported the keys that the session reports for it
   * @param rejected whether it was tried, so that a stored row may spell its key in another way
   */
  public static List<AbsentKey> of(
      LoadContext context,
      Transaction transaction,
      TableRow row,
      List<Column> generated,
      Map<Column, Object> reported,
      boolean rejected)
      throws DatabaseError {
    List<AbsentKey> keys = new ArrayList<>(0);
    for (KeySpace space : row.table().linkedKeys()) {
      Column first = space.columns().get(0);
      Object lastKey = reported.get(first);
      if (lastKey != null && space.columns().size() == 1) {
        keys.add(new AbsentKey(space, row.layout().keyValues().normal(lastKey, first)));
      }
      // A zero that asked for a generated key is no key of this row.
      boolean keyed =
          space.columns().stream()
              .allMatch(column -> !generated.contains(column) || row.learned().containsKey(column));
      Object key = keyed ? row.key(space) : null;
      if (key != null && rejected) {
        key = new KeySpellings(context, transaction.hierarchies()).stored(row, space, key);
      }
      if (key != null) {
        keys.add(new AbsentKey(space, key));
      }
    }
    return keys;
  }

  /** Has the connection remember it past its hierarchy. */
  public void remember(LoadContext context, TableId root, boolean rejected) {
    if (rejected) {
      context.rejectedParents().add(space, key, root);
    }
    if (!space.exact()) {
      context.rejectedParents().addSpelling(space, key, root);
    }
  }
}
