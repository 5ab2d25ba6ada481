package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.KeyChecks.Constraint;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import dev.winnow.internal.write.ConstraintCheck;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds, just before a commit, the rows that would make it fail: those that break a constraint
 * which is checked only then.
 *
 * <p>A database that can be asked decides which constraints are broken, and no row is blamed for
 * another. Queries find the rows where they see what the constraint does; elsewhere a {@link
 * ConstraintTrial} does. What neither can lay to a row fails the commit, as it would without
 * Winnow.
 */
final class DeferredCheck {
  private static final int ROWS_PER_QUERY = 1_000;

  private interface Batches {
    void judge(List<JournalEntry> entries) throws DatabaseError;
  }

  /** The rows of this transaction that have one key, in their order, and how many rows may go. */
  private record Repeats(List<JournalEntry> entries, int surplus) {}

  private final LoadContext context;
  private final Transaction transaction;
  private final DropPlan plan;
  private final LateRejects rejects;
  private final Predicate<Constraint> due;
  // The constraints that a row may break.
  private final Set<Constraint> doubtful = new LinkedHashSet<>();
  private final Map<TableId, Long> firstOrdinals = new HashMap<>();
  // The broken ones whose rows queries must find.
  private final Set<Constraint> queried = new HashSet<>();
  private final Map<List<Object>, Repeats> repeats = new LinkedHashMap<>();
  private boolean anyOwnLinks;
  private boolean triggersAtCommit;

  /** Judges the constraints that are due, of those that the database can be asked about. */
  DeferredCheck(
      LoadContext context, Transaction transaction, DropPlan plan, Predicate<Constraint> due) {
    this.context = context;
    this.transaction = transaction;
    this.plan = plan;
    this.rejects = new LateRejects(context, transaction, plan);
    this.due = due;
  }

  /**
   * Judges all rows, as no more parents will come.
   *
   * @param commits whether the commit comes next
   */
  void atEnd(boolean commits) throws DatabaseError {
    Set<Constraint> broken = broken(commits);
    if (!broken.isEmpty()
        && triggersAtCommit
        && new ConstraintCheck(context.probes()).triggersMend()) {
      broken = Set.of();
    }
    rejectAll(broken);
  }

  /** Judges rows by those constraints alone. The other parents may still come. */
  void meanwhile() throws DatabaseError {
    Set<Constraint> broken = broken(false);
    anyOwnLinks = false;
    if (!broken.isEmpty()) {
      rejectAll(broken);
    }
  }

  private Set<Constraint> broken(boolean commits) throws DatabaseError {
    transaction.journal().scan(0, this::survey);
    // A trigger may count on the constraints being deferred.
    return new ConstraintCheck(context.probes()).broken(doubtful, commits && !triggersAtCommit);
  }

  private void survey(long ordinal, JournalEntry entry) {
    rejects.note(entry);
    if (!rejects.mayReject(entry)) {
      return;
    }
    TableRow row = entry.row();
    firstOrdinals.putIfAbsent(row.table().id(), ordinal);
    triggersAtCommit |= row.table().facts().keyChecks().triggersAtCommit();
    for (Constraint constraint : row.table().facts().keyChecks().constraints()) {
      if ((constraint.deferred() || (constraint.deferrable() && defersAll()))
          && !doubtful.contains(constraint)
          && due.test(constraint)
          && mayBreak(row, constraint)) {
        doubtful.add(constraint);
      }
    }
    for (Link link : anyOwnLinks ? List.<Link>of() : row.table().constraints()) {
      anyOwnLinks |= defers(row, link) && constraintOf(row.table(), link.constraint()) == null;
    }
  }

  /** False for a foreign key that is NULL, or leads to a row of this transaction. */
  private boolean mayBreak(TableRow row, Constraint constraint) {
    Link link = row.table().link(constraint.name());
    if (link == null || !constraint.plain() || row.table().has(TableTrait.TRIGGERS)) {
      return true;
    }
    Object key = row.parentKey(link);
    KeyHolder parent = transaction.hierarchies().find(link.parent(), key);
    return key == null ? !known(row, link.child()) : parent == null || !parent.accepted();
  }

  /** A rejected row reserves no key, so the repeats are judged last. */
  private void rejectAll(Set<Constraint> broken) throws DatabaseError {
    Set<Constraint> unclear = unclear(broken);
    Set<Constraint> tried = only(unclear, Constraint::foreign);
    Map<Long, Refusal> orphans = tried.isEmpty() ? null : tryForeignKeys(tried);
    queried.addAll(
        only(broken, each -> each.foreign() && (orphans == null || !tried.contains(each))));
    if (anyOwnLinks || !broken.isEmpty()) {
      inBatches(entries -> rejectOrphans(entries, orphans == null ? Map.of() : orphans));
    }
    if (context.outcomes().hasSkipped()) {
      rejects.rejectDescendants();
    }
    Set<Constraint> others = only(broken, each -> !each.foreign());
    if (!others.isEmpty()) {
      rejectRepeats(others, others.stream().anyMatch(unclear::contains));
      rejects.rejectDescendants();
    }
  }

