package dev.winnow.internal.session;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LazyTransaction;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.checkpoint.CheckpointProgress;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.ConstraintNames;
import dev.winnow.internal.engine.LateParents;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.Stop;
import dev.winnow.internal.engine.StopDue;
import dev.winnow.internal.limit.Limits;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.sql.SideEffect;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The states of a connection, and every transition between them. All rules about stops, and about
 * who ends a transaction, stand here.
 *
 * <pre>
 * Idle     → Loading   rows come in the client's transaction
 * Idle     → Own       rows come under auto-commit, and Winnow begins a transaction for them
 * Own      → Idle      Winnow commits or rolls back, also for a stop or a failure
 * Own      → Loading   the client's BEGIN takes the transaction over
 * Loading  → Stopped   a limit is passed
 * Loading  → Doomed    Winnow rolls back for a failure that does not tell the client so
 * any      → Idle      the client commits or rolls back
 * </pre>
 *
 * <p>The invariant: no row is committed unless its hierarchy is complete and the rejects are
 * durable, and the client never takes for alive a transaction that has lost rows.
 */
final class SessionStates {
  private sealed interface State {}

  /** The open transaction, if there is one, has had no intercepted rows. */
  private record Idle() implements State {}

  /** The client's transaction has had some. */
  private record Loading() implements State {}

  /**
   * Winnow's own transaction is open.
   *
   * @param otherWrite whether it holds other work that the client sent as one with the rows
   */
  private record Own(boolean otherWrite) implements State {}

  /** Inserts fail until the client ends its transaction. A commit stores what the stop has left. */
  private record Stopped(DatabaseError stop, Limits passed) implements State {}

  /** Inserts and a commit fail, as the client still takes its transaction for alive. */
  private record Doomed(DatabaseError refusal) implements State {}

  interface Step {
    void run() throws DatabaseError;
  }

  private interface Work {
    void run() throws DatabaseError, StopDue;
  }

  private static final State IDLE = new Idle();
  private static final State LOADING = new Loading();

  private final SessionControl control;
  private final FrontTraits front;
  private final LazyTransaction backend;
  private final Dialect dialect;

  // Read without the connection's lock, as a statement is made.
  private final AtomicLong autoCommitStops = new AtomicLong();
  private final ClientCall call = new ClientCall(() -> load().context().outcomes().endCall());
  private final Load load;
  private final Tolerance tolerance;
  private final LocalScopes localScopes;
  private State state = IDLE;
  // It outlives its transaction, for the statements that were open when it came.
  private @Nullable DatabaseError autoCommitStop;
  private boolean schemaChangedInTransaction;

  SessionStates(SessionControl control, FrontTraits front, Load load, LazyTransaction backend) {
    this.control = control;
    this.front = front;
    this.backend = backend;
    this.dialect = load.context().dialect();

    this.load = load;
    this.tolerance = new Tolerance(load, control);
    this.localScopes = new LocalScopes(load);
  }

  Tolerance tolerance() {
    return tolerance;
  }

  LocalScopes localScopes() {
    return localScopes;
  }

  Load load() {
    return load;
  }

  /** Whether the open transaction has had intercepted rows. */
  boolean active() {
    return state instanceof Own ? load.hasRows() : !(state instanceof Idle);
  }

  boolean ownsTransaction() {
    return state instanceof Own;
  }

  ClientCall beginCall() {
    return call.begin();
  }

  long autoCommitStops() {
    return autoCommitStops.get();
  }

  // Rows

  InsertResult insert(RowBatch rows, Arrival how) {
    try (ClientCall ending = beginCall()) {
      long position = load.context().outcomes().recordReceived(rows.size());
      boolean strict = !tolerance.isLoad(rows, how);
      if (!strict) {
        tolerance.loaded(rows);
      }
      Work take = () -> load.take(rows, position, strict, backend::letRowCommit);
      DatabaseError failure = null;
      try {
        boolean own = state instanceof Own || !control.inTransaction();
        load.pipeline().expectParents(lateParents(rows, how, own));
        if (own) {
          insertInOwn(take, how, rows.size() == 1);
        } else {
          insertInClients(take);
        }
      } catch (DatabaseError error) {
        failure = error;
        skipUnwritten(rows, position, error);
      }
      InsertResult result = load.endInsert(failure);
      if (failure != null && result.tookAny()) {
        statementFailed(failure);
      }
      return result;
    }
  }

