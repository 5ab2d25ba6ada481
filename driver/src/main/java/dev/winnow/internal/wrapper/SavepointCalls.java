package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/** JDBC's methods for savepoints. */
final class SavepointCalls {
  private record Handle(Savepoints.Mark mark, int id, @Nullable String name) implements Savepoint {
    @Override
    public int getSavepointId() throws SQLException {
      if (name != null) {
        throw new SQLException("A named savepoint has no id.", "3B000");
      }
      return id;
    }

    @Override
    public String getSavepointName() throws SQLException {
      if (name == null) {
        throw new SQLException("This savepoint has no name.", "3B000");
      }
      return name;
    }
  }

  private final ConnectionContext context;
  private final LoadSession session;
  private final Connection vendor;
  private int lastId;
  // On SQLite, the one that began the transaction. Releasing it commits.
  private @Nullable Handle outermost;

  SavepointCalls(ConnectionContext context, Connection vendor) {
    this.context = context;
    this.session = context.session();
    this.vendor = vendor;
  }

  Savepoint set(@Nullable String name, SqlWork<Savepoint> vendorsOwn)
      throws SQLException, DatabaseError {
    ClientHabits habits = context.habits();
    boolean autoCommit = vendor.getAutoCommit();
    if ((autoCommit && habits.refusesSavepointUnderAutoCommit())
        || habits.knowsAborted(vendor)
        || !context.beginForSavepoint(() -> vendor.setAutoCommit(false))) {
      return vendorsOwn.run();
    }
    Identifier quoted = name == null ? null : new Identifier(name, true);
    Handle handle = new Handle(session.setSavepoint(quoted), ++lastId, name);
    outermost = autoCommit && !vendor.getAutoCommit() ? handle : outermost;
    return handle;
  }

  void release(Savepoint savepoint) throws SQLException, DatabaseError {
    if (savepoint instanceof Handle handle) {
      Savepoints.Mark mark = held(handle);
      if (context.habits().knowsAborted(vendor)) {
        // A release may wait for the next statement, so this must fail in its place.
        vendor.setSavepoint();
      }
      if (handle.equals(outermost)) {
        context.execute(Recognised.Action.COMMIT, vendor::commit);
        context.execute(Recognised.Action.AUTO_COMMIT_ON, () -> vendor.setAutoCommit(true));
      } else {
        session.release(mark);
      }
    } else {
      vendorsOwn().releaseSavepoint(savepoint);
    }
  }

  void rollBackTo(Savepoint savepoint) throws SQLException, DatabaseError {
    if (savepoint instanceof Handle handle) {
      session.rollBackTo(held(handle));
    } else {
      vendorsOwn().rollback(savepoint);
    }
  }

  private Savepoints.Mark held(Handle handle) throws SQLException {
    if (!session.holds(handle.mark())) {
      throw new SQLException(
          "The savepoint has been released or rolled back, or its transaction has ended.", "3B001");
    }
    return handle.mark();
  }

  private Connection vendorsOwn() throws SQLException {
    if (session.active()) {
      throw new SQLException(
          "This savepoint was not set through Winnow in this transaction, so Winnow cannot tell which rows it covers. Set it on the Winnow connection.",
          SqlStates.REFUSED);
    }
    return vendor;
  }
}
