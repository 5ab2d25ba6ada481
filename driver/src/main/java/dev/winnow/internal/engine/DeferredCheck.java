package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.Outcome;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds, just before a commit, the rows that would make it fail: those that break a constraint
 * which the database checks only then. They are rejected like any others, and so are their
 * descendants.
 */
final class DeferredCheck {
  private static final int ROWS_PER_QUERY = 1_000;

  private final LoadContext context;
  private final Transaction transaction;
  private final DropPlan plan;
  private final List<JournalEntry> pending = new ArrayList<>();
  // For each repeated key, the rows of this transaction that have it, in their order.
  private final Map<List<Object>, List<JournalEntry>> repeats = new LinkedHashMap<>();
  private final Map<List<Object>, Integer> storedCounts = new HashMap<>();
  private final Map<List<Object>, KeySpace> rowColumns = new HashMap<>();
  // The tables in which lastRow has replaced values.
  private final Set<TableId> updated = new HashSet<>();
  private boolean rejectedParent;

  DeferredCheck(LoadContext context, Transaction transaction, DropPlan plan) {
    this.context = context;
    this.transaction = transaction;
    this.plan = plan;
  }

  void run() throws DatabaseError {
    if (context.options().duplicates() == Options.Duplicates.LAST_ROW) {
      transaction.journal().scan(0, (ordinal, entry) -> noteUpdate(entry));
    }
    transaction.journal().scan(0, (ordinal, entry) -> collect(entry));
    check();
    rejectRepeats();
    do {
      rejectedParent = false;
      transaction.journal().scan(0, (ordinal, entry) -> rejectIfParentWas(entry));
    } while (rejectedParent);
  }

  private void noteUpdate(JournalEntry entry) {
    if (entry.replaces() != null) {
      updated.add(entry.row().table().id());
    }
  }

  private void collect(JournalEntry entry) throws DatabaseError {
    Table table = entry.row().table();
    if (entry.replaces() == null
        && !entry.row().strict()
        && (table.deferred() || entry.row().awaitsParents() || transaction.otherWork().defersAll())
        && !afterCut(entry)) {
      if (pending.size() == ROWS_PER_QUERY
          || (!pending.isEmpty() && !pending.get(0).row().table().equals(table))) {
        check();
      }
      pending.add(entry);
    }
  }

  private boolean afterCut(JournalEntry entry) {
    Cut cut = context.limits().cut();
    return cut != null && entry.hierarchy() > cut.number();
  }

  private void check() throws DatabaseError {
    if (pending.isEmpty()) {
      return;
    }
    Table table = pending.get(0).row().table();
    Map<JournalEntry, List<Fault>> faults = new LinkedHashMap<>();
    for (Link link : table.constraints()) {
      findOrphans(link, faults);
    }
    for (UniqueKey unique : table.uniqueKeys()) {
      if (unique.checked() == UniqueKey.Checked.AT_COMMIT || transaction.otherWork().defersAll()) {
        findRepeats(unique, faults.keySet());
      }
    }
    for (JournalEntry entry : pending) {
      List<Fault> own = faults.get(entry);
      // An earlier one may have moved the cut.
      if (own != null && !afterCut(entry)) {
        reject(entry, own);
      }
    }
    pending.clear();
  }

  private void findOrphans(Link link, Map<JournalEntry, List<Fault>> faults) throws DatabaseError {
    Map<JournalEntry, SoughtKey> unsure = new LinkedHashMap<>();
    for (JournalEntry entry : pending) {
      boolean deferred = entry.row().defers(link) || transaction.otherWork().defersAll();
      SoughtKey sought = deferred ? SoughtKey.parent(entry.row(), link) : null;
      KeyHolder parent =
          sought == null ? null : transaction.hierarchies().find(link.parent(), sought.key());
      // A parent that the cut left unwritten takes its children with it, and they are not to blame.
      if (sought != null && parent == null) {
        unsure.put(entry, sought);
      }
    }
    Map<Object, List<Object>> found =
        context.keys().find(link.parent(), List.copyOf(unsure.values()));
    for (Map.Entry<JournalEntry, SoughtKey> candidate : unsure.entrySet()) {
      Object key = candidate.getValue().key();
      if (!found.containsKey(key) && stillPoints(candidate.getKey().row(), link)) {
        faults
            .computeIfAbsent(candidate.getKey(), entry -> new ArrayList<>())
            .add(Fault.missingParent(link, key));
      }
    }
  }

