package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.engine.StopDue;
import dev.winnow.internal.engine.Transaction;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;

/**
 * One safety rule, with its own state. It lives as long as its connection, and so outlives the
 * options of a scope. To refuse a call it throws; to have the transaction rolled back as well, it
 * marks the error as {@link DatabaseError#losingTransaction}.
 */
public interface Guard {
  /** The load that is guarded, as it stands at the moment of asking. */
  interface Subject {
    /** Under the options that are now in force. */
    LoadContext context();

    Transaction transaction();

    /** Equal for the connections of one user to one database. It is not fit to be shown. */
    String login() throws DatabaseError;

    /** Whether the next statement is part of a longer transaction. */
    boolean inTransaction() throws DatabaseError;

    /** Whether the program learns what became of each row, as the command line does. */
    boolean seesOutcomes();

    /** Whether the client speaks the database's own protocol, through the proxy. */
    boolean onWire();

    /** Whether the call under way may come from Hibernate. */
    boolean mayBeHibernate();
  }

  /** Comes before the tables of a call's rows are looked up. */
  default void beforeTables() throws DatabaseError {}

  /** Comes before any row of a call is tried. */
  default void beforeRows(TableRows rows) throws DatabaseError {}

  /** Comes before rows that go straight to the database. */
  default void beforeDirect(RowBatch rows) throws DatabaseError {}

  /** A row waits for its parent until the commit. */
  default void held(TableRow row) {}

  /** A row is left out. This must not fail, nor use the database. */
  default void rejected(Rejection rejection) {}

  /** Comes after the rows of a call that has not failed, before Winnow's own commit. */
  default void afterRows(TableRows rows) throws DatabaseError, StopDue {}

  /** Comes before a statement that is neither a plain read nor transaction control. */
  default void beforeCommand(Command command) throws DatabaseError {}

  /** Comes before a plain read, in a transaction or once the borrowing has skipped a row. */
  default void beforeRead(Command query) throws DatabaseError {}

  /** Whether it must hear of all other reads too. */
  default boolean followsReads() {
    return false;
  }

  /** Comes before every commit, when all hierarchies are complete. It may come twice for one. */
  default void beforeCommit() throws DatabaseError {}

  /** The client has set a savepoint. */
  default void savepointSet(Savepoints.Mark mark) {}

  /** The client has rolled back to a savepoint that it set before the row at this position. */
  default void rolledBackTo(long position) {}

  default void transactionEnded(boolean committed) {}

  /** The connection has gone back to its pool, or is closed. No transaction is open. */
  default void borrowingEnded() {}
}