  /**
   * A statement has failed after it took some of its rows. A wire client may send it again, so
   * where the database lets the transaction go on, only a rollback of all can undo them.
   */
  void statementFailed(DatabaseError failure) {
    if (front.atomicStatements()
        && state instanceof Loading
        && !dialect.has(Trait.ERROR_ABORTS_TRANSACTION)) {
      rollBackAfter(failure, false);
    }
  }

  /** Completes the open hierarchies, which no later row can give a child. */
  void completeOpenGroups() throws DatabaseError {
    guarded(load::completeOpenGroups);
  }

  /**
   * Completes all hierarchies, and makes the rejects durable.
   *
   * @return false if the database has aborted the transaction, so that a commit stores nothing
   */
  boolean completeHierarchies() throws DatabaseError {
    return completeHierarchies(false, false);
  }

  /**
   * The same for a statement that is about to run. In Winnow's own transaction more may follow it.
   */
  void completeHierarchiesEarly(Command command) throws DatabaseError {
    State before = state;
    state = state instanceof Own ? new Own(true) : state;
    Set<String> named = ConstraintNames.madeImmediateBy(command);
    if (named.isEmpty() || !load.transaction().hierarchies().deferred()) {
      completeHierarchies();
    } else if (!load.context().probes().aborted()) {
      guarded(() -> load.judgeConstraints(named));
    }
    state = before;
  }

  /** The same, so that later rows are placed as in a new transaction. */
  void endGroup() throws DatabaseError {
    if (completeHierarchies()) {
      guarded(load::forgetPlacement);
    }
  }

  // Winnow's own transaction

  /** Only where the client has no transaction. */
  void beginOwn() throws DatabaseError {
    beginOwn(false);
  }

  private void beginOwn(boolean lazily) throws DatabaseError {
    if (!(state instanceof Own)) {
      if (state instanceof Stopped || state instanceof Doomed) {
        // The database ended the client's transaction, and the client has gone on without a word.
        clientEnded(false);
      }
      if (lazily) {
        backend.putOff(control::beginOwn);
      } else {
        control.beginOwn();
      }
      state = new Own(false);
    }
  }

  /** Does nothing unless it is open. */
  void commitOwn() throws DatabaseError {
    if (state instanceof Own) {
      guarded(this::completeAndCommit);
      leaveOwn(false);
    }
  }

  /** Does nothing unless it is open. */
  void rollBackOwn() throws DatabaseError {
    if (state instanceof Own) {
      rollBackQuietly();
      leaveOwn(true);
    }
  }

  // The client's transaction

  /** The client is about to run a statement past the engine, in a transaction. */
  void otherWork(Command command) {
    load.transaction().otherWork().note(command);
    if (state instanceof Own && command.has(SideEffect.WRITES)) {
      state = new Own(true);
    }
  }

  /** The client has begun a transaction, or turned auto-commit off. */
  void clientBegan() throws DatabaseError {
    autoCommitStop = null;
    if (state instanceof Own) {
      state = load.hasRows() ? LOADING : IDLE;
      control.endOwn(false);
    }
  }

  /**
   * Gets ready for the client's commit.
   *
   * @param explicit whether it comes as COMMIT, and not as part of another statement
   * @return as {@link #completeHierarchies()}
   */
  boolean prepareCommit(boolean explicit) throws DatabaseError {
    boolean endsIfFails = explicit && front.failedCommitEnds();
    try {
      boolean stores = completeHierarchies(true, endsIfFails);
      if (stores) {
        beforeCommit();
      }
      return stores;
    } catch (DatabaseError failure) {
      // A commit that was refused for good has ended the transaction, as the database's own would.
      if (endsIfFails || (explicit && state instanceof Doomed)) {
        rollBackForClient();
      }
      throw failure;
    }
  }

  void beforeCommit() throws DatabaseError {
    guarded(load::beforeCommit);
  }

  void checkCommit() throws DatabaseError {
    if (completeHierarchies()) {
      guarded(load.guards()::beforeCommit);
    }
  }

  /** The database has refused the client's commit. */
  void commitFailed(DatabaseError failure) throws DatabaseError {
    boolean aborted = dialect.failedCommitAborts(failure);
    if (aborted && front.failedCommitEnds()) {
      rollBackForClient();
    } else if (aborted
        || dialect.endsTransaction(failure)
        || control.status() == SessionControl.Status.IDLE) {
      clientEnded(false);
    }
  }

