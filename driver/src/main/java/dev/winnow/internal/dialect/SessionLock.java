package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import java.util.UUID;

/** A lock on a checkpoint that the database lets go of when the holder's session ends. */
public interface SessionLock {
  /** Long enough for a server to notice that a killed client is gone. */
  int WAIT_SECONDS = 3;

  /** Whether it is held by an open transaction, and so needs a session of its own. */
  default boolean inTransaction() {
    return false;
  }

  /**
   * Takes the lock, waiting briefly.
   *
   * @param table the table that has a row with this id
   * @return false if another session holds it
   */
  boolean take(Backend session, String table, UUID id) throws DatabaseError;

  void release(Backend session, UUID id) throws DatabaseError;

  /** Removes what is left of a lock that will never be taken again. */
  default void forget(Backend session, UUID id) throws DatabaseError {}
}