  /** Those of the constraints for which a query could blame other rows than the database. */
  private Set<Constraint> unclear(Set<Constraint> broken) throws DatabaseError {
    Set<Constraint> unclear = new LinkedHashSet<>();
    if (!broken.isEmpty()) {
      inBatches(
          entries -> {
            for (JournalEntry entry : entries) {
              for (Constraint each : entry.row().table().facts().keyChecks().constraints()) {
                if (broken.contains(each) && !queryTells(entry.row(), each)) {
                  unclear.add(each);
                }
              }
            }
          });
    }
    return unclear;
  }

  private boolean queryTells(TableRow row, Constraint constraint) {
    Table table = row.table();
    Link link = table.link(constraint.name());
    KeySpace own = table.space(constraint.columns());
    return constraint.plain()
        && (link == null ? !constraint.foreign() && comparable(own) : comparable(link.parent()))
        && known(row, own)
        && rejects.inserted(row)
        && !table.has(TableTrait.TRIGGERS)
        && !table.has(TableTrait.LINKS_UNCHECKED);
  }

  private @Nullable Map<Long, Refusal> tryForeignKeys(Set<Constraint> constraints)
      throws DatabaseError {
    List<SoughtKey> suspects = new ArrayList<>();
    long[] roomLeft = {context.heap().journalBytes()};
    inBatches(
        entries -> {
          for (JournalEntry entry : entries) {
            TableRow row = entry.row();
            for (Constraint each : row.table().facts().keyChecks().constraints()) {
              if (roomLeft[0] >= 0 && constraints.contains(each) && mayBreak(row, each)) {
                Link link = row.table().link(each.name());
                SoughtKey suspect = link == null ? null : rejects.pointing(row, link);
                if (suspect == null || !rejects.inserted(row) || unchecked(row)) {
                  roomLeft[0] = -1;
                } else {
                  roomLeft[0] -= row.sent().weight();
                  suspects.add(suspect);
                }
                break;
              }
            }
          }
        });
    Map<Long, Refusal> refusals =
        roomLeft[0] < 0
            ? null
            : new ConstraintTrial(context, transaction, constraints)
                .ofRows(rejects.stillThere(suspects));
    return refusals != null ? refusals : tryJournal(constraints);
  }

  private @Nullable Map<Long, Refusal> tryJournal(Set<Constraint> constraints)
      throws DatabaseError {
    long from =
        constraints.stream()
            .mapToLong(each -> firstOrdinals.getOrDefault(each.table(), 0L))
            .min()
            .orElse(0);
    return constraints.stream().map(Constraint::table).anyMatch(rejects::updated)
        ? null
        : new ConstraintTrial(context, transaction, constraints).ofJournal(from, plan);
  }

  private void rejectOrphans(List<JournalEntry> entries, Map<Long, Refusal> tried)
      throws DatabaseError {
    Map<Link, List<SoughtKey>> unsure = new LinkedHashMap<>();
    for (JournalEntry entry : entries) {
      TableRow row = entry.row();
      for (Link link : row.table().constraints()) {
        SoughtKey sought = isQueried(row, link) ? SoughtKey.parent(row, link) : null;
        // A parent that the cut left unwritten takes its children along, and they are not to blame.
        if (sought != null && transaction.hierarchies().find(link.parent(), sought.key()) == null) {
          unsure.computeIfAbsent(link, same -> new ArrayList<>()).add(sought);
        }
      }
    }
    Map<TableRow, Set<Link>> missing = new HashMap<>();
    for (Map.Entry<Link, List<SoughtKey>> each : unsure.entrySet()) {
      Link link = each.getKey();
      Set<Object> found = context.keys().find(link.parent(), each.getValue()).keySet();
      List<SoughtKey> orphans = new ArrayList<>();
      for (SoughtKey sought : each.getValue()) {
        SoughtKey orphan =
            found.contains(sought.key()) ? null : rejects.pointing(sought.row(), link);
        if (orphan != null) {
          orphans.add(orphan);
        }
      }
      for (SoughtKey orphan : rejects.stillThere(orphans)) {
        missing.computeIfAbsent(orphan.row(), same -> new HashSet<>()).add(link);
      }
    }
    for (JournalEntry entry : entries) {
      TableRow row = entry.row();
      List<Fault> faults = new ArrayList<>(0);
      for (Link link : missing.containsKey(row) ? row.table().constraints() : List.<Link>of()) {
        Object key = row.parentKey(link);
        if (key != null && missing.getOrDefault(row, Set.of()).contains(link)) {
          faults.add(Fault.missingParent(link, key));
        }
      }
      Refusal why = faults.isEmpty() ? tried.get(row.position()) : new Refusal(faults, null);
      if (why != null) {
        rejects.reject(entry, why);
      }
    }
  }

