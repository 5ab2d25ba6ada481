package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets children come before their parents where the database does not check the link.
 *
 * <p>Such links are judged at once until a call brings a row whose parent is missing, as that stops
 * a load promptly and keeps little in memory. From that call on they are deferred like a foreign
 * key.
 */
public record LateParents(LoadContext context, Transaction transaction) {

  /** Where a row's parent may still come. */
  public enum Within {
    /** Nowhere: the client sends parents first, or its one file is the whole transaction. */
    NOTHING,
    CALL,
    TRANSACTION
  }

  /**
   * Decides when the links of these rows of one table are judged.
   *
   * @param rest the call's rows from these on
   * @return whether they are judged at commit
   */
  boolean await(List<TableRow> rows, List<TableRow> rest, Within within) throws DatabaseError {
    TableRow first = rows.get(0);
    Options options = context.options();
    // A repeat's values cannot be taken out of a stored row at commit, so neither can its parents.
    boolean updates = options.duplicates() == Options.Duplicates.LAST_ROW && !first.table().leaf();
    if (within == Within.NOTHING
        || first.strict()
        || updates
        || options.orphans() == Options.Orphans.HOLD) {
      return false;
    }
    Set<Link> satisfied = new HashSet<>(0);
    for (Link link : first.table().links()) {
      boolean mayCome =
          link.unenforced()
              && (within == Within.TRANSACTION
                  || rest.stream().anyMatch(row -> row.table().id().equals(link.parent().table())));
      if (mayCome && (transaction.hierarchies().deferred() || anyToCome(rows, link, satisfied))) {
        rows.forEach(TableRow::awaitParents);
        return true;
      }
    }
    if (!satisfied.isEmpty()) {
      rows.forEach(row -> row.parentsFound(satisfied));
    }
    return false;
  }

  /**
   * Whether any row points to a parent that is neither stored nor sent.
   *
   * @param satisfied gets the link if this query can stand for the one after the write
   */
  private boolean anyToCome(List<TableRow> rows, Link link, Set<Link> satisfied)
      throws DatabaseError {
    List<SoughtKey> sought = new ArrayList<>(rows.size());
    Set<@Nullable Object> earlier = new HashSet<>();
    boolean conclusive = !link.self();
    for (TableRow row : rows) {
      if (link.self()) {
        earlier.add(row.key(link.parent()));
      }
      SoughtKey parent = SoughtKey.parent(row, link);
      if (parent != null && !earlier.contains(parent.key())) {
        sought.add(parent);
      }
      conclusive &= !row.sent().computed();
    }
    Set<Object> stored = context.keys().find(link.parent(), sought).keySet();
    sought.removeIf(parent -> stored.contains(parent.key()));
    if (conclusive && sought.isEmpty()) {
      satisfied.add(link);
    }
    return sought.stream()
        .anyMatch(parent -> transaction.hierarchies().find(link.parent(), parent.key()) == null);
  }
}
