package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.engine.SavepointMark;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.jspecify.annotations.Nullable;

/**
 * The application's savepoints, set through JDBC or by text. The database sees them under names of
 * Winnow's, which may have to set them again after a rollback of its own.
 */
final class SavepointCalls {
  private record Handle(SavepointMark mark, int id, @Nullable String name) implements Savepoint {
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
  private final Load load;
  private int lastId;
  // On SQLite, a savepoint outside a transaction begins one, and releasing it commits.
  private @Nullable SavepointMark outermost;

  SavepointCalls(ConnectionContext context) {
    this.context = context;
    this.load = context.load;
  }

  Savepoint set(@Nullable String name, SqlWork<Savepoint> vendorsOwn)
      throws SQLException, DatabaseError {
    if (!context.control.inTransaction()) {
      if (!beginsTransaction()) {
        return vendorsOwn.run();
      }
      context.vendor.setAutoCommit(false);
    }
    Identifier quoted = name == null ? null : new Identifier(name, true);
    return new Handle(load.savepoints().set(quoted), ++lastId, name);
  }

  void release(Savepoint savepoint) throws SQLException, DatabaseError {
    if (savepoint instanceof Handle handle) {
      load.savepoints().release(held(handle));
    } else {
      vendorsOwn().releaseSavepoint(savepoint);
    }
  }

  void rollBackTo(Savepoint savepoint) throws SQLException, DatabaseError {
    if (savepoint instanceof Handle handle) {
      rollBackTo(held(handle));
    } else {
      vendorsOwn().rollback(savepoint);
    }
  }

  /**
   * Carries out SAVEPOINT, RELEASE or ROLLBACK TO.
   *
   * @return false if the text means no savepoint that can be, so that the database should refuse it
   */
  boolean byText(Recognised.Action action, Identifier name) throws SQLException, DatabaseError {
    if (action == Recognised.Action.SAVEPOINT) {
      return setByText(name);
    }
    SavepointMark mark = load.savepoints().named(name);
    if (mark == null) {
      return false;
    }
    if (action == Recognised.Action.ROLLBACK_TO_SAVEPOINT) {
      rollBackTo(mark);
    } else if (mark.equals(outermost)) {
      context.transactions.commit(() -> context.control.end(true));
    } else {
      load.savepoints().release(mark);
    }
    return true;
  }

  private boolean setByText(Identifier name) throws SQLException, DatabaseError {
    if (context.control.inTransaction()) {
      load.savepoints().set(name);
    } else if (beginsTransaction()) {
      context.control.begin();
      outermost = load.savepoints().set(name);
    } else {
      return false;
    }
    return true;
  }

  private void rollBackTo(SavepointMark mark) throws DatabaseError {
    load.savepoints().rollBackTo(mark);
    context.changesMayBeUndone(false);
  }

  private boolean beginsTransaction() {
    return context.dialect.traits().has(DatabaseTraits.Trait.SAVEPOINT_BEGINS_TRANSACTION);
  }

  private SavepointMark held(Handle handle) throws SQLException {
    if (!load.savepoints().holds(handle.mark())) {
      throw new SQLException(
          "The savepoint has been released or rolled back, or its transaction has ended.", "3B001");
    }
    return handle.mark();
  }

  private Connection vendorsOwn() throws SQLException {
    if (load.active()) {
      throw new SQLException(
          "This savepoint was not set through Winnow in this transaction, so Winnow cannot tell which rows it covers. Set it on the Winnow connection.",
          SqlStates.REFUSED);
    }
    return context.vendor;
  }
}
