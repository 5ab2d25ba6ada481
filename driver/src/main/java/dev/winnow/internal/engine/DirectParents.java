package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.Hierarchy;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;

/** Gives the parents among the {@link DirectRows} their places in the hierarchies. */
public final class DirectParents {
  private DirectParents() {}

  /**
   * Places the parents, which are never journaled: no savepoint of Winnow's lies before them.
   *
   * @param position that of the load's next row
   */
  public static void place(
      LoadContext context, Transaction transaction, HierarchyCompletion completion, long position)
      throws DatabaseError, StopDue {

    for (Row sent = transaction.directRows().take();
        sent != null;
        sent = transaction.directRows().take()) {
      TableRow row = new TableRow(context.schema().layout(sent), sent, position);
      context.skippedRows().sent(TableRows.of(row));
      context.skippedRows().stored(TableRows.of(row));
      if (row.table().pointedTo()) {
        place(row, context, transaction, completion);
      }
    }
  }

  private static void place(
      TableRow row, LoadContext context, Transaction transaction, HierarchyCompletion completion)
      throws DatabaseError, StopDue {
    Hierarchies hierarchies = transaction.hierarchies();
    Link owner = hierarchies.ownership().send(row.table());
    Hierarchies.Placement placement =
        owner == null || !hierarchies.anyOpen()
            ? Hierarchies.Placement.ROOT
            : hierarchies.place(row, owner, hierarchies.lastChild());
    Hierarchy hierarchy = placement.hierarchy();
    if (hierarchy == null) {
      completion.beforeRoots(row.table());
      HierarchyGroup group = hierarchies.group(row.table().id());
      hierarchy =
          hierarchies.open(
              row,
              group != null ? group : hierarchies.begin(row, transaction.journal().end(), true),
              true);
      context.limits().opened(hierarchies.log());
    } else {
      hierarchies.join(row, hierarchy, placement.stray());
    }
    for (KeySpace space : row.table().linkedKeys()) {
      Object key = row.key(space);
      if (key != null) {
        hierarchies.index(
            space,
            key,
            new KeyHolder(
                hierarchy, row.position() - 1, KeyHolder.State.ACCEPTED, placement.stray()));
      }
    }
  }
}
