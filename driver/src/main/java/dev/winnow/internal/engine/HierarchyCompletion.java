package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Table;
import java.util.List;

/** Ends hierarchies: keeps them, skips them, or finds that the stop is due. */
final class HierarchyCompletion {
  // The journal numbers its rows with an int.
  private static final long MAX_JOURNAL_ROWS = 2_000_000_000L;

  private final Session session;
  private final Transaction transaction;
  private final Hierarchies hierarchies;

  HierarchyCompletion(Session session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
    this.hierarchies = transaction.hierarchies;
  }

  /** Notes that roots of this table arrive, which after a child completes the open ones. */
  void beforeRoots(Table table) throws DatabaseError, StopDue {
    HierarchyGroup group = hierarchies.group(table.id());
    boolean atNextRoot =
        session.options.hierarchyEnd() == Options.HierarchyEnd.NEXT_ROOT
            && session.options.orphans() != Options.Orphans.HOLD
            && !transaction.deferred();
    if (group != null && group.sawChild() && atNextRoot) {
      complete(List.of(group));
    }
    if (hierarchies.group(table.id()) == null) {
      session.rejectedParents.groupBegins(table.id());
    }
  }

  void complete(List<HierarchyGroup> groups) throws DatabaseError, StopDue {
    groups.forEach(hierarchies::complete);
    stopIfDue();
    if (session.skipsHierarchies()) {
      skipFaulty(groups, new DropPlan(hierarchies, groups.get(0).journalStart(), false));
    }
    groups.forEach(hierarchies::forget);
    transaction.savepoints.releaseUnneeded();
    settleTrail();
  }

  /** Completes all hierarchies, for a commit. Their savepoints end with the transaction. */
  void completeAll() throws DatabaseError, StopDue {
    List<HierarchyGroup> groups = List.copyOf(hierarchies.groups());
    DropPlan plan = transaction.plan(session);
    groups.forEach(hierarchies::complete);
    session.limits.completeBefore(Long.MAX_VALUE);
    if (session.limits.cut() != null) {
      throw new StopDue();
    }
    skipFaulty(groups, plan);
    groups.forEach(hierarchies::forget);
    transaction.settled();
  }

  /** Comes after each step of rows, when everything that was written has been accounted for. */
  void afterRows() throws DatabaseError, StopDue {
    stopIfDue();
    if (session.limits.cut() != null && !transaction.cutLogged) {
      transaction.cutLogged = true;
      RejectRecorder.LOG.log(
          System.Logger.Level.WARNING,
          "The error limit is passed. Earlier hierarchies are still open, so the load stops when they are complete, at commit at the latest.");
    }
    long keys = hierarchies.keys() + session.rejectedParents.size();
    long mostKeys = session.heap.maxKeys(keys);
    if (keys > mostKeys) {
      throw tooLarge(
          mostKeys + " keys of open or rejected parents",
          "Send each parent's children before the next parent, commit more often, or raise -Xmx.");
    }
    if (Math.max(transaction.journal.size(), transaction.heldRows.size()) > MAX_JOURNAL_ROWS) {
      throw tooLarge(MAX_JOURNAL_ROWS + " rows in its journal", "Commit more often.");
    }
    settleTrail();
    transaction.journal.spillIfLarge();
    transaction.heldRows.spillIfLarge();
  }

  private void settleTrail() {
    if (!transaction.savepoints.journaling() && session.limits.cut() == null) {
      transaction.progress.settled();
    }
  }

  private void stopIfDue() throws StopDue {
    long firstUnsettled = transaction.firstUnsettled();
    session.limits.completeBefore(firstUnsettled);
    Cut cut = session.limits.cut();
    if (cut != null && firstUnsettled >= cut.number()) {
      throw new StopDue();
    }
  }

  private void skipFaulty(List<HierarchyGroup> groups, DropPlan plan)
      throws DatabaseError, StopDue {
    groups.forEach(group -> plan.skip(group.faulty()));
    if (!plan.isEmpty()) {
      PartialRollback.Result result = new PartialRollback(session, transaction, plan).run();
      if (result.loss() != null) {
        transaction.forcedStop = result;
        throw new StopDue();
      }
    }
  }

  private DatabaseError tooLarge(String what, String remedy) {
    session.rejectedParents.clear();
    return DatabaseError.own(
            SqlStates.TOO_LARGE,
            "This transaction has more than " + what + ", so Winnow rolled it back. " + remedy)
        .losingTransaction();
  }
}
