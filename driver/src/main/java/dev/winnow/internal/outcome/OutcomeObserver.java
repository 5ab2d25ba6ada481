package dev.winnow.internal.outcome;

import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import org.jspecify.annotations.Nullable;

/**
 * Hears from {@link RowOutcomes} what becomes of rows. It must not fail, nor use the load's
 * database session: a row that is written is accounted for, whatever happens next.
 */
public interface OutcomeObserver {
  /** A call has brought rows, which take the positions from this one on. */
  default void received(long firstPosition, int rows) {}

  /** Rows of one table are in it, each with the database's answer. */
  default void written(TableRows rows, WriteResult[] results) {}

  /** The row's values have replaced a stored row's. From here on it counts as a written row. */
  default void updated(TableRow row, long hierarchy) {}

  /** The row waits for its parent. */
  default void held(TableRow row) {}

  /** Held rows wait no longer. Each is tried again, or is unwritten when the call ends. */
  default void released(long rows) {}

  /** The row has a reject record. A good row that was rolled back is also {@link #dropped}. */
  default void rejected(Rejection rejection, RejectRecord.Origin origin) {}

  /** The row is left out without a record, as it equals a stored one. */
  default void identical(Rejection unrecorded) {}

  /**
   * A checkpoint has the row from before.
   *
   * @param result what the database answered then; null if the row was left out
   */
  default void passedOver(
      TableRow row, Entry.Fate fate, @Nullable WriteResult result, boolean stored) {}

  /** A written row has broken a deferred constraint, and is {@link #rejected} next. */
  default void recalled(TableRow row) {}

  /**
   * Winnow has rolled back a good row with its hierarchy.
   *
   * @param forGood whether it would go without a stop too, so that a restart need not send it
   */
  default void dropped(TableRow row, long hierarchy, boolean forGood) {}

  /** The client has rolled back to its savepoint before this position, and lost written rows. */
  default void rolledBackTo(long position, long rows) {}

  /** No stop can drop the hierarchies so far. */
  default void settled() {}

  /** A stop has dropped this hierarchy and all later ones. */
  default void cutAt(long hierarchy) {}

  /** The transaction has ended with so many written rows in it. */
  default void transactionEnded(boolean committed, long rows) {}
}
