package dev.winnow.internal.engine;

import dev.winnow.Report;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.hierarchy.RejectedParents;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.TableRow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection's load. A front end tells it of everything that the application does to the
 * transaction, from one thread at a time, and calls {@link #endCall} after each such thing.
 */
public final class Load {
  private interface Work {
    void run() throws DatabaseError, StopDue;
  }

  private final Session session;
  private Transaction transaction;
  // A stop, or a transaction that Winnow gave up. It holds until the application ends its own.
  private @Nullable DatabaseError refusal;

  public Load(Backend backend, SideSessions sessions, Dialect dialect, Options options) {
    this(backend, sessions, dialect, options, HeapAllowance.WHOLE_HEAP);
  }

  /** For a load that shares its heap with others. */
  public Load(
      Backend backend,
      SideSessions sessions,
      Dialect dialect,
      Options options,
      HeapAllowance heap) {
    this(new Session(backend, sessions, dialect, options, heap, new RejectedParents()));
  }

  private Load(Session session) {
    this.session = session;
    this.transaction = new Transaction(session);
  }

  /**
   * The load that takes this one's place under other options, with a new count. This one must not
   * be {@link #active}, nor hold a savepoint of the application.
   */
  public Load under(Options options) {
    Session next =
        new Session(
            session.backend,
            session.stores.sessions,
            session.dialect,
            options,
            session.heap,
            session.rejectedParents);
    next.nextPosition = session.nextPosition;
    next.tablesEverSent.addAll(session.tablesEverSent);
    Load load = new Load(next);
    load.transaction.otherWrites = transaction.otherWrites;
    load.transaction.obstacles = transaction.obstacles;
    load.transaction.defersAll = transaction.defersAll;
    load.transaction.inseparable = transaction.inseparable;
    return load;
  }

  public OtherWork other() {
    return new OtherWork(this, session);
  }

  public Upkeep upkeep() {
    return new Upkeep(session);
  }

  /** Sends rejects to this sink alone, from now on. */
  public void divertRejects(RejectSink sink) {
    session.recorder.divert(sink);
  }

  public void forgetRejectedParents() {
    session.rejectedParents.clear();
  }

  public Schema schema() {
    return session.schema();
  }

  public Report report() {
    return session.counts().snapshot();
  }

  public List<WinnowListener> listeners() {
    return session.recorder.listeners();
  }

  /** Whether the open transaction has had intercepted rows, or has stopped. */
  public boolean active() {
    return transaction.receivedRows || refusal != null;
  }

  /** Whether inserts fail until the application ends the transaction. */
  public boolean stopped() {
    return refusal != null;
  }

  /** Takes the rows of one call in the application's transaction. */
  public void insert(Call call) throws DatabaseError {
    if (refusal != null) {
      throw refuse(call, refusal);
    }
    guarded(false, () -> take(call));
  }

  /** Takes the rows of one call as a transaction of their own, which the front end has begun. */
  public void insertAndCommit(Call call) throws DatabaseError {
    guarded(
        true,
        () -> {
          take(call);
          finish(false);
          commit();
        });
  }

  /**
   * Takes the first rows of a call that is too long for memory; {@link #insertAndCommit} ends it.
   */
  public void insertPart(Call call) throws DatabaseError {
    guarded(true, () -> take(call));
  }

  /** Completes the hierarchies of {@link #insertPart}, which no later part can give a child. */
  public void completePart() throws DatabaseError {
    List<HierarchyGroup> groups = List.copyOf(transaction.hierarchies.groups());
    if (!groups.isEmpty() && !transaction.deferred()) {
      guarded(true, () -> new HierarchyCompletion(session, transaction).complete(groups));
    }
  }

  /** Ends the transaction that {@link #insertPart} has used, with no more rows. */
  public void commitParts() throws DatabaseError {
    guarded(
        true,
        () -> {
          finish(false);
          commit();
        });
  }

  /** Rolls back all, since a failed statement has left rows that its sender takes for undone. */
  public void abandon(DatabaseError failure) {
    giveUp(failure, true);
  }

  /** Fails if one of these rows for a strict table points to a row that was left out. */
  public void checkStrict(List<? extends Row> rows) throws DatabaseError {
    StrictRows.check(session, transaction, rows);
  }

  /** Counts the rows of a call that a standing failure turns away, and gives that failure. */
  public DatabaseError refuse(Call call, DatabaseError failure) {
    session.counts().received(call.size());
    session.nextPosition += call.size();
    return failure;
  }

  /**
   * Completes all hierarchies, and saves the progress. The front end must then commit.
   *
   * @return false if the database has aborted the transaction, so that a commit stores nothing
   */
  public boolean beforeCommit() throws DatabaseError {
    boolean stores = completeHierarchies();
    if (stores) {
      saveBeforeCommit();
    }
    return stores;
  }

  /** The second half of {@link #beforeCommit}. */
  public void saveBeforeCommit() throws DatabaseError {
    guarded(false, this::saveProgress);
  }

  /**
   * Completes all hierarchies, and makes the rejects durable.
   *
   * @return false if the database has aborted the transaction
   */
  public boolean completeHierarchies() throws DatabaseError {
    if (refusal != null && refusal.state().equals(SqlStates.ABANDONED)) {
      DatabaseError abandoned = refusal;
      session.backend.rollBack();
      rolledBack();
      throw abandoned;
    }
    if (transaction.receivedRows && session.probes.aborted()) {
      return false;
    }
    guarded(false, () -> finish(refusal == null));
    return true;
  }

  /** Completes all hierarchies, so that later rows are placed as in a new transaction. */
  public void endRound() throws DatabaseError {
    if (completeHierarchies()) {
      guarded(false, transaction.savepoints::releaseUnneeded);
      transaction.hierarchies.ownership().clear();
      transaction.passedTables.clear();
    }
  }

  /** The application's commit has succeeded. */
  public void committed() {
    end(true);
    applicationEnded();
  }

  /** The application has rolled back, or its commit has come to that. */
  public void rolledBack() {
    end(false);
    applicationEnded();
  }

  /** A statement that passed through has failed, perhaps taking the transaction with it. */
  public void failed(DatabaseError error) {
    if (session.dialect.endsTransaction(error)) {
      end(false);
    }
  }

  /** The application's savepoints in the open transaction. */
  public ApplicationSavepoints savepoints() {
    return new ApplicationSavepoints(session, transaction);
  }

  /** The borrower has given the connection back, and with it the checkpoint. */
  public void returned() throws DatabaseError {
    if (!active() && session.checkpointProgress != null) {
      session.checkpointProgress.end();
    }
  }

  /** A pool has handed the connection on. That ends nothing that is under way. */
  public void newBorrower() throws DatabaseError {
    returned();
    if (!active()) {
      session.limits.restart();
      session.rejectedParents.clear();
      session.retiredKeys.clear();
      session.recorder.restartCounts();
      session.nextPosition = 1;
    }
  }

  /** Closes the accounts of the application's call, and tells the listeners. */
  public void endCall() {
    transaction.call = Call.NONE;
    session.counts().callEnded();
    session.recorder.deliver();
  }

  Transaction transaction() {
    return transaction;
  }

  private void take(Call call) throws DatabaseError, StopDue {
    boolean first = !transaction.receivedRows;
    if (first) {
      session.forgetSchemaIfOld();
    }
    long position = session.nextPosition;
    session.nextPosition += call.size();
    session.counts().received(call.size());
    transaction.receivedRows = true;
    transaction.call = call;
    List<TableRow> rows = call.resolve(session.schema(), position);
    if (session.checkpointProgress != null) {
      session.checkpointProgress.take(transaction, rows, first);
    } else {
      session.sharedLimit.beforeRows(transaction, rows.size(), first);
      new RowPipeline(session, transaction).take(rows, true);
    }
    session.recorder.store();
    session.sharedLimit.afterRows(transaction);
  }

  /**
   * Completes all hierarchies.
   *
   * @param asksRun whether the run may have stopped unnoticed since the last call
   */
  private void finish(boolean asksRun) throws DatabaseError, StopDue {
    if (transaction.receivedRows) {
      session.sharedLimit.beforeCompletion(transaction);
      new HeldRows(session, transaction).retry();
      new HierarchyCompletion(session, transaction).completeAll();
      session.recorder.storeDurably();
      if (asksRun) {
        session.sharedLimit.check(transaction);
      } else if (refusal == null) {
        session.sharedLimit.afterRows(transaction);
      }
    }
  }

  private void saveProgress() throws DatabaseError {
    if (session.checkpointProgress != null) {
      session.checkpointProgress.save(transaction);
    }
  }

  private void guarded(boolean ownTransaction, Work work) throws DatabaseError {
    DatabaseError stop;
    try {
      try {
        work.run();
        return;
      } catch (StopDue due) {
        stop = stop(ownTransaction);
      }
    } catch (DatabaseError failure) {
      boolean announced = ownTransaction || session.dialect.endsTransaction(failure);
      if (announced || failure.transactionLost()) {
        giveUp(failure, !announced);
      }
      throw failure;
    } catch (RuntimeException | Error unforeseen) {
      giveUp(unforeseen, !ownTransaction);
      throw unforeseen;
    }
    throw stop;
  }

  private DatabaseError stop(boolean ownTransaction) throws DatabaseError {
    Stop stop = new Stop(session, transaction);
    DatabaseError exception;
    try {
      stop.drop();
      session.recorder.storeDurably();
      exception = applyOnStop(stop, ownTransaction);
    } catch (DatabaseError failure) {
      throw failure.losingTransaction();
    }
    session.recorder.stopped();
    if (ownTransaction) {
      session.limits.restart();
    } else {
      refusal = exception;
    }
    return exception;
  }

  private DatabaseError applyOnStop(Stop stop, boolean ownTransaction) throws DatabaseError {
    Options.OnStop onStop = session.options.onStop();
    boolean asked = onStop == Options.OnStop.ROLLBACK;
    boolean inseparable = ownTransaction && transaction.inseparable;
    if (asked
        || inseparable
        || (session.checkpointProgress != null
            && session.checkpointProgress.unconfirmed(transaction))) {
      DatabaseError exception =
          asked ? stop.rolledBack() : inseparable ? stop.inseparable() : stop.unconfirmed();
      session.backend.rollBack();
      end(false);
      return exception;
    }
    String hindrance = onStop == Options.OnStop.COMMIT ? stop.commitObstacle() : null;
    if (ownTransaction || (onStop == Options.OnStop.COMMIT && hindrance == null)) {
      DatabaseError exception = stop.committed();
      commit();
      return exception;
    }
    transaction.savepoints.releaseUnneeded();
    return stop.left(hindrance);
  }

  private void commit() throws DatabaseError {
    saveProgress();
    session.backend.commit();
    end(true);
  }

  /**
   * Rolls back all after a failure.
   *
   * @param unannounced whether the failure would let the application think its transaction alive
   */
  private void giveUp(Throwable failure, boolean unannounced) {
    try {
      session.backend.rollBack();
    } catch (DatabaseError alsoFailed) {
      // A lost connection has rolled back by itself, and the first failure says more.
    }
    end(false);
    if (unannounced) {
      String cause =
          failure instanceof DatabaseError error
              ? "SQLState " + error.state()
              : failure.getClass().getName();
      refusal =
          DatabaseError.own(
              SqlStates.ABANDONED,
              "This transaction was rolled back after an earlier failure ("
                  + cause
                  + "). Call rollback(), and send its rows again.");
    }
  }

  private void end(boolean committed) {
    if (committed) {
      session.recorder.committed(transaction.written);
    } else {
      session.counts().rolledBack(transaction.written);
      transaction.call.allUndone();
    }
    session.counts().unheld(transaction.held);
    if (session.checkpointProgress != null) {
      session.checkpointProgress.transactionEnded(transaction, committed);
    }
    session.sharedLimit.transactionEnded();
    session.limits.transactionEnded();
    if (session.options.errorScope() == Options.ErrorScope.TRANSACTION) {
      session.limits.restart();
    }
    session.generatedKeys.transactionEnded();
    session.writer.invalidateTables();
    session.recorder.transactionEnded(committed ? "committed" : "rolled back");
    transaction.close();
    session.heap.maxKeys(session.rejectedParents.size());
    transaction = new Transaction(session);
  }

  private void applicationEnded() {
    if (refusal != null && refusal.state().equals(SqlStates.STOPPED)) {
      session.limits.restart();
    }
    refusal = null;
  }
}
