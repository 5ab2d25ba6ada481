package dev.winnow.internal.guard;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;

/**
 * Fails the call that rejects a parent whose children came before it, and cannot be taken back.
 * They would be orphans, or belong to the stored row that has the parent's key. There are two
 * sorts: those stored while the session's checks were off, which a dump has long committed, and
 * those of this transaction that passed Winnow's own check because a stored row had the key.
 */
final class UncheckedChildrenGuard implements Guard {
  private static final String REMEDY =
      "Mend that row and load again, or send parents before their children; dependentWrites=allow leaves the children as they are";

  private final Subject load;
  private final EarlyChildren unchecked = new EarlyChildren();
  private final EarlyChildren ofStoredRows = new EarlyChildren();
  private final List<TableRow> rejected = new ArrayList<>();
  private boolean anyCommitted;

  UncheckedChildrenGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(List<TableRow> rows) {
    // Those of a call that failed, as the program knows.
    rejected.clear();
  }

  @Override
  public void rejected(Rejection rejection) {
    Table table = rejection.row().table();
    // Children in the same call are noted only after it.
    boolean mayHaveChildren =
        (table.selfLinked() && table.has(TableTrait.LINKS_UNCHECKED))
            || unchecked.pointTo(table.id())
            || (rejection.kind() == RejectKind.DUPLICATE_PARENT
                && ofStoredRows.pointTo(table.id()));
    if (mayHaveChildren && rejection.fate() != Entry.Fate.MERGED && !allowed()) {
      rejected.add(rejection.row());
    }
  }

  @Override
  public void afterRows(List<TableRow> rows) throws DatabaseError {
    if (allowed()) {
      return;
    }
    InsertResult call = null;
    Table table = null;
    List<Link> links = List.of();
    for (int i = 0; i < rows.size(); i++) {
      TableRow row = rows.get(i);
      if (!row.table().equals(table)) {
        table = row.table();
        links = earlyLinks(table);
      }
      if (!links.isEmpty()) {
        call = call == null ? load.context().outcomes().call().build(rows, null) : call;
        if (call.stored(i)) {
          noteChild(row, links);
        }
      }
    }
    checkRejected();
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    checkRejected();
  }

  @Override
  public void transactionEnded(boolean committed) {
    rejected.clear();
    ofStoredRows.clear();
    anyCommitted |= committed && !unchecked.isEmpty();
    if (!anyCommitted) {
      unchecked.clear();
    }
  }

  @Override
  public void borrowingEnded() {
    unchecked.clear();
    anyCommitted = false;
  }

  private boolean allowed() {
    return load.context().options().allowsDependentWrites();
  }

  /** The links by which the table's rows may have come before their parents. */
  private List<Link> earlyLinks(Table table) {
    if (table.has(TableTrait.LINKS_UNCHECKED)) {
      return table.constraints();
    }
    if (load.seesOutcomes()
        || table.links().isEmpty()
        || !load.transaction().hierarchies().ownership().root(table.id()).equals(table.id())) {
      return List.of();
    }
    return table.links().stream().filter(link -> link.unenforced() && !link.self()).toList();
  }

  private void noteChild(TableRow row, List<Link> links) throws DatabaseError {
    for (Link link : links) {
      Object key = link.unenforced() && row.awaitsParents() ? null : row.parentKey(link);
      KeyHolder parent = load.transaction().hierarchies().find(link.parent(), key);
      if (key != null && (parent == null || !parent.accepted())) {
        (link.unenforced() ? ofStoredRows : unchecked).add(link, key);
      }
    }
  }

  private void checkRejected() throws DatabaseError {
    if (rejected.isEmpty()) {
      return;
    }
    EarlyChildren.Parent parent = unchecked.parentAmong(rejected);
    parent = parent == null ? ofStoredRows.parentAmong(rejected) : parent;
    rejected.clear();
    if (parent != null) {
      String event =
          "Row %d, for %s, was rejected, but rows of %s that point to it were stored before it, with no check by the database. They would be orphans, or belong to another row, so Winnow rolled back the transaction"
              .formatted(
                  parent.row().position(),
                  parent.row().table().id().name(),
                  String.join(" or ", parent.childTables()));
      throw DatabaseError.refused(event + ". " + REMEDY + ".")
          .withParts(event, REMEDY)
          .losingTransaction();
    }
  }
}
