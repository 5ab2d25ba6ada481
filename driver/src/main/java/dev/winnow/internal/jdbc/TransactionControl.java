package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows whether a transaction is open, however the application began it, and ends it in kind. */
public final class TransactionControl {
  private final Connection connection;
  private final OwnStatements statements;
  private final Dialect dialect;
  // Not every client notices transaction control that is sent as text.
  private @Nullable Boolean autoCommitByText;
  private @Nullable String beginText;
  private boolean untraced;

  TransactionControl(Connection connection, OwnStatements statements, Dialect dialect) {
    this.dialect = dialect;
    this.connection = connection;
    this.statements = statements;
  }

  /** Whether the next statement will be part of a longer transaction. */
  public boolean inTransaction() throws SQLException {
    if (untraced) {
      boolean open = askDatabase();
      beginText = open && connection.getAutoCommit() ? "BEGIN" : null;
      autoCommitByText = open ? null : Boolean.TRUE;
    }
    return beginText != null || !autoCommit();
  }

  /** Notes control that could not be followed. From now on the database is asked. */
  public void loseTrack() {
    untraced = dialect.has(Trait.SAVEPOINTS_IN_SQL);
  }

  /** Whether each statement commits, unless a BEGIN has said otherwise. */
  public boolean autoCommit() throws SQLException {
    return autoCommitByText != null ? autoCommitByText : connection.getAutoCommit();
  }

  /** Notes the text by which the application began a transaction under auto-commit. */
  public void begunBy(String sql) {
    beginText = sql;
  }

  /** Begins a transaction under auto-commit, as if the application had. */
  public void begin() throws DatabaseError {
    statements.command("BEGIN");
    beginText = "BEGIN";
  }

  /** Notes that the application's transaction has ended. */
  public void ended() {
    beginText = null;
  }

  /** Notes a change of auto-commit; null if it was made through JDBC. */
  public void autoCommitSetByText(@Nullable Boolean on) {
    autoCommitByText = on;
    untraced &= on != null;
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
      throw JdbcErrors.of(failure, DatabaseError.Origin.EXECUTION);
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
}