  /** Pools turn auto-commit on to clean up, so that must not commit what a stop has left. */
  void beforeAutoCommit() throws DatabaseError {
    if (state instanceof Stopped || state instanceof Doomed) {
      control.rollBackForClient();
      clientEnded(false);
    }
  }

  /** The client is about to roll back. */
  void beforeRollback() throws DatabaseError {
    autoCommitStop = null;
    rollBackOwn();
  }

  /** The client's transaction has ended, and the client knows. */
  void clientEnded(boolean committed) {
    load.endTransaction(committed);
    if (state instanceof Stopped stopped) {
      // A pooled connection must stay usable.
      stopped.passed().restart();
    }
    state = state instanceof Own ? state : IDLE;
    localScopes.transactionEnded();
    control.transactionEnded();
    schemaChangesMayBeUndone(true);
  }

  /** A statement that passed through has failed, perhaps taking the transaction with it. */
  void failed(DatabaseError error) {
    load.transaction().directRows().statementFailed();
    if (dialect.endsTransaction(error)) {
      load.endTransaction(false);
      state = state instanceof Loading ? IDLE : state;
      localScopes.transactionEnded();
    } else if (state instanceof Loading && dialect.mayEndTransaction(backend, error)) {
      rollBackAfter(error, false);
    } else if (state instanceof Stopped && dialect.mayEndTransaction(backend, error)) {
      rollBackQuietly();
    }
  }

  /** Ends the client's transaction in its name. */
  void rollBackForClient() {
    try {
      control.rollBackForClient();
    } catch (DatabaseError lost) {
      // The database rolls back when the session ends.
    }
    clientEnded(false);
  }

  /** A pool has handed the connection on. That ends nothing that is under way. */
  void newBorrower() throws DatabaseError {
    autoCommitStop = null;
    if (!active()) {
      localScopes.borrowingEnded();
      load.reset();
      tolerance.borrowingEnded();
    }
  }

  // Scopes

  Scope openScope(LoadContext next) throws DatabaseError {
    if (load.checkpoint() != null || (next.options().checkpoint() != null && active())) {
      throw DatabaseError.refused(
          "A checkpoint follows whole transactions under one set of options, so this scope was not opened. Name the checkpoint in the scope itself, and open that before the transaction's first row.");
    }
    settleForOtherOptions();
    return load.openScope(next, !control.inTransaction());
  }

  LocalScope openLocalScope(LoadContext next) throws DatabaseError {
    if (next.options().checkpoint() != null) {
      throw DatabaseError.refused(
          "A checkpoint follows all transactions of a connection under one set of options, so it cannot go with a scope that ends with one. Set the options for the connection.");
    }
    // If this raises the stop, the scope that it belongs to stays.
    settleForOtherOptions();
    return localScopes.open(next);
  }

  /** Ends a scope and those inside it, whether or not that raises the stop. */
  void closeScope(Scope scope) throws DatabaseError {
    try {
      if (load.isOpen(scope) && load.checkpoint() != null && load.hasRows()) {
        DatabaseError refusal =
            DatabaseError.refused(
                "A scope with a checkpoint ended before its rows were committed, so Winnow rolled them back. Commit inside the scope.");
        rollBackAfter(refusal, false);
        throw refusal;
      }
      if (load.isOpen(scope)) {
        settleForOtherOptions();
        refuseToLoseStop();
      }
    } finally {
      if (load.isOpen(scope) && scope.report().stops() > 0) {
        autoCommitStop = null;
      }
      while (load.isOpen(scope)) {
        load.closeScope();
      }
    }
  }

  /** An aborted transaction completes no hierarchy, but a rollback to a savepoint revives it. */
  private void refuseToLoseStop() throws DatabaseError {
    if (state instanceof Loading && load.context().limits().cut() != null) {
      DatabaseError refusal =
          DatabaseError.refused(
              "A scope ended past its error limit, in a transaction that an error had aborted, so Winnow rolled the transaction back. Roll back to your savepoint inside the scope.");
      rollBackAfter(refusal, false);
      throw refusal;
    }
  }

