package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Rejects rows that are in their tables already, with their descendants, and plans to drop them.
 */
final class LateRejects {
  private final LoadContext context;
  private final Transaction transaction;
  private final DropPlan plan;
  private final Map<List<Object>, KeySpace> rowColumns = new HashMap<>();
  // The tables in which lastRow has replaced values, and those that have passed over a row.
  private final Set<TableId> updated = new HashSet<>();
  private final Set<TableId> passedOver = new HashSet<>();
  // The hierarchies know only the keys of links. These are for the other foreign keys.
  private final Set<List<Object>> goneKeys = new HashSet<>();
  private boolean rejectedParent;

  LateRejects(LoadContext context, Transaction transaction, DropPlan plan) {
    this.context = context;
    this.transaction = transaction;
    this.plan = plan;
  }

  /** The row's keys that foreign keys point to, each as its columns and its value. */
  static List<List<Object>> referencedKeys(TableRow row) {
    List<List<Object>> keys = new ArrayList<>();
    for (TableFacts.ForeignKey reference : row.table().facts().referencedBy()) {
      KeySpace space = row.table().space(reference.parentColumns());
      Object key = row.key(space);
      if (key != null) {
        keys.add(List.of(space, key));
      }
    }
    return keys;
  }

  /** Hears of each of the journal's rows, before any is rejected. */
  void note(JournalEntry entry) {
    if (entry.replaces() != null) {
      updated.add(entry.row().table().id());
    } else if (!context.outcomes().countsAsWritten(entry.row())) {
      passedOver.add(entry.row().table().id());
    }
  }

  /** Whether the row is one of a load that would be kept. */
  boolean mayReject(JournalEntry entry) {
    Cut cut = context.limits().cut();
    return entry.replaces() == null
        && !entry.row().strict()
        && (cut == null || entry.hierarchy() <= cut.number())
        && !plan.rejects(entry);
  }

  boolean updated(TableId table) {
    return updated.contains(table);
  }

  /** Whether the row is sure to be a new one, and no stored row that it has changed or met. */
  boolean inserted(TableRow row) {
    TableId table = row.table().id();
    return !updated(table)
        && (!row.sent().upsert()
            || (row.sent().insert().passesOverRows() && !passedOver.contains(table)));
  }

  /** Finds the row for as long as it has the link's key; null if that is NULL or not known. */
  @Nullable SoughtKey pointing(TableRow row, Link link) {
    return SoughtKey.own(row, columnsOf(row, link));
  }

  /** The application may have mended or deleted rows since, which is what deferring is for. */
  List<SoughtKey> stillThere(List<SoughtKey> rows) throws DatabaseError {
    if (!transaction.otherWork().anyWrites() && updated.isEmpty()) {
      return rows;
    }
    Map<KeySpace, List<SoughtKey>> bySpace = new HashMap<>();
    rows.forEach(row -> bySpace.computeIfAbsent(row.own(), same -> new ArrayList<>()).add(row));
    Set<SoughtKey> gone = new HashSet<>();
    for (Map.Entry<KeySpace, List<SoughtKey>> alike : bySpace.entrySet()) {
      Map<Object, List<Object>> found =
          context.keys().findIfAllowed(alike.getKey(), alike.getValue());
      if (found != null) {
        alike.getValue().stream().filter(row -> !found.containsKey(row.key())).forEach(gone::add);
      }
    }
    return rows.stream().filter(row -> !gone.contains(row)).toList();
  }

  void rejectDescendants() throws DatabaseError {
    do {
      rejectedParent = false;
      transaction.journal().scan(0, (ordinal, entry) -> rejectIfParentWas(entry));
    } while (rejectedParent);
  }

