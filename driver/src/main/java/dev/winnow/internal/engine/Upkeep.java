package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.SideSession;
import java.util.Set;

/** What a front end asks of a load's checkpoint and second session, apart from its rows. */
public final class Upkeep {
  private final Session session;

  Upkeep(Session session) {
    this.session = session;
  }

  /**
   * Gets Winnow's own tables ready. It comes once, before all else.
   *
   * @param idle whether each statement commits, so that no transaction is open
   * @param finished shared by all borrowers, for the checkpoints on which one has ended well
   */
  public void setUp(boolean idle, Set<String> finished) throws DatabaseError {
    session.stores.setUp(idle ? session.backend : null);
    Checkpoint checkpoint = session.stores.checkpoint;
    session.checkpointProgress =
        checkpoint == null ? null : new CheckpointProgress(session, checkpoint, finished);
  }

  /** Fails if this statement, which passes through, would remove rows of the checkpoint. */
  public void checkRemoval(String sql) throws DatabaseError {
    if (session.checkpointProgress != null) {
      session.checkpointProgress.checkRemoval(sql);
    }
  }

  /** The front end has rolled back what {@link Load#saveBeforeCommit} wrote, as no commit came. */
  public void commitMissed() {
    if (session.checkpointProgress != null) {
      session.checkpointProgress.unsaved();
    }
  }

  /** Whether all rows that the checkpoint has committed have come again; true without one. */
  public boolean caughtUp() throws DatabaseError {
    return session.checkpointProgress == null || session.checkpointProgress.caughtUp();
  }

  /** Lets go of the checkpoint and the second session, as the connection is about to close. */
  public void close() throws DatabaseError {
    try (SideSession side = session.stores.side) {
      if (session.checkpointProgress != null) {
        session.checkpointProgress.end();
      }
    }
  }

  /** The same, without a word to the load's session, which is gone. */
  public void closeAfterLoss() throws DatabaseError {
    if (session.checkpointProgress != null) {
      session.checkpointProgress.checkpoint().sessionLost();
    }
    close();
  }
}