  /** Rows are judged by the options that they came under, so none may stay open past them. */
  private void settleForOtherOptions() throws DatabaseError {
    if (state instanceof Loading || state instanceof Own) {
      endGroup();
    }
  }

  // The schema, whose changes a transaction's end may undo

  void schemaChanged() {
    schemaChangedInTransaction = true;
    load.sessionReader().mayChange();
    invalidateSchema();
  }

  /** A rollback undoes some changes of the schema, and a commit ends a local setting. */
  void schemaChangesMayBeUndone(boolean transactionEnded) {
    load.sessionReader().changesMayBeUndone(transactionEnded);
    if (schemaChangedInTransaction) {
      invalidateSchema();
      schemaChangedInTransaction = !transactionEnded;
    }
  }

  private void invalidateSchema() {
    load.context().schema().invalidate();

    control.invalidateCaches();
  }

  private void skipUnwritten(RowBatch rows, long position, DatabaseError failure) {
    try {
      if (failure.state().equals(SqlStates.STOPPED)) {
        load.stopped(rows, position, !(state instanceof Idle));
      }
    } catch (DatabaseError alsoFailed) {
      failure.addSuppressed(alsoFailed);
    }
  }

  private LateParents.Within lateParents(RowBatch rows, Arrival how, boolean own) {
    if (front.seesOutcomes() || (own && rows.size() > 0 && rows.row(0).source() != null)) {
      return LateParents.Within.NOTHING;
    }
    return own && how.last() ? LateParents.Within.CALL : LateParents.Within.TRANSACTION;
  }

  /** Fails if the client's transaction takes no more rows. */
  void checkTakesRows() throws DatabaseError {
    if (state instanceof Stopped stopped) {
      throw stopped.stop();
    }
    if (state instanceof Doomed doomed) {
      throw doomed.refusal();
    }
  }

  private void insertInClients(Work take) throws DatabaseError {
    checkTakesRows();
    state = LOADING;
    guarded(take);
  }

  private void insertInOwn(Work take, Arrival how, boolean oneRow) throws DatabaseError {
    if (autoCommitStop != null && how.stopsSeen() < autoCommitStops()) {
      throw autoCommitStop;
    }
    // With no transaction open, earlier changes of the schema have committed.
    schemaChangedInTransaction &= state instanceof Own;
    beginOwn(oneRow && how.last() && dialect.has(Trait.SAVEPOINTS_IN_SQL));
    guarded(take);
    if (how.last()) {
      commitOwn();
    }
  }

  private boolean completeHierarchies(boolean commits, boolean endsIfFails) throws DatabaseError {
    if (state instanceof Doomed doomed) {
      backend.rollBack();
      load.endTransaction(false);
      state = IDLE;
      throw doomed.refusal();
    }
    if (!load.hasRows()) {
      return true;
    }
    if (load.context().probes().aborted()) {
      return false;
    }
    guarded(
        endsIfFails,
        () -> {
          load.completeHierarchies(commits);
          // The run may have stopped unnoticed since the last call.
          if (!(state instanceof Stopped)) {
            load.context().sharedLimit().check(load.transaction().hierarchies());
          }
        });
    return true;
  }

  private void completeAndCommit() throws DatabaseError, StopDue {
    if (load.hasRows()) {
      load.completeHierarchies(true);
      load.context().sharedLimit().afterRows(load.transaction().hierarchies());
    }
    commit();
  }

  private void commit() throws DatabaseError {
    load.beforeCommit();
    backend.commit();
    load.endTransaction(true);
  }

  /** Asks a guard, whose refusal may take the transaction with it. */
  void guard(Step step) throws DatabaseError {
    guarded(step::run);
  }

  private void guarded(Work work) throws DatabaseError {
    guarded(false, work);
  }

