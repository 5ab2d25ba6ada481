package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.jdbc.TransactionControl;
import dev.winnow.internal.session.SessionControl;
import java.sql.Connection;
import java.sql.SQLException;

/** The application's transaction on a vendor's connection, as its load session sees it. */
final class JdbcControl implements SessionControl {
  private final Connection vendor;
  private final JdbcBackend backend;
  private final TransactionControl control;
  private final Runnable onTransactionEnd;
  private final Runnable onInvalidation;

  JdbcControl(
      Connection vendor, JdbcBackend backend, Runnable onTransactionEnd, Runnable onInvalidation) {
    this.vendor = vendor;
    this.backend = backend;
    this.control = backend.control();
    this.onTransactionEnd = onTransactionEnd;
    this.onInvalidation = onInvalidation;
  }

  @Override
  public Status status() {
    return Status.UNKNOWN;
  }

  @Override
  public boolean inTransaction() throws DatabaseError {
    return ask(control::inTransaction);
  }

  @Override
  public boolean autoCommit() throws DatabaseError {
    return ask(control::autoCommit);
  }

  @Override
  public void beginOwn() throws DatabaseError {
    setAutoCommit(false);
  }

  /** Turning auto-commit on commits, so after a failure it follows only a rollback that worked. */
  @Override
  public void endOwn(boolean failed) throws DatabaseError {
    if (failed) {
      backend.rollBack();
    }
    setAutoCommit(true);
  }

  @Override
  public void rollBackForClient() throws DatabaseError {
    control.end(false);
  }

  @Override
  public void transactionEnded() {
    control.ended();
    backend.transactionEnded();
    onTransactionEnd.run();
  }

  @Override
  public void invalidateCaches() {
    backend.sessionChanged();
    onInvalidation.run();
  }

  private void setAutoCommit(boolean on) throws DatabaseError {
    ask(SqlWork.of(() -> vendor.setAutoCommit(on)));
  }

  private static boolean ask(SqlWork<Boolean> question) throws DatabaseError {
    try {
      return question.run();
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure, DatabaseError.Origin.EXECUTION);
    }
  }
}
