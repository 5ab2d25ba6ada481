package dev.winnow.proxy.server;

import dev.winnow.internal.backend.DatabaseError;

/** What one client holds of the memory that all clients' statements share. */
public interface MemoryShare {
  /**
   * Takes more, waiting a bounded time for other clients to give some back.
   *
   * @throws DatabaseError WN006 if it cannot be had
   */
  void reserve(long bytes) throws DatabaseError;

  /** Gives back all that is held. */
  void releaseAll();
}
