package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;

/**
 * Guards the rows of strict tables, which the engine does not write. One whose parent was left out
 * as a duplicate would pass its foreign key, and belong to the stored parent.
 */
public final class StrictRows {
  private StrictRows() {}

  /** Fails at the first of these rows of one statement whose parent was left out. */
  public static void check(LoadContext context, Transaction transaction, RowBatch sent)
      throws DatabaseError {
    if (sent.size() == 0
        || (context.rejectedParents().size() == 0 && context.limits().cut() == null)) {
      return;
    }
    List<TableRow> rows = new ArrayList<>(sent.size());
    long position = context.outcomes().progress().nextPosition();
    for (Row row : sent.rows(Row.class)) {
      rows.add(new TableRow(context.schema().layout(row), row, position));
    }
    Table table = rows.get(0).table();
    context.rejectedParents().sending(table);
    new KeySpellings(context, transaction.hierarchies()).resolve(rows);
    for (TableRow row : rows) {
      for (Link link : table.links()) {
        Object key = row.parentKey(link);
        KeyHolder parent = transaction.hierarchies().find(link.parent(), key);
        if (key != null
            && (parent == null
                ? context.rejectedParents().contains(link.parent(), key)
                : !parent.accepted())) {
          throw DatabaseError.own(
              "23000",
              "A row for %s points to a row for %s that was left out. %s is strict, so the statement was not run. Make it tolerant with the options tables and excludeTables."
                  .formatted(table.id().name(), link.parent().table().name(), table.id().name()));
        }
      }
    }
  }
}
