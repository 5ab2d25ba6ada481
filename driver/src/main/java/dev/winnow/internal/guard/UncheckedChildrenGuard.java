package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Fails the call that rejects a parent whose children were stored while the session's checks were
 * off. They would be orphans, or belong to the stored row that has the parent's key, and a dump has
 * long committed them.
 *
 * <p>It remembers which keys such children point to, and never asks their table: a dump locks one
 * table at a time, which hides all others, and the table may have older children of a stored row.
 */
final class UncheckedChildrenGuard implements Guard {
  private static final String REMEDY =
      "Mend that row and load again, or send parents before their children; dependentWrites=allow leaves the children as they are";

  private record Parent(long position, KeySpace space) {}

  private final Subject load;
  private final KeyDigests pointedTo = new KeyDigests();
  // The keys that children point to, and the tables of those children.
  private final Map<KeySpace, Set<String>> childTables = new HashMap<>();
  private final List<TableRow> rejected = new ArrayList<>();
  private boolean anyCommitted;

  UncheckedChildrenGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void rejected(Rejection rejection) {
    Table table = rejection.row().table();
    // Children in the same call are noted only after it.
    boolean mayHaveChildren =
        (table.selfLinked() && table.has(TableTrait.LINKS_UNCHECKED))
            || childTables.keySet().stream().anyMatch(space -> space.table().equals(table.id()));
    if (mayHaveChildren
        && rejection.fate() != Entry.Fate.MERGED
        && !load.context().options().allowsDependentWrites()) {
      rejected.add(rejection.row());
    }
  }

  @Override
  public void beforeRows(List<TableRow> rows) {
    // Those of a call that failed, as the program knows.
    rejected.clear();
  }

  @Override
  public void afterRows(List<TableRow> rows) throws DatabaseError {
    if (load.context().options().allowsDependentWrites()) {
      return;
    }
    InsertResult call = null;
    for (int i = 0; i < rows.size(); i++) {
      if (rows.get(i).table().has(TableTrait.LINKS_UNCHECKED)) {
        call = call == null ? load.context().outcomes().call().build(rows, null) : call;
        if (call.stored(i)) {
          noteChild(rows.get(i));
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
    anyCommitted |= committed && !childTables.isEmpty();
    if (!anyCommitted) {
      borrowingEnded();
    }
  }

  @Override
  public void borrowingEnded() {
    pointedTo.clear();
    childTables.clear();
    anyCommitted = false;
  }

  private void noteChild(TableRow row) throws DatabaseError {
    for (Link link : row.table().constraints()) {
      Object key = link.unenforced() ? null : row.parentKey(link);
      KeyHolder parent = load.transaction().hierarchies().find(link.parent(), key);
      if (key != null && (parent == null || !parent.accepted())) {
        childTables
            .computeIfAbsent(link.parent(), same -> new TreeSet<>())
            .add(row.table().id().name());
        pointedTo.add(digest(link.parent(), key));
      }
    }
  }

  private void checkRejected() throws DatabaseError {
    if (rejected.isEmpty()) {
      return;
    }
    Map<Long, Parent> parents = new HashMap<>();
    for (TableRow row : rejected) {
      for (KeySpace pointed : childTables.keySet()) {
        Object key =
            pointed.table().equals(row.table().id())
                ? row.key(row.table().space(pointed.names()))
                : null;
        if (key != null) {
          parents.putIfAbsent(digest(pointed, key), new Parent(row.position(), pointed));
        }
      }
    }
    rejected.clear();
    Long found = parents.isEmpty() ? null : pointedTo.anyOf(parents.keySet());
    Parent parent = found == null ? null : parents.get(found);
    if (parent != null) {
      String event =
          "Row %d, for %s, was rejected, but rows of %s that point to it were stored before it, with foreign keys unchecked. They would be orphans, or belong to another row, so Winnow rolled back the transaction"
              .formatted(
                  parent.position(),
                  parent.space().table().name(),
                  String.join(" or ", childTables.getOrDefault(parent.space(), Set.of())));
      throw DatabaseError.refused(event + ". " + REMEDY + ".")
          .withParts(event, REMEDY)
          .losingTransaction();
    }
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