  /** Does nothing if an earlier reject has moved the cut before the row. */
  void reject(JournalEntry entry, Refusal why) throws DatabaseError {
    if (!mayReject(entry)) {
      return;
    }
    TableRow row = entry.row();
    Verdict verdict = Verdict.ofFinal(context, row, why, Verdict.kind(row.table(), why), false);
    boolean counted = verdict.handling() == Verdict.Handling.COUNT;
    plan.reject(row.position());
    allowDelete(row, why.faults().get(0));
    context.outcomes().recordRecalled(row);
    Rejection rejection =
        new Rejection(
            row,
            verdict.kind(),
            counted,
            why,
            Entry.Fate.REJECTED,
            entry.hierarchy(),
            entry.label(),
            entry.stray());
    context.outcomes().recordRejected(rejection);
    if (counted && context.skipsHierarchies() && !entry.stray()) {
      plan.skip(List.of(entry.hierarchy()));
    }
    for (KeySpace space : row.table().linkedKeys()) {
      Object key = row.key(space);
      KeyHolder holder = transaction.hierarchies().find(space, key);
      if (key != null && holder != null && holder.position() == row.position()) {
        transaction.hierarchies().overwrite(space, key, holder.as(KeyHolder.State.REJECTED));
        rejectedParent = true;
      }
    }
    if (context.options().declaredLinks() != null && inserted(row)) {
      rejectedParent |= goneKeys.addAll(referencedKeys(row));
    }
  }

  private void rejectIfParentWas(JournalEntry entry) throws DatabaseError {
    if (!mayReject(entry)) {
      return;
    }
    TableRow row = entry.row();
    List<Fault> faults = new ArrayList<>(0);
    for (Link link : goneKeys.isEmpty() ? row.table().links() : row.table().constraints()) {
      Object key = row.parentKey(link);
      if (key == null) {
        continue;
      }
      boolean linked = row.table().links().contains(link);
      SoughtKey pointing =
          (linked ? isAbsent(row, link, key) : goneKeys.contains(List.of(link.parent(), key)))
              ? pointing(row, link)
              : null;
      if (pointing != null && !stillThere(List.of(pointing)).isEmpty()) {
        faults.add(linked ? Fault.rejectedParent(link, key) : Fault.missingParent(link, key));
      }
    }
    if (!faults.isEmpty()) {
      reject(entry, new Refusal(faults, null));
    }
  }

  /** A parent that equals a stored row stands for it only to children with a key of their own. */
  private boolean isAbsent(TableRow child, Link link, Object key) throws DatabaseError {
    KeyHolder parent = transaction.hierarchies().find(link.parent(), key);
    boolean needed =
        parent != null
            && (child.defers(link)
                || transaction.otherWork().defersAll()
                || parent.position() < child.position());
    return parent != null
        && needed
        && (parent.state() == KeyHolder.State.REJECTED
            || (parent.state() == KeyHolder.State.MERGED
                && parent.position() > child.position()
                && new AbsentRows(context, transaction.hierarchies())
                    .parentSkipped(child, link, key)));
  }

  private void allowDelete(TableRow row, Fault fault) {
    boolean orphan =
        fault.code() == ErrorCode.MISSING_PARENT || fault.code() == ErrorCode.PARENT_REJECTED;
    if (orphan && inserted(row)) {
      row.table().constraints().stream()
          .filter(link -> link.child().names().equals(fault.columns()))
          .findFirst()
          .ifPresent(link -> plan.mayDelete(row.position(), columnsOf(row, link)));
    }
  }

  /** The link's columns, and the primary key's if the row's is known. */
  private KeySpace columnsOf(TableRow row, Link link) {
    KeySpace primaryKey = row.table().primaryKey();
    if (primaryKey == null || row.key(primaryKey) == null) {
      return link.child();
    }
    return rowColumns.computeIfAbsent(
        List.of(primaryKey, link.child()),
        same ->
            new KeySpace(
                row.table().id(),
                Stream.concat(primaryKey.columns().stream(), link.child().columns().stream())
                    .distinct()
                    .toList()));
  }
}
