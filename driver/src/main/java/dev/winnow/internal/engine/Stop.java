package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.HierarchyLabel;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.limit.Cut;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Carries out a stop: drops the cut and what follows it, and words the exception. */
public final class Stop {
  private final LoadContext context;
  private final Transaction transaction;
  private final HierarchyCompletion completion;
  private @Nullable Cut cut;
  private RollbackResult.@Nullable Loss loss;
  private long kept;
  private @Nullable String ofRun;

  public Stop(LoadContext context, Transaction transaction, HierarchyCompletion completion) {
    this.completion = completion;
    this.context = context;
    this.transaction = transaction;
  }

  /**
   * Leaves only whole hierarchies in the transaction, and none of them open.
   *
   * @param rollsBackAll whether the whole transaction goes next, so that no row need be written
   *     again
   */
  public void drop(StopDue due, boolean rollsBackAll) throws DatabaseError {
    RollbackResult result = due.overreach();
    if (result == null) {
      DropPlan plan = completion.finalPlan();
      cut = Objects.requireNonNull(context.limits().cut());
      plan.cutAt(cut.number());
      transaction.hierarchies().groups().forEach(group -> plan.skip(group.faulty()));
      PartialRollback partialRollback = new PartialRollback(context, transaction, plan);
      if (rollsBackAll) {
        partialRollback.recordOnly();
      } else {
        result = partialRollback.run();
      }
      HierarchyLabel moved = plan.movedCut();
      cut = moved == null ? cut : cut.movedUp(plan.cut(), moved);
    }
    loss = result == null ? null : result.loss();
    JournalEntry first = result == null ? null : result.first();
    if (cut == null && first != null) {
      cut =
          new Cut(
              first.hierarchy(),
              first.label(),
              "bad rows could not be taken out on their own",
              null);
    }
    Cut at = Objects.requireNonNull(cut);
    context
        .outcomes()
        .recordCut(
            loss == null || first == null ? at.number() : Math.min(at.number(), first.hierarchy()));
    transaction.heldRows().journal().close();
    completion.forgetAll();
    context.limits().forgetHierarchies();
    kept = context.outcomes().progress().written();
    ofRun = context.sharedLimit().stop(at.reason());
  }

  /**
   * Makes the first hierarchy that is not settled the cut, for a reason that holds no row value.
   */
  public static StopDue now(
      LoadContext context, Transaction transaction, String reason, @Nullable DatabaseError cause) {
    Hierarchies hierarchies = transaction.hierarchies();
    context
        .limits()
        .cutAt(new Cut(hierarchies.firstUnsettled(), hierarchies.firstOpenLabel(), reason, cause));
    return new StopDue();
  }

  /** Why {@code onStop=commit} must not commit; null if it may. */
  public @Nullable String commitObstacle() throws DatabaseError {
    if (transaction.otherWork().anyWrites()
        || transaction.otherWork().userFunction(context.probes()) != null) {
      return "the transaction holds other writes, which are the application's to commit";
    }
    return transaction.savepoints().applicationHoldsAny()
        ? "the application holds a savepoint"
        : null;
  }

  public DatabaseError committed() {
    return exception(kept + " rows of earlier hierarchies were committed.", true);
  }

  /** The reason goes on from "as". */
  public DatabaseError rolledBack(String reason) {
    return exception("The whole transaction was rolled back, as " + reason + ".", false);
  }

  public DatabaseError left(@Nullable String obstacle) {
    return exception(
        "Nothing was committed%s. The transaction holds %s rows of earlier hierarchies: commit() stores them, rollback() drops them."
            .formatted(obstacle == null ? "" : " despite onStop=commit, because " + obstacle, kept),
        true);
  }

  private DatabaseError exception(String outcome, boolean keepsEarlier) {
    Cut at = Objects.requireNonNull(cut);
    StringJoiner kinds = new StringJoiner(", ", " (", ")").setEmptyValue("");
    context.limits().byKind().forEach((kind, count) -> kinds.add(count + " " + kind));
    StringJoiner message = new StringJoiner(" ");
    String event = at.label().text() + ": " + at.reason() + kinds;
    message.add("Winnow stopped the load at " + event + ".");
    message.add(
        loss == null ? "That hierarchy and all later ones were rolled back." : loss.explanation());
    message.add(outcome);
    if (transaction.hierarchies().detachedFrom(keepsEarlier ? at.number() : 1)) {
      message.add(
          "Dropped rows may have a parent that stays, "
              + (keepsEarlier
                  ? "as it was stored or complete before they came."
                  : "as it was stored before.")
              + " To keep hierarchies whole, turn auto-commit off, commit only between hierarchies, and set hierarchyEnd=commit if children come late.");
    }
    if (ofRun != null) {
      message.add(ofRun);
    }
    message.add("Rejects are in " + context.outcomes().rejects().place() + ".");
    return DatabaseError.of(SqlStates.STOPPED, 0, message.toString(), at.cause())
        .withParts(event, "");
  }
}
