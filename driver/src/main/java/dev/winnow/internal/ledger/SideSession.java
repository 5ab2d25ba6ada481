package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.SqlStates;
import org.jspecify.annotations.Nullable;

/** A second session, for what must outlive the load's transaction. It is opened when needed. */
public final class SideSession implements AutoCloseable {
  // An idle session may have been closed by the server, and two writers can deadlock.
  private static final int MAX_TRIES = 3;

  /** Work that can be repeated without harm, whatever came of an earlier try. */
  public interface Work<T> {
    T run(Backend session) throws DatabaseError;
  }

  private final SideSessions sessions;
  private SideSessions.@Nullable Lease lease;

  public SideSession(SideSessions sessions) {
    this.sessions = sessions;
  }

  /**
   * Does some work. Its failure is worded as Winnow's own, lest it pass for one of the load's.
   *
   * @param purpose what it does, to follow "cannot"
   */
  public <T> T run(String purpose, Work<T> work) throws DatabaseError {
    for (int tries = 1; ; tries++) {
      boolean opened = lease != null;
      try {
        lease = lease == null ? sessions.open() : lease;
        opened = true;
        return work.run(lease.backend());
      } catch (DatabaseError failure) {
        close();
        if (failure.state().startsWith("WN")) {
          throw failure;
        }
        if (!opened || tries == MAX_TRIES) {
          throw failure(purpose, failure);
        }
      } finally {
        if (sessions.pooled()) {
          close();
        }
      }
    }
  }

  static DatabaseError failure(String purpose, DatabaseError cause) {
    return DatabaseError.own(
        SqlStates.STORAGE,
        "Winnow cannot %s through a second connection (SQLState %s: %s). It will not commit rows without that."
            .formatted(purpose, cause.state(), cause.message().lines().findFirst().orElse("")));
  }

  @Override
  public void close() {
    if (lease != null) {
      lease.close();
      lease = null;
    }
  }
}