  private boolean isQueried(TableRow row, Link link) {
    Constraint constraint = constraintOf(row.table(), link.constraint());
    return constraint == null
        ? anyOwnLinks && defers(row, link)
        : queried.contains(constraint) && comparable(link.parent()) && !unchecked(row);
  }

  private void rejectRepeats(Set<Constraint> constraints, boolean unclear) throws DatabaseError {
    Map<Long, Refusal> tried = unclear ? tryJournal(constraints) : null;
    if (tried != null) {
      inBatches(entries -> rejectTried(entries, tried));
      return;
    }
    queried.addAll(constraints);
    Map<TableId, List<JournalEntry>> pending = new LinkedHashMap<>();
    // Also those that cannot be rejected, or are already, since they are in their tables.
    transaction
        .journal()
        .scan(
            0,
            (ordinal, entry) -> {
              if (entry.replaces() == null) {
                List<JournalEntry> alike =
                    pending.computeIfAbsent(entry.row().table().id(), same -> new ArrayList<>());
                alike.add(entry);
                if (alike.size() == ROWS_PER_QUERY) {
                  findRepeats(alike);
                }
              }
            });
    for (List<JournalEntry> alike : pending.values()) {
      findRepeats(alike);
    }
    for (var repeat : repeats.entrySet()) {
      List<JournalEntry> all = repeat.getValue().entries();
      List<JournalEntry> kept = all.stream().filter(e -> !plan.rejects(e)).toList();
      int surplus = repeat.getValue().surplus() - (all.size() - kept.size());
      Fault fault = Fault.duplicate((UniqueKey) repeat.getKey().get(0), repeat.getKey().get(1));
      for (int i = Math.max(0, kept.size() - surplus); i < kept.size(); i++) {
        rejects.reject(kept.get(i), new Refusal(List.of(fault), null));
      }
    }
  }

  private void rejectTried(List<JournalEntry> entries, Map<Long, Refusal> tried)
      throws DatabaseError {
    for (JournalEntry entry : entries) {
      Refusal why = tried.get(entry.row().position());
      if (why != null) {
        rejects.reject(entry, why);
      }
    }
  }

  /** Takes the entries, of one table, out of their list. */
  private void findRepeats(List<JournalEntry> entries) throws DatabaseError {
    List<UniqueKey> keys =
        entries.isEmpty() ? List.of() : entries.get(0).row().table().uniqueKeys();
    for (UniqueKey unique : keys) {
      if (!comparable(unique.space())
          || !queried.contains(constraintOf(entries.get(0).row().table(), unique.constraint()))) {
        continue;
      }
      Map<JournalEntry, SoughtKey> keyed = new LinkedHashMap<>();
      for (JournalEntry entry : entries) {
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
              repeats
                  .computeIfAbsent(
                      List.of(unique, stored.get(0)),
                      same -> new Repeats(new ArrayList<>(), stored.size() - 1))
                  .entries()
                  .add(entry);
            }
          });
    }
    entries.clear();
  }

  /** Gives the rows that may be rejected, in their order. */
  private void inBatches(Batches batches) throws DatabaseError {
    List<JournalEntry> pending = new ArrayList<>();
    transaction
        .journal()
        .scan(
            0,
            (ordinal, entry) -> {
              if (rejects.mayReject(entry)) {
                pending.add(entry);
              }
              if (pending.size() == ROWS_PER_QUERY) {
                batches.judge(pending);
                pending.clear();
              }
            });
    batches.judge(pending);
  }

  private boolean defers(TableRow row, Link link) {
    return row.defers(link) || defersAll();
  }

  private boolean defersAll() {
    return transaction.otherWork().defersAll();
  }

  private static boolean unchecked(TableRow row) {
    return row.table().has(TableTrait.LINKS_UNCHECKED);
  }

  private static @Nullable Constraint constraintOf(Table table, String name) {
    return table.facts().keyChecks().named(name);
  }

  /** Whether a query finds just the rows that a constraint takes to have a key. */
  private static boolean comparable(KeySpace space) {
    return !space.filtered()
        && space.columns().stream().noneMatch(column -> column.type() == Column.Type.OTHER);
  }

  /** Whether Winnow has each value that the row holds there, NULL included. */
  private static boolean known(TableRow row, KeySpace space) {
    for (Column column : space.columns()) {
      Object value = row.value(column);
      if (!TableRow.known(value)
          && !(value instanceof Row.Keyword && column.filling() == Column.Filling.NONE)) {
        return false;
      }
    }
    return true;
  }

  private static Set<Constraint> only(Set<Constraint> constraints, Predicate<Constraint> wanted) {
    return constraints.stream().filter(wanted).collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
