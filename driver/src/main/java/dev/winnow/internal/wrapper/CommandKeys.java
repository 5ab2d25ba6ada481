package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.skipped.ProcessKeys;
import dev.winnow.internal.skipped.SkippedKeys;

/**
 * The skipped keys of one command that loads through several connections, and is yet one borrowing.
 * Each {@link LoadConnection} starts with what the finished ones have left. Any thread may use it.
 */
public final class CommandKeys implements AutoCloseable {
  private final SkippedKeys keys = new SkippedKeys(ProcessKeys.OF_THIS_PROCESS);

  synchronized void giveTo(LoadSession session) throws DatabaseError {
    session.skippedKeys().copyFrom(keys);
  }

  synchronized void takeFrom(LoadSession session) throws DatabaseError {
    keys.copyFrom(session.skippedKeys());
  }

  @Override
  public synchronized void close() {
    keys.borrowingEnded(null);
  }
}
