package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.HierarchyLabel;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.options.Options;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Carries out a stop: drops the cut and what follows it, and words the exception. */
final class Stop {
  private final Session session;
  private final Transaction transaction;
  private @Nullable Cut cut;
  private PartialRollback.@Nullable Loss loss;
  private long kept;
  private @Nullable String ofRun;

  Stop(Session session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
  }

  /** Leaves only whole hierarchies in the transaction, and none of them open. */
  void drop() throws DatabaseError {
    PartialRollback.Result result = transaction.forcedStop;
    if (result == null) {
      DropPlan plan = transaction.plan(session);
      cut = Objects.requireNonNull(session.limits.cut());
      plan.cutAt(cut.number());
      transaction.hierarchies.groups().forEach(group -> plan.skip(group.faulty()));
      PartialRollback partialRollback = new PartialRollback(session, transaction, plan);
      if (session.options.onStop() == Options.OnStop.ROLLBACK) {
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
    transaction.progress.cutAt(
        loss == null || first == null ? at.number() : Math.min(at.number(), first.hierarchy()));
    session.counts().unheld(transaction.held);
    transaction.held = 0;
    transaction.heldRows.close();
    List.copyOf(transaction.hierarchies.groups()).forEach(transaction.hierarchies::forget);
    transaction.settled();
    session.limits.transactionEnded();
    kept = transaction.written;
    transaction.stopped = true;
    ofRun = session.sharedLimit.stop(at.reason());
  }

  /** Why {@code onStop=commit} must not commit; null if it may. */
  @Nullable String commitObstacle() {
    if (transaction.otherWrites > 0) {
      return "the transaction holds other writes, which are the application's to commit";
    }
    return transaction.savepoints.applicationHoldsAny()
        ? "the application holds a savepoint"
        : null;
  }

  DatabaseError committed() {
    return exception(kept + " rows of earlier hierarchies were committed.", true);
  }

  DatabaseError rolledBack() {
    return exception("The whole transaction was rolled back, as onStop=rollback asks.", false);
  }

  DatabaseError inseparable() {
    return exception(
        "All was rolled back, as other writes were sent in the same implicit transaction.", false);
  }

  DatabaseError unconfirmed() {
    return exception(
        "The whole transaction was rolled back, as the checkpoint cannot tell that its rows are new.",
        false);
  }

  DatabaseError left(@Nullable String hindrance) {
    return exception(
        "Nothing was committed"
            + (hindrance == null ? "" : " despite onStop=commit, because " + hindrance)
            + ". The transaction holds "
            + kept
            + " rows of earlier hierarchies: commit() stores them, rollback() drops them.",
        true);
  }

  private DatabaseError exception(String outcome, boolean keepsEarlier) {
    Cut at = Objects.requireNonNull(cut);
    StringJoiner kinds = new StringJoiner(", ", " (", ")").setEmptyValue("");
    session.limits.byKind().forEach((kind, count) -> kinds.add(count + " " + kind));
    StringJoiner message = new StringJoiner(" ");
    message.add(
        "Winnow stopped the load at " + at.label().text() + ": " + at.reason() + kinds + ".");
    message.add(
        loss == null
            ? "That hierarchy and all later ones were rolled back."
            : loss == PartialRollback.Loss.OTHER_WRITE
                ? "Another statement of the application lay in the way, so everything since the savepoint was rolled back, that statement included. Send such statements before or after the load."
                : "A row that had been accepted was refused or given another key when written again, so everything since the savepoint was rolled back.");
    message.add(outcome);
    if (transaction.lastDetachedHierarchy >= at.number()) {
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
    message.add("Rejects are in " + session.recorder.place() + ".");
    return new DatabaseError(
        DatabaseError.Origin.EXECUTION,
        SqlStates.STOPPED,
        0,
        message.toString(),
        DatabaseError.Detail.NONE,
        at.cause());
  }
}
