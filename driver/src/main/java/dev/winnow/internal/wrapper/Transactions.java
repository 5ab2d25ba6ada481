package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.jdbc.TransactionControl;
import java.sql.SQLException;

/** Keeps the engine in step with the ways in which the application ends a transaction. */
final class Transactions {
  private static final String SENTINEL = "winnow_before";
  // PostgreSQL's client refuses commit() under auto-commit with this state, and sends nothing.
  private static final String NO_TRANSACTION = "25P01";

  private final ConnectionContext context;
  private final Load load;
  private final TransactionControl control;

  Transactions(ConnectionContext context) {
    this.context = context;
    this.load = context.load;
    this.control = context.control;
  }

  /** Completes the hierarchies, then lets the vendor commit. */
  void commit(SqlWork.Step vendorCommit) throws SQLException, DatabaseError {
    boolean stores = load.beforeCommit();
    try {
      vendorCommit.run();
    } catch (SQLException failure) {
      commitFailed(JdbcErrors.of(failure, DatabaseError.Origin.EXECUTION));
      throw failure;
    } catch (DatabaseError failure) {
      commitFailed(failure);
      throw failure;
    }
    ended(stores);
  }

  void rollBack(SqlWork.Step vendorRollback) throws SQLException, DatabaseError {
    context.inserts.liftStop();
    try {
      vendorRollback.run();
    } catch (SQLException failure) {
      failed(failure);
      throw failure;
    }
    ended(false);
  }

  /**
   * Changes auto-commit. Frameworks turn it on to clean up after a failure, so that must not commit
   * what a stop has left.
   */
  void setAutoCommit(boolean on, SqlWork.Step vendorChange) throws SQLException, DatabaseError {
    if (!on || control.autoCommit()) {
      vendorChange.run();
      if (!on) {
        context.inserts.liftStop();
      }
      return;
    }
    if (load.stopped()) {
      rollBack(() -> control.end(false));
    }
    commit(vendorChange);
  }

  /** Runs a statement before which the database commits. */
  <T> T commitImplicitly(SqlWork<T> statement) throws SQLException, DatabaseError {
    boolean stores = load.completeHierarchies();
    // A statement that fails has committed or not, by how far it came. Only a savepoint tells.
    boolean watched = load.active();
    if (watched) {
      context.backend.savepoint(SENTINEL);
    }
    if (stores) {
      load.saveBeforeCommit();
    }
    T result;
    try {
      result = statement.run();
    } catch (SQLException failure) {
      if (context.dialect.endsTransaction(JdbcErrors.of(failure, DatabaseError.Origin.EXECUTION))) {
        ended(false);
      } else if (watched && !stillSet()) {
        ended(stores);
      } else {
        load.upkeep().commitMissed();
      }
      throw failure;
    }
    ended(stores);
    return result;
  }

  /** Notes a failure of something that passed through. */
  void failed(SQLException failure) {
    for (SQLException each = failure; each != null; each = each.getNextException()) {
      load.failed(JdbcErrors.of(each, DatabaseError.Origin.EXECUTION));
    }
  }

  /**
   * Drops what is uncommitted: some clients commit on closing, and would store half a hierarchy.
   */
  void beforeClose() {
    if (load.active()) {
      try {
        control.end(false);
      } catch (DatabaseError alreadyLost) {
        // The database rolls back when the session ends.
      }
      load.rolledBack();
    }
    letGo();
  }

  /** A pool keeps the session, and would keep its hold on the checkpoint with it. */
  private void letGo() {
    try {
      load.upkeep().close();
    } catch (DatabaseError abortedOrLost) {
      try {
        control.end(false);
        load.upkeep().close();
      } catch (DatabaseError lost) {
        // The database lets go when the session ends.
      }
    }
  }

  void ended(boolean committed) {
    if (committed) {
      load.committed();
    } else {
      load.rolledBack();
    }
    control.ended();
    context.skippedEntities.clear();
    context.backend.transactionEnded();
    context.changesMayBeUndone(true);
  }

  private void commitFailed(DatabaseError error) {
    if (context.dialect.endsTransaction(error)
        || (context.dialect.traits().has(DatabaseTraits.Trait.ERROR_ABORTS_TRANSACTION)
            && !error.state().equals(NO_TRANSACTION))) {
      ended(false);
    }
  }

  private boolean stillSet() {
    try {
      context.backend.rollBackTo(SENTINEL);
      context.backend.release(SENTINEL);
      return true;
    } catch (DatabaseError gone) {
      return false;
    }
  }
}
