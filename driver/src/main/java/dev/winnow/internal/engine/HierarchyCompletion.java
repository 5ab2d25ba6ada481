package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Ends hierarchies: keeps them, skips them, or finds that the stop is due. */
public final class HierarchyCompletion {
  // The journal numbers its rows with an int.
  private static final long MAX_JOURNAL_ROWS = 2_000_000_000L;

  /** Work on the database. */
  public interface Step {
    void run() throws DatabaseError;
  }

  private final LoadContext context;
  private final Transaction transaction;
  private final Hierarchies hierarchies;
  private @Nullable DropPlan finalPlan;
  private boolean cutLogged;

  public HierarchyCompletion(LoadContext context, Transaction transaction) {
    this.context = context;
    this.transaction = transaction;
    this.hierarchies = transaction.hierarchies();
  }

  /** Notes that roots of this table arrive, which after a child completes the open ones. */
  void beforeRoots(Table table) throws DatabaseError, StopDue {
    HierarchyGroup group = hierarchies.group(table.id());
    boolean atNextRoot =
        context.options().hierarchyEnd() == Options.HierarchyEnd.NEXT_ROOT
            && context.options().orphans() != Options.Orphans.HOLD
            && !hierarchies.deferred();
    if (group != null && group.sawChild() && atNextRoot) {
      complete(List.of(group));
    }
  }

  public void complete(List<HierarchyGroup> groups) throws DatabaseError, StopDue {
    groups.forEach(HierarchyGroup::complete);
    stopIfDue();
    if (context.skipsHierarchies()) {
      skipFaulty(groups, new DropPlan(hierarchies, groups.get(0).journalStart(), false));
    }
    groups.forEach(hierarchies::forget);
    transaction.savepoints().releaseUnneeded();
    recordIfSettled();
  }

  /** Completes all hierarchies, for a commit. Their savepoints end with the transaction. */
  public void completeAll() throws DatabaseError, StopDue {
    transaction.savepoints().deleted().requireGone();
    List<HierarchyGroup> groups = List.copyOf(hierarchies.groups());
    DropPlan plan = finalPlan();
    groups.forEach(HierarchyGroup::complete);
    context.limits().completeBefore(Long.MAX_VALUE);
    if (context.limits().cut() != null) {
      throw new StopDue();
    }
    skipFaulty(groups, plan);
    forgetAll();
  }

  /**
   * Rejects the rows that break deferred constraints, and says whether {@link #completeAll} will
   * take any out.
   *
   * @param commits whether the commit comes next
   */
  public boolean judgeDeferred(boolean commits) throws DatabaseError {
    return !finalPlan(commits && context.limits().cut() == null).isEmpty();
  }

  /**
   * Takes out the rows that break the constraints with these names. All hierarchies stay open, as
   * the parents of other rows may still come.
   *
   * @param beforeDrop runs if any are found
   */
  public void judgeNamed(Set<String> constraints, Step beforeDrop) throws DatabaseError, StopDue {
    DropPlan plan = newPlan();
    try {
      new DeferredCheck(context, transaction, plan, each -> constraints.contains(each.name()))
          .meanwhile();
      if (!plan.isEmpty()) {
        beforeDrop.run();
      }
    } catch (DatabaseError failure) {
      throw failure.losingTransaction();
    }
    if (!plan.isEmpty() && context.skipsHierarchies()) {
      // A hierarchy can only be skipped once it is complete.
      judgeAll(plan, false);
      completeAll();
      return;
    }
    skipFaulty(List.of(), plan);
    if (context.limits().cut() != null) {
      completeAll();
    }
  }

  /** What must go when all hierarchies end: at first, the rows that break deferred constraints. */
  DropPlan finalPlan() throws DatabaseError {
    return finalPlan(false);
  }

  private DropPlan finalPlan(boolean commits) throws DatabaseError {
    return finalPlan == null ? judgeAll(newPlan(), commits) : finalPlan;
  }

  private DropPlan newPlan() {
    return new DropPlan(hierarchies, 0, transaction.otherWork().defersAll());
  }

  private DropPlan judgeAll(DropPlan plan, boolean commits) throws DatabaseError {
    finalPlan = plan;
    try {
      if (hierarchies.deferred()) {
        new DeferredCheck(context, transaction, plan, each -> true).atEnd(commits);
      }
    } catch (DatabaseError failure) {
      // Rows may be counted as rejected by now that are still in their tables.
      throw failure.losingTransaction();
    }
    return plan;
  }

  /** Notes that all hierarchies have ended, though the transaction may go on. */
  void forgetAll() {
    hierarchies.forgetAll();
    finalPlan = null;
  }

  /** Comes after each write of rows, when everything that was written has been accounted for. */
  void afterRows() throws DatabaseError, StopDue {
    stopIfDue();
    if (context.limits().cut() != null && !cutLogged) {
      cutLogged = true;
      System.getLogger("dev.winnow")
          .log(
              System.Logger.Level.WARNING,
              "The error limit is passed. Earlier hierarchies are still open, so the load stops when they are complete, at commit at the latest.");
    }
    if (Math.max(transaction.journal().size(), transaction.heldRows().journal().size())
        > MAX_JOURNAL_ROWS) {
      throw DatabaseError.tooLarge(
              "This transaction has more than "
                  + MAX_JOURNAL_ROWS
                  + " rows in its journal, so Winnow rolled it back. Commit more often.")
          .losingTransaction();
    }
    recordIfSettled();
    transaction.journal().spillIfLarge();
    transaction.heldRows().journal().spillIfLarge();
  }

  private void recordIfSettled() {
    if (context.limits().cut() == null) {
      hierarchies.forgetComplete();
    }
    if (!transaction.savepoints().journaling() && context.limits().cut() == null) {
      context.outcomes().recordSettled();
    }
  }

  private void stopIfDue() throws StopDue {
    long firstUnsettled = hierarchies.firstUnsettled();
    context.limits().completeBefore(firstUnsettled);
    Cut cut = context.limits().cut();
    if (cut != null && firstUnsettled >= cut.number()) {
      throw new StopDue();
    }
  }

  private void skipFaulty(List<HierarchyGroup> groups, DropPlan plan)
      throws DatabaseError, StopDue {
    groups.forEach(group -> plan.skip(group.faulty()));
    if (!plan.isEmpty()) {
      RollbackResult result = new PartialRollback(context, transaction, plan).run();
      if (result.loss() != null) {
        throw new StopDue(result);
      }
    }
  }
}
