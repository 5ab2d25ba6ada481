package dev.winnow.cli.plan;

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
record Ending(State state, long rows, long rejects, boolean byLimit, @Nullable String message) {
  static final Ending DONE = done(0, 0);
  static final Ending STOPPED = new Ending(State.STOPPED, 0, 0, false, null);

  static Ending done(long rows, long rejects) {
    return new Ending(State.DONE, rows, rejects, false, null);
  }

  static Ending failed(@Nullable String message) {
    return new Ending(State.FAILED, 0, 0, false, message);
  }

  Ending as(State newState, @Nullable String newMessage) {
    return new Ending(newState, rows, rejects, byLimit, newMessage);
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
