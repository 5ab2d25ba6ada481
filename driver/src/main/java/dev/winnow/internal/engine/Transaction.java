package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.ledger.TransactionProgress;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Winnow knows of the open transaction. */
final class Transaction {
  final Hierarchies hierarchies = new Hierarchies();
  final Journal journal;
  final Savepoints savepoints;
  final TransactionProgress progress = new TransactionProgress();

  /** The tables of the rows that a checkpoint has passed over. */
  final Set<TableId> passedTables = new HashSet<>(0);

  /** What is to be done when the transaction ends. */
  final List<Runnable> atEnd = new ArrayList<>(0);

  Journal heldRows;

  /** The call that is running, which must hear of its rows that are undone. */
  Call call = Call.NONE;

  boolean receivedRows;
  long written;
  long held;

  /** Statements that changed data or schema without passing through the engine. */
  long otherWrites;

  /** Those, and changes of settings: all that a rollback and replay would get wrong. */
  long obstacles;

  /** The first hierarchy that may break a constraint which shows only at commit; 0 if none may. */
  long deferredFrom;

  /** Whether the application has deferred constraints that are usually checked at once. */
  boolean defersAll;

  boolean inseparable;

  /** The last hierarchy with a row whose parent would stay if the hierarchy were dropped. */
  long lastDetachedHierarchy;

  /** A rewind that lost more than it should have, which stops the load. */
  PartialRollback.@Nullable Result forcedStop;

  boolean cutLogged;
  boolean stopped;
  private @Nullable DropPlan plan;

  Transaction(Session session) {
    this.journal = new Journal(session.backend::newCodec, session.heap);
    this.heldRows = new Journal(session.backend::newCodec, session.heap);
    this.savepoints = new Savepoints(session, this);
  }

  /** Counts a row in or out of those that are written. */
  void countWritten(TableRow row, int change) {
    written += change;
    RowSource source = row.sent().source();
    if (source != null) {
      source.feed().countWritten(change);
    }
  }

  boolean deferred() {
    return deferredFrom > 0;
  }

  /** The first hierarchy that can still get rows or errors. */
  long firstUnsettled() {
    return deferred() ? Math.min(deferredFrom, hierarchies.firstOpen()) : hierarchies.firstOpen();
  }

  /** What must go when all hierarchies end: at first, the rows that break deferred constraints. */
  DropPlan plan(Session session) throws DatabaseError {
    if (plan == null) {
      plan = new DropPlan(hierarchies, 0, defersAll);
      try {
        if (deferred()) {
          new DeferredCheck(session, this, plan).run();
        }
      } catch (DatabaseError failure) {
        // Rows may be counted as rejected by now that are still in their tables.
        throw failure.losingTransaction();
      }
    }
    return plan;
  }

  /** Notes that all hierarchies have ended, though the transaction may go on. */
  void settled() {
    plan = null;
    forcedStop = null;
    deferredFrom = 0;
  }

  void close() {
    journal.close();
    heldRows.close();
    progress.close();
    atEnd.forEach(Runnable::run);
  }
}
