package dev.winnow.cli.plan;

import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.ledger.OwnTable;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a step or task ended.
 *
 * @param byLimit whether the error limit is what made it fail
 * @param message null if there is nothing to say
 */
record StepResult(
    StepState state, long rows, long rejects, boolean byLimit, @Nullable String message) {
  static final StepResult DONE = done(0, 0);
  static final StepResult STOPPED = new StepResult(StepState.STOPPED, 0, 0, false, null);

  static StepResult done(long rows, long rejects) {
    return new StepResult(StepState.DONE, rows, rejects, false, null);
  }

  static StepResult failed(boolean byLimit, @Nullable String message) {
    return new StepResult(StepState.FAILED, 0, 0, byLimit, message);
  }

  StepResult as(StepState newState, @Nullable String newMessage) {
    return new StepResult(newState, rows, rejects, byLimit, newMessage);
  }

  /** For the journal, of a step that began at this time. */
  JournalLine.Outcome since(Instant start) {
    return new JournalLine.Outcome(
        rows,
        rejects,
        OwnTable.time(start),
        Duration.between(start, Instant.now()).toMillis(),
        message);
  }
}