  /** The application may have mended or deleted the row since, which is what deferring is for. */
  private boolean stillPoints(TableRow row, Link link) throws DatabaseError {
    if (!transaction.otherWork().anyWrites() && !updated.contains(row.table().id())) {
      return true;
    }
    SoughtKey sought = SoughtKey.own(row, columnsOf(row, link));
    return sought != null && !context.keys().find(sought.own(), List.of(sought)).isEmpty();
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

  private void findRepeats(UniqueKey unique, Set<JournalEntry> orphans) throws DatabaseError {
    Map<JournalEntry, SoughtKey> keyed = new LinkedHashMap<>();
    for (JournalEntry entry : pending) {
      SoughtKey sought = SoughtKey.own(entry.row(), unique.space());
      if (sought != null) {
        keyed.put(entry, sought);
      }
    }
    Map<Object, List<Object>> found =
        context.keys().find(unique.space(), List.copyOf(keyed.values()));
    keyed.forEach(
        (entry, sought) -> {
          List<Object> stored = found.getOrDefault(sought.key(), List.of());
          if (stored.size() > 1) {
            List<Object> id = List.of(unique, stored.get(0));
            storedCounts.putIfAbsent(id, stored.size());
            if (orphans.contains(entry)) {
              // A rejected row reserves no key.
              storedCounts.merge(id, -1, Integer::sum);
            } else {
              repeats.computeIfAbsent(id, same -> new ArrayList<>()).add(entry);
            }
          }
        });
  }

  private void rejectRepeats() {
    repeats.forEach(
        (id, entries) -> {
          int surplus = Math.min(entries.size(), storedCounts.getOrDefault(id, 1) - 1);
          for (JournalEntry entry : entries.subList(entries.size() - surplus, entries.size())) {
            reject(entry, List.of(Fault.duplicate((UniqueKey) id.get(0), id.get(1))));
          }
        });
  }

  private void rejectIfParentWas(JournalEntry entry) throws DatabaseError {
    if (entry.replaces() != null
        || entry.row().strict()
        || afterCut(entry)
        || plan.rejects(entry)) {
      return;
    }
    List<Fault> faults = new ArrayList<>();
    for (Link link : entry.row().table().links()) {
      Object key = entry.row().parentKey(link);
      KeyHolder parent = transaction.hierarchies().find(link.parent(), key);
      boolean needed =
          parent != null
              && (entry.row().defers(link)
                  || transaction.otherWork().defersAll()
                  || parent.position() < entry.row().position());
      if (key != null
          && parent != null
          && needed
          && isAbsent(parent, entry.row(), link, key)
          && stillPoints(entry.row(), link)) {
        faults.add(Fault.rejectedParent(link, key));
      }
    }
    if (!faults.isEmpty()) {
      reject(entry, faults);
    }
  }

  /** A parent that equals a stored row stands for it only to children with a key of their own. */
  private boolean isAbsent(KeyHolder parent, TableRow child, Link link, Object key)
      throws DatabaseError {
    return parent.state() == KeyHolder.State.REJECTED
        || (parent.state() == KeyHolder.State.MERGED
            && parent.position() > child.position()
            && new AbsentRows(context, transaction.hierarchies()).parentSkipped(child, link, key));
  }

  private void reject(JournalEntry entry, List<Fault> faults) {
    if (plan.rejects(entry)) {
      return;
    }
    TableRow row = entry.row();
    Outcome.Refused why = new Outcome.Refused(faults, null);
    Verdict verdict = Verdict.ofFinal(context, row, why, Verdict.kind(row.table(), why), false);
    boolean counted = verdict.handling() == Verdict.Handling.COUNT;
    plan.reject(row.position());
    allowDelete(row, faults.get(0));
    context.outcomes().recordRecalled(row);
    Rejection rejection =
        new Rejection(
            row,
            verdict.kind(),
            counted,
            why,
            Entry.Fate.REJECTED,
            entry.hierarchy(),
            entry.label());
    context.outcomes().recordRejected(rejection);
    if (counted && context.skipsHierarchies() && !entry.stray()) {
      plan.skip(List.of(entry.hierarchy()));
    }
    for (KeySpace space : row.table().linkedKeys()) {
      Object key = row.key(space);
      KeyHolder holder = transaction.hierarchies().find(space, key);
      if (key != null && holder != null && holder.position() == row.position()) {
        KeyHolder rejected =
            new KeyHolder(
                holder.hierarchy(), row.position(), KeyHolder.State.REJECTED, holder.stray());
        transaction.hierarchies().overwrite(space, key, rejected);
        rejectedParent = true;
      }
    }
  }

  /** An upsert may have changed a stored row, and a repeat may have put its values in this one. */
  private void allowDelete(TableRow row, Fault fault) {
    if (fault.repeats() == null
        && !row.sent().insert().upsert()
        && !updated.contains(row.table().id())) {
      row.table().constraints().stream()
          .filter(link -> link.child().names().equals(fault.columns()))
          .findFirst()
          .ifPresent(link -> plan.mayDelete(row.position(), columnsOf(row, link)));
    }
  }
}
