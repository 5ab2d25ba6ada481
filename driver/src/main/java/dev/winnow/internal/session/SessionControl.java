package dev.winnow.internal.session;

import dev.winnow.internal.backend.DatabaseError;

/**
 * What a {@link LoadSession} asks of its front about the client's transaction. It only reports and
 * carries out: each decision is the session's.
 */
public interface SessionControl {
  /** Whether the server has a transaction under way. */
  enum Status {
    OPEN,
    IDLE,
    /** JDBC does not pass it on. */
    UNKNOWN
  }

  Status status() throws DatabaseError;

  /** Whether the client's next statement is part of a longer transaction. */
  boolean inTransaction() throws DatabaseError;

  /** The same without asking the server, which a read might notice. In doubt, yes. */
  default boolean mayBeInTransaction() throws DatabaseError {
    return inTransaction();
  }

  /** Whether each statement commits, unless a BEGIN has said otherwise. */
  boolean autoCommit() throws DatabaseError;

  /** Begins a transaction of Winnow's own, for a client whose statements commit themselves. */
  void beginOwn() throws DatabaseError;

  /**
   * Goes back to the client's ways, as Winnow's own transaction has ended or become the client's.
   *
   * @param failed whether a rollback may have failed too, and left rows that must not commit
   */
  void endOwn(boolean failed) throws DatabaseError;

  /** Rolls back what is open as the client's own ROLLBACK would, and so begins nothing. */
  void rollBackForClient() throws DatabaseError;

  /** Whether a schema migration tool sends the running call. */
  default boolean inMigration() throws DatabaseError {
    return false;
  }

  /** The client's transaction has ended. */
  default void transactionEnded() {}

  /** Drops all that depends on the session's settings and schema. */
  void invalidateCaches();
}