  /**
   * Does work on rows, and turns a stop or a failure into the next state.
   *
   * @param endsIfFails whether the client will take a failure for the end of its transaction
   */
  private void guarded(boolean endsIfFails, Work work) throws DatabaseError {
    DatabaseError stop;
    try {
      try {
        work.run();
        return;
      } catch (StopDue due) {
        stop = stop(due, endsIfFails);
      }
    } catch (DatabaseError failure) {
      boolean clientKnows = dialect.endsTransaction(failure);
      if (state instanceof Own
          || clientKnows
          || failure.transactionLost()
          || dialect.mayEndTransaction(backend, failure)) {
        rollBackAfter(failure, clientKnows);
      }
      throw failure;
    } catch (RuntimeException | Error unforeseen) {
      rollBackAfter(unforeseen, false);
      throw unforeseen;
    }
    load.context().outcomes().recordStop();
    if (state instanceof Own) {
      load.context().limits().restart();
      // A window holds its own stop, and ends it in time.
      autoCommitStop = load.context().options().window() == null ? stop : null;
      autoCommitStops.incrementAndGet();
      leaveOwnAfter(stop);
    } else {
      state = new Stopped(stop, load.context().limits());
    }
    throw stop;
  }

  /** Drops the cut, does to the earlier hierarchies what {@code onStop} says, and words that. */
  private DatabaseError stop(StopDue due, boolean endsIfFails) throws DatabaseError {
    Options.OnStop onStop = load.context().options().onStop();
    try {
      Stop stop = load.dropFromCut(due, onStop == Options.OnStop.ROLLBACK);
      boolean own = state instanceof Own;
      String obstacle = onStop == Options.OnStop.COMMIT && !own ? stop.commitObstacle() : null;
      boolean commits = onStop == Options.OnStop.COMMIT && obstacle == null;
      String reason = reasonToRollBack(onStop);
      // Nothing can be left for a client that has no transaction, or takes it for ended.
      if (reason == null && !commits && (own || endsIfFails)) {
        reason =
            (own ? "it was this call's own under auto-commit" : "a failed COMMIT ends it")
                + (obstacle == null
                    ? " and onStop=commit is not set"
                    : ", despite onStop=commit, because " + obstacle);
      }
      DatabaseError exception;
      if (reason != null) {
        exception = stop.rolledBack(reason);
        if (own) {
          load.context().skippedKeys().outliveRollback();
        }
        backend.rollBack();
        load.endTransaction(false);
      } else if (commits) {
        exception = stop.committed();
        commit();
      } else {
        load.transaction().savepoints().releaseUnneeded();
        exception = stop.left(obstacle);
      }
      return exception;
    } catch (DatabaseError failure) {
      throw failure.losingTransaction();
    }
  }

  /** Why a stop must drop the earlier hierarchies too; null if it need not. */
  private @Nullable String reasonToRollBack(Options.OnStop onStop) throws DatabaseError {
    if (onStop == Options.OnStop.ROLLBACK) {
      return "onStop=rollback asks";
    }
    if (state instanceof Own own && own.otherWrite()) {
      return "other writes were sent in the same implicit transaction";
    }
    CheckpointProgress checkpoint = load.checkpoint();
    return checkpoint != null && checkpoint.unconfirmed()
        ? "the checkpoint cannot tell that its rows are new"
        : null;
  }

  /**
   * Rolls back all after a failure.
   *
   * @param clientKnows whether the failure tells the client that its transaction is gone
   */
  private void rollBackAfter(Throwable failure, boolean clientKnows) {
    rollBackQuietly();
    if (state instanceof Own) {
      leaveOwnAfter(failure);
    } else if (!clientKnows) {
      String cause =
          failure instanceof DatabaseError error
              ? "SQLState " + error.state()
              : failure.getClass().getName();
      state =
          new Doomed(
              DatabaseError.own(
                  SqlStates.ABANDONED,
                  "This transaction was rolled back after an earlier failure (%s). Call rollback(), and send its rows again."
                      .formatted(cause)));
    } else {
      state = state instanceof Loading ? IDLE : state;
      localScopes.transactionEnded();
    }
  }

  private void rollBackQuietly() {
    try {
      backend.rollBack();
    } catch (DatabaseError lost) {
      // A lost connection has rolled back by itself, and the first failure says more.
    }
    load.endTransaction(backend.rowCommitted());
  }

  private void leaveOwnAfter(Throwable failure) {
    try {
      leaveOwn(true);
      if (failure instanceof DatabaseError error) {
        dialect.restoreAfter(backend, error);
      }
    } catch (DatabaseError lost) {
      failure.addSuppressed(lost);
    }
  }

  private void leaveOwn(boolean failed) throws DatabaseError {
    state = IDLE;
    boolean begun = backend.end();
    schemaChangesMayBeUndone(true);
    localScopes.transactionEnded();
    if (begun) {
      control.endOwn(failed);
    }
  }
}
