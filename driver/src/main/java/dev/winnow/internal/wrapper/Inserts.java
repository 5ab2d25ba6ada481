package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.engine.Call;
import dev.winnow.internal.jdbc.CallingStatement;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Hands intercepted rows to the engine. Under auto-commit, each call is a transaction. */
final class Inserts {
  private final Conversation conversation;
  private boolean mayBeEnlisted;
  // Under auto-commit a stop holds for the statements that were open when it came.
  private @Nullable DatabaseError stop;
  private final AtomicLong stops = new AtomicLong();

  Inserts(Conversation conversation, boolean mayBeEnlisted) {
    this.conversation = conversation;
    this.mayBeEnlisted = mayBeEnlisted;
  }

  /** How many stops there have been under auto-commit. A statement notes this when it is made. */
  long stops() {
    return stops.get();
  }

  void liftStop() {
    stop = null;
  }

  void insert(Call call, CallingStatement caller, long stopsAtCreation)
      throws SQLException, DatabaseError {
    if (conversation.vendor.isClosed()) {
      throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
    }
    if (mayBeEnlisted) {
      XaCheck.refuse(conversation.vendor, conversation.control);
      mayBeEnlisted = false;
    }
    conversation.backend.actFor(caller);
    try {
      if (conversation.control.inTransaction()) {
        conversation.load.insert(call);
        conversation.skippedEntities.note(call);
      } else if (stop != null && stopsAtCreation < stops()) {
        throw conversation.load.refuse(call, stop);
      } else {
        insertAndCommit(call);
      }
    } finally {
      conversation.backend.actFor(null);
    }
  }

  private void insertAndCommit(Call call) throws SQLException, DatabaseError {
    conversation.vendor.setAutoCommit(false);
    try {
      conversation.load.insertAndCommit(call);
    } catch (DatabaseError | RuntimeException | Error failure) {
      if (failure instanceof DatabaseError error && error.state().equals(SqlStates.STOPPED)) {
        stop = error;
        stops.incrementAndGet();
      }
      restoreAfter(failure);
      throw failure;
    }
    conversation.vendor.setAutoCommit(true);
  }

  /** Turning auto-commit on commits, so it follows only a rollback that worked. */
  private void restoreAfter(Throwable failure) {
    try {
      conversation.backend.rollBack();
      conversation.vendor.setAutoCommit(true);
    } catch (SQLException | DatabaseError lost) {
      failure.addSuppressed(lost);
    }
  }
}
