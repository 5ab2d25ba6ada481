package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which link owns each table, among the tables that one transaction has sent rows to. */
public final class Ownership {
  private final Map<TableId, @Nullable Link> owners = new HashMap<>();

  /** Notes that rows are sent to the table, and gives its owning link; null for a root table. */
  public @Nullable Link send(Table table) {
    Link owner = choose(table);
    owners.put(table.id(), owner);
    return owner;
  }

  /** The link that would own the table's rows now. */
  public @Nullable Link choose(Table table) {
    for (Link link : table.links()) {
      TableId parent = link.parent().table();
      // Of two tables that point to each other, the one sent first stays the root.
      if (owners.containsKey(parent) && !descends(parent, table.id())) {
        return link;
      }
    }
    return null;
  }

  public void clear() {
    owners.clear();
  }

  /** The root table above this one, or itself. */
  public TableId root(TableId table) {
    Link owner = owners.get(table);
    return owner == null ? table : root(owner.parent().table());
  }

  private boolean descends(TableId table, TableId ancestor) {
    Link owner = owners.get(table);
    return table.equals(ancestor) || (owner != null && descends(owner.parent().table(), ancestor));
  }
}
