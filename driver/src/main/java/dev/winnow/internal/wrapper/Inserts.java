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
  private final ConnectionContext context;
  private boolean mayBeEnlisted;
  // Under auto-commit a stop holds for the statements that were open when it came.
  private @Nullable DatabaseError stop;
  private final AtomicLong stops = new AtomicLong();

  Inserts(ConnectionContext context, boolean mayBeEnlisted) {
    this.context = context;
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
    if (context.vendor.isClosed()) {
      throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
    }
    if (mayBeEnlisted) {
      XaCheck.refuse(context.vendor, context.control);
      mayBeEnlisted = false;
    }
    context.backend.actFor(caller);
    try {
      if (context.control.inTransaction()) {
        context.load.insert(call);
        context.skippedEntities.note(call);
      } else if (stop != null && stopsAtCreation < stops()) {
        throw context.load.refuse(call, stop);
      } else {
        insertAndCommit(call);
      }
    } finally {
      context.backend.actFor(null);
    }
  }

  private void insertAndCommit(Call call) throws SQLException, DatabaseError {
    context.vendor.setAutoCommit(false);
    try {
      context.load.insertAndCommit(call);
    } catch (DatabaseError | RuntimeException | Error failure) {
      if (failure instanceof DatabaseError error && error.state().equals(SqlStates.STOPPED)) {
        stop = error;
        stops.incrementAndGet();
      }
      restoreAfter(failure);
      throw failure;
    }
    context.vendor.setAutoCommit(true);
  }

  /** Turning auto-commit on commits, so it follows only a rollback that worked. */
  private void restoreAfter(Throwable failure) {
    try {
      context.backend.rollBack();
      context.vendor.setAutoCommit(true);
    } catch (SQLException | DatabaseError lost) {
      failure.addSuppressed(lost);
    }
  }
}
