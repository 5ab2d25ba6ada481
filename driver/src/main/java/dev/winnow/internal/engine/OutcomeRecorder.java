package dev.winnow.internal.engine;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.Hierarchy;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.hierarchy.KeyHolder;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Enters the fate of each row of one run in the hierarchies, the journal, the counts and the call.
 */
final class OutcomeRecorder {
  private final Session session;
  private final Transaction transaction;
  private final Hierarchies hierarchies;
  private final Table table;
  private final LastKeys lastKeys;
  private final boolean mayHold;
  private final boolean detachedRoots;

  OutcomeRecorder(Session session, Transaction transaction, List<TableRow> run, boolean mayHold) {
    this.session = session;
    this.transaction = transaction;
    this.hierarchies = transaction.hierarchies;
    this.lastKeys = new LastKeys(session, run.get(run.size() - 1));
    this.table = run.get(0).table();
    this.mayHold = mayHold;
    this.detachedRoots =
        table.leaf()
            || table.links().stream()
                .anyMatch(
                    link -> !link.self() && session.tablesEverSent.contains(link.parent().table()));
  }

  /** Notes that the rows settled next were written apart from those before. */
  void nextWrite() {
    lastKeys.nextWrite();
  }

  /**
   * Settles one row.
   *
   * @param outcome null if the row was not tried, for the cut
   * @param group the group that the row opens a hierarchy in, if it is a root
   */
  void settle(Router.RoutedRow routedRow, @Nullable Outcome outcome, @Nullable HierarchyGroup group)
      throws DatabaseError {
    if (outcome != null && routedRow.placement().stray()) {
      UnknownKeys.check(session, hierarchies, routedRow.row(), outcome instanceof Outcome.Accepted);
    }
    if (outcome instanceof Outcome.Accepted accepted) {
      accept(routedRow, accepted.written(), group);
    } else if (outcome instanceof Outcome.Refused refused) {
      refuse(routedRow, Verdict.of(session, routedRow.row(), refused, mayHold), group);
    } else {
      Hierarchy hierarchy = leaveOut(routedRow, group, KeyHolder.State.UNWRITTEN);
      Cut cut = session.limits.cut();
      if (cut != null && routedRow.pointsPastCut()) {
        session.limits.cutAt(cut.movedUp(hierarchy.number(), hierarchy));
      }
    }
  }

  private void accept(
      Router.RoutedRow routedRow, WriteResult written, @Nullable HierarchyGroup group)
      throws DatabaseError {
    TableRow row = routedRow.row();
    Hierarchy hierarchy = admit(routedRow, group);
    enter(routedRow, hierarchy, null);
    transaction.countWritten(row, 1);
    transaction.progress.written(row.position());
    transaction.call.written(row, written);
    session.counts().written();
    if (routedRow.placement().stray()) {
      detached(hierarchy);
    }
    lastKeys.accepted(row, written);
  }

  private void refuse(Router.RoutedRow routedRow, Verdict verdict, @Nullable HierarchyGroup group)
      throws DatabaseError {
    TableRow row = routedRow.row();
    if (verdict.handling() == Verdict.Handling.HOLD) {
      transaction.heldRows.append(new JournalEntry(row, 0, () -> "", false, null));
      transaction.held++;
      transaction.call.hold(row);
      session.counts().held();
      if (routedRow.placement().hierarchy() != null) {
        hierarchies.heldFrom(routedRow.placement().hierarchy());
      }
      lastKeys.skipped(row);
      return;
    }
    boolean counted = verdict.handling() == Verdict.Handling.COUNT;
    if (counted) {
      session.sharedLimit.beforeError();
    }
    Hierarchy hierarchy;
    if (verdict.handling() == Verdict.Handling.MERGE) {
      hierarchy = admit(routedRow, group);
      merge(routedRow, hierarchy, verdict.replaced());
      transaction.progress.leftOut(row.position(), hierarchy.number(), Entry.Fate.MERGED);
    } else {
      hierarchy = leaveOut(routedRow, group, KeyHolder.State.REJECTED);
    }
    session.record(transaction, row, verdict.kind(), counted, hierarchy, verdict.why());
    if (counted) {
      session.limits.charge(hierarchy.number(), hierarchy, verdict.kind(), verdict.why());
      if (session.skipsHierarchies()
          && !routedRow.placement().stray()
          && hierarchy.group().open()) {
        hierarchy.group().faulty().add(hierarchy.number());
      }
    }
  }

