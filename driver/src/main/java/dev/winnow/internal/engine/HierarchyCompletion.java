package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.schema.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Ends hierarchies: keeps them, skips them, or finds that the stop is due. */
public final class HierarchyCompletion {
  // The journal numbers its rows with an int.
  private static final long MAX_JOURNAL_ROWS = 2_000_000_000L;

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

  /** What must go when all hierarchies end: at first, the rows that break deferred constraints. */
  DropPlan finalPlan() throws DatabaseError {
    if (finalPlan == null) {
      finalPlan = new DropPlan(hierarchies, 0, transaction.otherWork().defersAll());
      try {
        if (hierarchies.deferred()) {
          new DeferredCheck(context, transaction, finalPlan).run();
        }
      } catch (DatabaseError failure) {
        // Rows may be counted as rejected by now that are still in their tables.
        throw failure.losingTransaction();
      }
    }
    return finalPlan;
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
    long keys = hierarchies.keys();
    long maxKeys = context.heap().maxKeys(keys);
    if (keys > maxKeys) {
      throw tooLarge(
          maxKeys + " keys of open parents",
          "Send each parent's children before the next parent, commit more often, or raise -Xmx.");
    }
    if (Math.max(transaction.journal().size(), transaction.heldRows().journal().size())
        > MAX_JOURNAL_ROWS) {
      throw tooLarge(MAX_JOURNAL_ROWS + " rows in its journal", "Commit more often.");
    }
    recordIfSettled();
    transaction.journal().spillIfLarge();
    transaction.heldRows().journal().spillIfLarge();
  }

  private void recordIfSettled() {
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

  private static DatabaseError tooLarge(String what, String remedy) {

    return DatabaseError.tooLarge(
            "This transaction has more than " + what + ", so Winnow rolled it back. " + remedy)
        .losingTransaction();
  }
}
