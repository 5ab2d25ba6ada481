package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Overview;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.SideEffect;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses to leave out a row whose children Winnow would not know: its table is not in the catalog,
 * or another session has made a table that points to it since it was read.
 */
final class UnseenLinksGuard implements Guard {
  private final Subject load;
  // As they were described when their rows last came.
  private final Map<TableId, Table> described = new HashMap<>();
  // Of the open transaction.
  private final Set<TableId> sent = new HashSet<>();
  private final Set<TableId> skipped = new HashSet<>();
  // Those that their parent's description lacks however new it is, as it does a partition's.
  private final Set<Link> neverListed = new HashSet<>();
  private @Nullable SkippedRow unlisted;

  UnseenLinksGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) throws DatabaseError {
    for (TableRun run : TableRun.of(rows)) {
      Table table = rows.get(run.from()).table();
      described.put(table.id(), table);
      sent.add(table.id());
      for (Link link : table.links()) {
        Table parent = described.get(link.parent().table());
        if (parent != null && !lists(parent, link) && !neverListed.contains(link)) {
          readAgain(link, rows.get(run.from()));
        }
      }
    }
  }

  @Override
  public void beforeCommand(Command command) {
    if (command.has(SideEffect.CHANGES_SCHEMA)) {
      described.clear();
    }
  }

  @Override
  public void rejected(Rejection rejection) {
    Table table = rejection.row().table();
    skipped.add(table.id());
    if (unlisted == null
        && table.facts().columns().isEmpty()
        && load.context().options().declaredLinks() == null) {
      unlisted = SkippedRow.of(rejection, load.context());
    }
  }

  @Override
  public void afterRows(TableRows rows) throws DatabaseError {
    beforeCommit();
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    if (unlisted != null) {
      throw DatabaseError.refused(
              "Winnow would have to leave out %s, but the catalog does not show that table, nor what points to it. The transaction was rolled back. Insert under the table's own name, or set hierarchy=none."
                  .formatted(unlisted.text()))
          .losingTransaction();
    }
  }

  @Override
  public void transactionEnded(boolean committed) {
    sent.clear();
    skipped.clear();
    unlisted = null;
  }

  private static boolean lists(Table parent, Link link) {
    for (Link incoming : parent.incoming()) {
      if (incoming.child().table().equals(link.child().table())) {
        return true;
      }
    }
    return false;
  }

  private void readAgain(Link link, TableRow child) throws DatabaseError {
    TableId id = link.parent().table();
    Schema schema = load.context().schema();
    Overview overview = schema.overview();
    if (overview != null) {
      overview.forget();
    }
    schema.invalidate();
    described.remove(id);
    Table parent = schema.table(id);
    if (parent == null || !lists(parent, link)) {
      neverListed.add(link);
    } else if (skipped.contains(id) || (sent.contains(id) && load.context().undoes())) {
      throw DatabaseError.refused(
              "The row for %s at position %d points to %s by a foreign key that is newer than Winnow's reading of that table, so it rolled back the transaction. Send the rows again."
                  .formatted(child.table().id().name(), child.position(), id.name()))
          .losingTransaction();
    }
  }
}
