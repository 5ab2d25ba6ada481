package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Identifier;
import org.jspecify.annotations.Nullable;

/** The savepoints that the application sets, which Winnow must keep in step with its own. */
public final class ApplicationSavepoints {
  private final Session session;
  private final Transaction transaction;
  private final Savepoints savepoints;

  ApplicationSavepoints(Session session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
    this.savepoints = transaction.savepoints;
  }

  /** Sets one, with or without a name by which SQL text can mean it. */
  public SavepointMark set(@Nullable Identifier name) throws DatabaseError {
    SavepointMark mark = savepoints.setForApplication(name);
    if (session.checkpointProgress != null) {
      mark.place = session.checkpointProgress.place();
    }
    return mark;
  }

  /** The latest with this name; null if there is none. */
  public @Nullable SavepointMark named(Identifier name) {
    return savepoints.named(name);
  }

  public boolean any() {
    return savepoints.applicationHoldsAny();
  }

  /** Whether the savepoint is still set. */
  public boolean holds(SavepointMark mark) {
    return savepoints.heldByApplication(mark);
  }

  /** Releases one that is still set, and all the application's later ones. */
  public void release(SavepointMark mark) throws DatabaseError {
    savepoints.releaseForApplication(mark);
  }

  /** Rolls back to one that is still set. The errors since then stay counted and recorded. */
  public void rollBackTo(SavepointMark mark) throws DatabaseError {
    savepoints.rollBackTo(mark);
    transaction.progress.undoneFrom(mark.position);
    if (session.checkpointProgress != null) {
      session.checkpointProgress.backTo(mark);
    }
    session.counts().rolledBack(transaction.written - mark.written);
    transaction.written = mark.written;
    if (transaction.held > mark.held) {
      session.counts().unheld(transaction.held - mark.held);
      transaction.held = mark.held;
      transaction.heldRows.removeFrom(mark.heldEnd);
    }
    transaction.journal.removeFrom(mark.journalEnd);
    transaction.hierarchies.undo(mark.position, session.nextPosition);
    if (!savepoints.journaling()) {
      transaction.deferredFrom = 0;
    }
    savepoints.releaseUnneeded();
  }
}
