package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.session.SessionControl;
import dev.winnow.internal.sql.Recognised;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows whether a transaction is open, however the application began it, and ends it in kind. */
public final class TransactionControl implements SessionControl {
  private final Connection connection;
  private final OwnStatements statements;
  private final Dialect dialect;
  // Not every client notices transaction control that is sent as text.
  private @Nullable Boolean autoCommitByText;
  private @Nullable String beginText;
  private boolean untraced;
  // Known for one transaction, since a walk of the stack costs as much as an insert.
  private @Nullable Boolean inMigration;
  private Runnable onEnd = () -> {};
  private Runnable onInvalidation = () -> {};

  TransactionControl(Connection connection, OwnStatements statements, Dialect dialect) {
    this.dialect = dialect;
    this.connection = connection;
    this.statements = statements;
  }

  /** Names what else ends with the application's transaction, and what else knows its schema. */
  public void observe(Runnable transactionEnd, Runnable invalidation) {
    onEnd = transactionEnd;
    onInvalidation = invalidation;
  }

  @Override
  public Status status() {
    return Status.UNKNOWN;
  }

  @Override
  public boolean inTransaction() throws DatabaseError {
    if (untraced) {
      boolean open = askDatabase();
      beginText = open && clientAutoCommit() ? "BEGIN" : null;
      autoCommitByText = open ? null : Boolean.TRUE;
    }
    return beginText != null || !autoCommit();
  }

  /** Notes control that could not be followed. From now on the database is asked. */
  public void loseTrack() {
    untraced = dialect.has(Trait.SAVEPOINTS_IN_SQL);
  }

  @Override
  public boolean autoCommit() throws DatabaseError {
    return autoCommitByText != null ? autoCommitByText : clientAutoCommit();
  }

  @Override
  public void beginOwn() throws DatabaseError {
    setAutoCommit(false);
  }

  /** Turning auto-commit on commits, so after a failure it follows only a rollback that worked. */
  @Override
  public void endOwn(boolean failed) throws DatabaseError {
    inMigration = null;
    if (failed) {
      endAndGoOn(false);
    }
    setAutoCommit(true);
  }

  @Override
  public void rollBackForClient() throws DatabaseError {
    end(false);
  }

  @Override
  public boolean inMigration() throws DatabaseError {
    boolean migrating = inMigration != null ? inMigration : Callers.migrationTool();
    inMigration = inTransaction() ? migrating : null;
    return migrating;
  }

  @Override
  public void transactionEnded() {
    inMigration = null;
    beginText = null;
    onEnd.run();
  }

  @Override
  public void invalidateCaches() {
    onInvalidation.run();
  }

  /**
   * Notes transaction control that has succeeded. Its text is empty if it came through JDBC.
   *
   * @param wasAutoCommit as it was before, since H2's client says no from a BEGIN on
   */
  public void follow(Recognised.Action action, String sql, boolean wasAutoCommit)
      throws DatabaseError {
    switch (action) {
      case BEGIN -> beginText = wasAutoCommit ? sql : beginText;
      case COMMIT_AND_CHAIN, ROLLBACK_AND_CHAIN -> beginText = autoCommit() ? "BEGIN" : beginText;
      case AUTO_COMMIT_ON, AUTO_COMMIT_OFF -> {
        autoCommitByText = sql.isEmpty() ? null : action == Recognised.Action.AUTO_COMMIT_ON;
        untraced &= !sql.isEmpty();
      }
      default -> {}
    }
  }

  /**
   * Fails in an XA transaction, whose commit Winnow would never see. JDBC has such a connection
   * refuse savepoints and auto-commit.
   */
  public void refuseIfEnlisted() throws SQLException, DatabaseError {
    boolean autoCommit = connection.getAutoCommit();
    if (autoCommit && inTransaction()) {
      // Begun by text, and so the application's own.
      return;
    }
    try {
      if (autoCommit) {
        connection.setAutoCommit(true);
      } else {
        connection.setSavepoint();
      }
    } catch (SQLException refused) {
      if (dialect.transactionAborted(JdbcErrors.of(refused)) || connection.isClosed()) {
        throw refused;
      }
      throw new SQLException(
          "Winnow cannot control this connection's transaction, so it wrote nothing. It cannot take part in an XA transaction: use the data source without Winnow there.",
          SqlStates.REFUSED,
          refused);
    }
  }

  /** Begins a transaction under auto-commit, as if the application had. */
  public void begin() throws DatabaseError {
    statements.command("BEGIN");
    beginText = "BEGIN";
  }

  /** Ends the transaction, and leaves the session as the application would after its own end. */
  public void end(boolean commit) throws DatabaseError {
    // SQLite refuses to roll back what it has rolled back itself, and its client then begins
    // nothing.
    if (!commit && dialect.has(Trait.SAVEPOINT_BEGINS_TRANSACTION) && !askDatabase()) {
      statements.command("BEGIN");
    }
    try {
      if (beginText != null || connection.getAutoCommit()) {
        statements.command(commit ? "COMMIT" : "ROLLBACK");
      } else if (commit) {
        connection.commit();
      } else {
        connection.rollback();
      }
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure);
    }
  }

  /**
   * Ends the transaction behind the application's back, so that what it sends next is in another.
   */
  void endAndGoOn(boolean commit) throws DatabaseError {
    try {
      end(commit);
    } finally {
      beginAgain();
    }
  }

  /**
   * Begins anew what the application began by text, now that it has ended without its knowledge.
   */
  private void beginAgain() {
    try {
      if (beginText != null) {
        statements.command(beginText);
      }
    } catch (DatabaseError stillOpenOrLost) {
      // Either way, nothing that follows commits by itself.
    }
  }

  private boolean askDatabase() {
    boolean beginFailsIfOpen = dialect.has(Trait.SAVEPOINT_BEGINS_TRANSACTION);
    List<String> test =
        beginFailsIfOpen
            ? List.of("BEGIN", "COMMIT")
            : List.of(
                "SAVEPOINT winnow_open",
                "ROLLBACK TO SAVEPOINT winnow_open",
                "RELEASE SAVEPOINT winnow_open");
    try {
      for (String sql : test) {
        statements.command(sql);
      }
      return !beginFailsIfOpen;
    } catch (DatabaseError refused) {
      return beginFailsIfOpen || dialect.transactionAborted(refused);
    }
  }

  private boolean clientAutoCommit() throws DatabaseError {
    try {
      return connection.getAutoCommit();
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure);
    }
  }

  private void setAutoCommit(boolean on) throws DatabaseError {
    try {
      connection.setAutoCommit(on);
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure);
    }
  }
}