  private Hierarchy admit(Router.RoutedRow routedRow, @Nullable HierarchyGroup group) {
    session.limits.admitted();
    Hierarchy hierarchy = routedRow.placement().hierarchy();
    if (hierarchy != null) {
      hierarchies.join(routedRow.row(), hierarchy, routedRow.placement().stray());
      return hierarchy;
    }
    hierarchy = hierarchies.open(routedRow.row(), Objects.requireNonNull(group));
    session.limits.opened(hierarchy);
    if (detachedRoots) {
      detached(hierarchy);
    }
    return hierarchy;
  }

  /** Lets children find a row that is in its table, and keeps it for a replay. */
  private void enter(Router.RoutedRow routedRow, Hierarchy hierarchy, @Nullable KeySpace replaced) {
    TableRow row = routedRow.row();
    boolean stray = routedRow.placement().stray();
    for (KeySpace space : table.linkedKeys()) {
      Object key = row.key(space);
      if (key != null) {
        hierarchies.index(
            space, key, new KeyHolder(hierarchy, row.position(), KeyHolder.State.ACCEPTED, stray));
        session.rejectedParents.remove(space, key);
      } else if (UnknownKeys.hides(row, space)) {
        hierarchy.group().hides(space);
      }
    }
    if (transaction.savepoints.journaling()) {
      transaction.journal.append(
          new JournalEntry(row, hierarchy.number(), hierarchy, stray, replaced));
    }
  }

  /**
   * Lets the children of a repeat find the survivor: its hierarchy if that is open, else this one.
   */
  private void merge(Router.RoutedRow routedRow, Hierarchy hierarchy, @Nullable KeySpace replaced)
      throws DatabaseError {
    TableRow row = routedRow.row();
    boolean stray = routedRow.placement().stray();
    if (replaced != null && transaction.savepoints.journaling()) {
      transaction.journal.append(
          new JournalEntry(row, hierarchy.number(), hierarchy, stray, replaced));
    }
    for (KeySpace space : table.linkedKeys()) {
      Object sent = row.key(space);
      if (sent != null) {
        Object key = new KeySpellings(session, hierarchies).stored(row, space, sent);
        hierarchies.index(
            space, key, new KeyHolder(hierarchy, row.position(), KeyHolder.State.MERGED, stray));
        session.rejectedParents.remove(space, key);
      }
    }
    lastKeys.skipped(row);
    session.generatedKeys.assignPlaceholders(row);
  }

  /** Makes every key by which children could name the row lead to its absence. */
  private Hierarchy leaveOut(
      Router.RoutedRow routedRow, @Nullable HierarchyGroup group, KeyHolder.State state)
      throws DatabaseError {
    TableRow row = routedRow.row();
    List<Column> generated = session.generatedKeys.of(row);
    Map<Column, Object> reported = lastKeys.skipped(row);
    row.reportedAs(reported);
    session.generatedKeys.assignPlaceholders(row);
    Hierarchy hierarchy = admit(routedRow, group);
    KeyHolder holder =
        new KeyHolder(hierarchy, row.position(), state, routedRow.placement().stray());
    boolean rejected = state == KeyHolder.State.REJECTED;
    List<AbsentKey> keys = AbsentKey.of(session, transaction, row, generated, reported, rejected);
    boolean behindOpenRow = !keys.isEmpty();
    for (AbsentKey absent : keys) {
      behindOpenRow &= !hierarchies.index(absent.space(), absent.key(), holder);
      absent.remember(session, hierarchies.ownership().root(table.id()), rejected);
    }
    if (rejected) {
      transaction.progress.leftOut(
          row.position(),
          hierarchy.number(),
          behindOpenRow ? Entry.Fate.REJECTED_BEHIND_OPEN_ROW : Entry.Fate.REJECTED);
    }
    if (state == KeyHolder.State.UNWRITTEN && holder.stray()) {
      detached(hierarchy);
    }
    return hierarchy;
  }

  private void detached(Hierarchy hierarchy) {
    transaction.lastDetachedHierarchy =
        Math.max(transaction.lastDetachedHierarchy, hierarchy.number());
  }
}
