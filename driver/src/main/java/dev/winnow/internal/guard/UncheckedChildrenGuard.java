package dev.winnow.internal.guard;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.engine.AbsentRows;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.KeyQuery;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fails the call that rejects a parent whose children came before it, and cannot be taken back.
 * They would be orphans, or belong to the stored row that has the parent's key. Such children:
 *
 * <ul>
 *   <li>were stored while the session's checks were off, and a dump has long committed them;
 *   <li>passed Winnow's own check in this transaction, because a stored row had the key;
 *   <li>or came before the parent's table was made, as in SQLite's dumps, and so had no link.
 * </ul>
 */
final class UncheckedChildrenGuard implements Guard {
  private static final String REMEDY =
      "Mend that row and load again, or send parents before their children; dependentWrites=allow leaves the children as they are";

  private final Subject load;
  private final EarlyChildren unchecked = new EarlyChildren();
  private final EarlyChildren ofStoredRows = new EarlyChildren();
  private final List<TableRow> rejected = new ArrayList<>();
  // The links that each table had when the borrowing first sent it rows.
  private final Map<TableId, List<Link>> firstLinks = new HashMap<>();
  private boolean anyCommitted;

  UncheckedChildrenGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) {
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
            || (table.pointedTo() && table.incoming().stream().anyMatch(this::cameAfterItsRows))
            || (rejection.kind() == RejectKind.DUPLICATE_PARENT
                && ofStoredRows.pointTo(table.id()));
    if (mayHaveChildren && rejection.fate() != Entry.Fate.MERGED && !allowed()) {
      rejected.add(rejection.row());
    }
  }

  @Override
  public void afterRows(TableRows rows) throws DatabaseError {
    if (allowed()) {
      return;
    }
    InsertResult call = null;
    for (TableRun run : TableRun.of(rows)) {
      Table table = rows.get(run.from()).table();
      List<Link> links = earlyLinks(table);
      firstLinks.putIfAbsent(table.id(), table.constraints());
      for (int i = run.from(); i < run.to() && !links.isEmpty(); i++) {
        call = call == null ? load.context().outcomes().call().build(rows, null) : call;
        if (call.stored(i)) {
          noteChild(rows.get(i), links);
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
    firstLinks.clear();
    anyCommitted = false;
  }

  /** The front takes out orphans with their descendants, and warns of those that it leaves. */
  void orphansSwept() {
    unchecked.clear();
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

  /** A declared link does not count: it may be new with a scope, and both its tables are older. */
  private boolean cameAfterItsRows(Link link) {
    List<Link> first =
        link.unenforced() && load.context().options().declaredLinks() == null
            ? firstLinks.get(link.child().table())
            : null;
    return first != null && !first.contains(link);
  }

  /** The table is new, so a row that points to a missing key of it is one of those children. */
  private EarlyChildren.@Nullable Parent parentInLateTable() throws DatabaseError {
    KeyQuery keys = load.context().keys();
    for (TableRow row : rejected) {
      for (Link link : row.table().incoming()) {
        SoughtKey key = cameAfterItsRows(link) ? SoughtKey.own(row, link.parent()) : null;
        if (key != null
            && keys.find(link.parent(), List.of(key)).isEmpty()
            && !keys.find(link.child(), List.of(key)).isEmpty()) {
          return new EarlyChildren.Parent(row, Set.of(link.child().table().name()));
        }
      }
    }
    return null;
  }

  private void noteChild(TableRow row, List<Link> links) throws DatabaseError {
    for (Link link : links) {
      Object key = link.unenforced() && row.awaitsParents() ? null : row.parentKey(link);
      KeyHolder parent = load.transaction().hierarchies().find(link.parent(), key);
      if (key != null && (parent == null || !parent.accepted())) {
        (link.unenforced() ? ofStoredRows : unchecked).add(row, link, key);
      }
    }
  }

  private void checkRejected() throws DatabaseError {
    if (rejected.isEmpty()) {
      return;
    }
    new AbsentRows(load.context(), load.transaction().hierarchies()).compare();

    EarlyChildren.Parent parent = unchecked.parentAmong(rejected, load.context());
    parent = parent == null ? ofStoredRows.parentAmong(rejected, load.context()) : parent;
    parent = parent == null ? parentInLateTable() : parent;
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
