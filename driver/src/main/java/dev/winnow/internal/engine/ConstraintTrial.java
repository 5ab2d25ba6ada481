package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.KeyChecks.Constraint;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.ParentsFirst;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.OrphanRemoval;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.SoughtKey;
import dev.winnow.internal.write.TrialWrites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Has the database tell which rows break deferred constraints, where no query can. The rows are
 * taken out, and written again while the constraints are checked at once. Afterwards the tables are
 * as before.
 *
 * @param constraints all foreign keys, or all of the other kinds
 */
record ConstraintTrial(LoadContext context, Transaction transaction, Set<Constraint> constraints) {
  private static final String SAVEPOINT = "winnow_trial";

  /**
   * Takes out only these rows, by a DELETE, so that the application's later work does not matter.
   *
   * @return the refusals by the rows' positions; null if it cannot be done
   */
  @Nullable Map<Long, Refusal> ofRows(List<SoughtKey> rows) throws DatabaseError {
    Map<Long, Refusal> refusals = null;
    context.backend().savepoint(SAVEPOINT);
    TrialWrites writes =
        new OrphanRemoval(context.probes(), context.keys()).removeForTrial(rows)
            ? TrialWrites.under(constraints, context.probes())
            : null;
    if (writes != null) {
      for (SoughtKey row : rows) {
        writes.add(row.row());
      }
      refusals = refusals(writes);
    }
    context.backend().rollBackTo(SAVEPOINT);
    context.backend().release(SAVEPOINT);
    return refusals;
  }

  /** The same by a rollback, for all rows from an ordinal on that the plan has not rejected. */
  @Nullable Map<Long, Refusal> ofJournal(long from, DropPlan plan) throws DatabaseError {
    Savepoints.Mark mark = transaction.savepoints().latest(each -> each.journalEnd() <= from);
    if (transaction.savepoints().obstructed(mark)) {
      return null;
    }
    PartialRollback rollback =
        new PartialRollback(
            context, transaction, new DropPlan(transaction.hierarchies(), 0, false));
    rollback.rollBackTo(mark);
    Map<Long, Refusal> refusals = null;
    TrialWrites writes = TrialWrites.under(constraints, context.probes());
    if (writes != null) {
      transaction
          .journal()
          .scan(
              mark.journalEnd(),
              (ordinal, entry) -> {
                if (entry.replaces() == null && !plan.rejects(entry)) {
                  writes.add(entry.row());
                }
              });
      refusals = refusals(writes);
    }
    RollbackResult.Loss loss = rollback.replay(mark);
    if (loss != null) {
      throw DatabaseError.refused(
          "Winnow could not take out the rows that break %s, and rolled back the whole transaction. %s"
              .formatted(constraints.iterator().next().name(), loss.explanation()));
    }
    return refusals;
  }

  private Map<Long, Refusal> refusals(TrialWrites writes) throws DatabaseError {
    Map<TableRow, Refusal> refused = writes.takeRefused();
    // A child may have come before its parent.
    for (int before = Integer.MAX_VALUE; refused.size() < before; ) {
      before = refused.size();
      List<TableRow> orphans = new ArrayList<>(refused.keySet());
      orphans.removeIf(row -> !lacksParent(refused.get(row)));
      for (TableRow row : ParentsFirst.of(orphans).rows()) {
        refused.remove(row);
        writes.add(row);
      }
      refused.putAll(writes.takeRefused());
    }
    Set<List<Object>> refusedKeys = new HashSet<>();
    refused.keySet().forEach(row -> refusedKeys.addAll(LateRejects.referencedKeys(row)));
    Map<Long, Refusal> refusals = new HashMap<>();
    refused.forEach(
        (row, why) -> {
          if (blames(row, why, refusedKeys)) {
            refusals.put(row.position(), why);
          }
        });
    return refusals;
  }

  /** Rows that point to each other are all refused here, and none of them is to blame. */
  private boolean blames(TableRow row, Refusal why, Set<List<Object>> refusedKeys) {
    Fault fault = why.faults().get(0);
    if (!constraints.iterator().next().foreign()) {
      // A partition has its own name for the constraint.
      return why.has(ErrorCode.DUPLICATE_KEY) || why.has(ErrorCode.EXCLUSION_VIOLATED);
    }
    Link link = row.table().link(fault.constraint());
    Object key = link == null ? null : row.parentKey(link);
    boolean parentSent =
        link != null
            && key != null
            && (transaction.hierarchies().find(link.parent(), key) != null
                || refusedKeys.contains(List.of(link.parent(), key)));
    return !parentSent
        && constraints.contains(row.table().facts().keyChecks().named(fault.constraint()));
  }

  private static boolean lacksParent(@Nullable Refusal why) {
    return why != null && why.has(ErrorCode.MISSING_PARENT);
  }
}
