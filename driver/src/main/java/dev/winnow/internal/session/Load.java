package dev.winnow.internal.session;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.checkpoint.CheckpointProgress;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import dev.winnow.internal.engine.AbsentRows;
import dev.winnow.internal.engine.DirectParents;
import dev.winnow.internal.engine.HierarchyCompletion;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.OwnStores;
import dev.winnow.internal.engine.RowPipeline;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.engine.Stop;
import dev.winnow.internal.engine.StopDue;
import dev.winnow.internal.engine.Transaction;
import dev.winnow.internal.guard.Guard;
import dev.winnow.internal.guard.Guards;
import dev.winnow.internal.hierarchy.HierarchyGroup;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.EntryPosition;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.RowOutcomes;
import dev.winnow.internal.reject.SessionReader;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.write.BatchLinkChecks;
import dev.winnow.internal.write.UnenforcedConstraints;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The engine and the checkpoint of one connection, put together with its guards. It does the work
 * on rows, and leaves to {@link SessionStates} what a stop or a failure then means.
 */
final class Load implements Guard.Subject {
  private final FrontTraits front;
  private final SessionControl control;
  private final LoginSource login;
  private final BooleanSupplier hibernate;
  private final SessionReader sessionReader;
  private final Guards guards = new Guards(this);
  // Outermost first.
  private final List<Scope> scopes = new ArrayList<>(0);
  // Of scopes that have ended, until the transaction that their rejects belong to does.
  private final List<OwnStores> endedStores = new ArrayList<>(0);

  private LoadContext context;
  private @Nullable String loginKey;
  private @Nullable CheckpointProgress checkpoint;
  private Transaction transaction;
  private HierarchyCompletion completion;
  private RowPipeline pipeline;
  private boolean hasRows;
  private TableRows callRows = TableRows.NONE;

  Load(
      LoadContext context,
      FrontTraits front,
      SessionControl control,
      LoginSource login,
      BooleanSupplier hibernate) {
    this.context = context;
    this.sessionReader = new SessionReader(context.backend(), context.dialect());
    context.outcomes().rejects().readSessionWith(sessionReader);
    context.outcomes().rejects().ofStream(context.options().window() != null);
    this.front = front;
    this.control = control;
    this.login = login;
    this.hibernate = hibernate;
    context.outcomes().addObserver(context.limits());
    context.outcomes().addObserver(guards);
    context.outcomes().addObserver(context.skippedRows());
    begin();
  }

  @Override
  public LoadContext context() {
    return context;
  }

  RowPipeline pipeline() {
    return pipeline;
  }

  @Override
  public String login() throws DatabaseError {
    loginKey = loginKey == null ? login.key() : loginKey;
    return loginKey;
  }

  @Override
  public boolean seesOutcomes() {
    return front.seesOutcomes();
  }

  @Override
  public boolean onWire() {
    return front.equals(FrontTraits.WIRE);
  }

  @Override
  public boolean mayBeHibernate() {
    return hibernate.getAsBoolean();
  }

  @Override
  public boolean inTransaction() throws DatabaseError {
    return control.inTransaction();
  }

  SessionReader sessionReader() {
    return sessionReader;
  }

  Guards guards() {
    return guards;
  }

  @Override
  public Transaction transaction() {
    return transaction;
  }

  /** Null without the option. */
  @Nullable CheckpointProgress checkpoint() {
    return checkpoint;
  }

  /** Whether the open transaction has had intercepted rows. */
  boolean hasRows() {
    return hasRows;
  }

  /**
   * Gets Winnow's own tables ready.
   *
   * @param idle whether each statement commits, so that no transaction is open
   */
  void setUp(boolean idle) throws DatabaseError {
    setUp(context, idle);

    followCheckpoint();
  }

  private static void setUp(LoadContext context, boolean idle) throws DatabaseError {
    BatchLinkChecks.requireAllowed(context.probes(), context.options(), idle);
    context.stores().setUp(idle ? context.backend() : null);
  }

  private void followCheckpoint() {
    Checkpoint stored = context.stores().checkpoint();
    if (stored != null) {
      checkpoint = new CheckpointProgress(context, stored, seesOutcomes());
      context.outcomes().addObserver(checkpoint);
      context.outcomes().stampOrigins(checkpoint::stamp);
    }
  }

  /** Goes on under other options, with a new count and report. No rows may be open. */
  void replaceOptions(LoadContext next, boolean idle) throws DatabaseError {
    setUp(next, idle);
    closeStores();
    use(next);
    followCheckpoint();
    next.outcomes().restartReport();
  }

  /** Goes on under other options for a while. All hierarchies must be complete. */
  Scope openScope(LoadContext next, boolean idle) throws DatabaseError {
    setUp(next, idle);
    Scope scope = new Scope(context, context.outcomes().beginReport());
    scopes.add(scope);
    use(next);
    followCheckpoint();
    return scope;
  }

  /** Null outside any scope. */
  @Nullable Scope innermostScope() {
    return scopes.isEmpty() ? null : scopes.get(scopes.size() - 1);
  }

  boolean isOpen(Scope scope) {
    return scopes.contains(scope);
  }

  /** Ends the innermost scope. */
  void closeScope() throws DatabaseError {
    Scope scope = scopes.remove(scopes.size() - 1);
    context.outcomes().endReport(scope.counts());
    endedStores.add(context.stores());
    try {
      releaseCheckpoint();
    } finally {
      if (!scope.outer().schema().equals(context.schema())) {
        // Under other links, the scope alone has heard of changes to the tables.
        scope.outer().schema().invalidate();
      }
      use(scope.outer());
      if (!hasRows) {
        closeEndedStores();
      }
    }
  }

  private void closeScopes() throws DatabaseError {
    while (!scopes.isEmpty()) {
      closeScope();
    }
  }

  private void closeEndedStores() {
    endedStores.forEach(OwnStores::close);
    endedStores.clear();
  }

  private void use(LoadContext next) {
    transaction.directRows().clear();
    RowOutcomes outcomes = context.outcomes();
    outcomes.removeObserver(context.limits());
    if (checkpoint != null) {
      outcomes.removeObserver(checkpoint);
      outcomes.stampOrigins(UnaryOperator.identity());
      checkpoint = null;
    }
    context = next;
    // It has not heard of the rollbacks and settings since it was last in force.
    next.writer().invalidateTables();
    outcomes.addObserver(next.limits());
    outcomes.rejects().divert(next.stores().sink());
    outcomes.rejects().ofStream(next.options().window() != null);
    transaction.savepoints().use(next);
    completion = new HierarchyCompletion(next, transaction);
    pipeline = new RowPipeline(next, transaction, completion);
  }

  /**
   * Takes the rows of a call, which have been received at this position.
   *
   * @param ifFinal runs first if there is one row, and nothing could take that back once it is in
   */
  void take(RowBatch batch, long position, boolean strict, Runnable ifFinal)
      throws DatabaseError, StopDue {
    boolean first = !hasRows;
    hasRows = true;
    if (first) {
      context.schema().invalidateIfOld();
    }
    guards.beforeTables();
    callRows = resolve(batch, position);
    if (strict) {
      callRows.forEach(TableRow::makeStrict);
    }
    DirectParents.place(context, transaction, completion, position);
    guards.beforeRows(callRows);
    context.generatedKeys().beginCall(callRows, context.options().allowsDependentWrites());
    if (callRows.size() == 1 && isFinal(callRows.get(0))) {
      ifFinal.run();
    }
    if (checkpoint != null) {
      checkpoint.take(transaction, pipeline, callRows, first);
    } else {
      context.sharedLimit().beforeRows(transaction.hierarchies(), batch.size(), first);
      pipeline.take(callRows, true);
    }
    context.generatedKeys().finishCall();
    context.outcomes().rejects().store();
    guards.afterRows(callRows);
    context.sharedLimit().afterRows(transaction.hierarchies());
  }

  /**
   * Skips the keys of the rows that a stop has kept from being tried, since a script may go on.
   *
   * @param inTransaction whether a transaction of the client's is open, whose rollback forgets them
   */
  void stopped(RowBatch batch, long position, boolean inTransaction) throws DatabaseError {
    try {
      new AbsentRows(context, transaction.hierarchies())
          .stopped(callRows.isEmpty() ? resolve(batch, position) : callRows);
      context.skippedKeys().share(this::login);
    } finally {
      if (!inTransaction) {
        context.skippedRows().endWithoutTransaction();
      }
    }
  }

  /** Gives the answer for the call's rows, and lets go of them. */
  InsertResult endInsert(@Nullable DatabaseError failure) {
    InsertResult.Builder call = context.outcomes().call();
    InsertResult result = call.build(callRows, failure);
    call.clear();
    context.generatedKeys().forgetCall();
    callRows = TableRows.NONE;
    return result;
  }

  /**
   * Tries the held rows again, completes all hierarchies, and makes the rejects durable.
   *
   * @param commits whether the commit comes next
   */
  void completeHierarchies(boolean commits) throws DatabaseError, StopDue {
    if (context.outcomes().progress().held() > 0 || transaction.hierarchies().deferred()) {
      context.sharedLimit().beforeLateErrors();
    }
    transaction.heldRows().retry(pipeline::take);
    guards.skippedKeys().compare();
    if (completion.judgeDeferred(commits)) {
      guards.skippedKeys().beforeRowsGo();
    }
    completion.completeAll();
    context.outcomes().rejects().storeDurably();
  }

  /** Takes out the rows that break these deferred constraints, which the database checks next. */
  void judgeConstraints(Set<String> names) throws DatabaseError, StopDue {
    context.sharedLimit().beforeLateErrors();
    completion.judgeNamed(names, guards.skippedKeys()::beforeRowsGo);
    context.outcomes().rejects().storeDurably();
  }

  /** Completes the open hierarchies, which no later row can give a child. */
  void completeOpenGroups() throws DatabaseError, StopDue {
    List<HierarchyGroup> groups = List.copyOf(transaction.hierarchies().groups());
    if (!groups.isEmpty() && !transaction.hierarchies().deferred()) {
      completion.complete(groups);
    }
  }

  /**
   * Follows {@link #completeHierarchies}, so that later rows are placed as in a new transaction.
   */
  void forgetPlacement() throws DatabaseError {
    transaction.savepoints().releaseUnneeded();
    transaction.hierarchies().ownership().clear();
  }

  /** Drops the cut and what follows it. */
  Stop dropFromCut(StopDue due, boolean rollsBackAll) throws DatabaseError {
    new AbsentRows(context, transaction.hierarchies()).compare();
    Stop stop = new Stop(context, transaction, completion);
    stop.drop(due, rollsBackAll);
    context.outcomes().rejects().storeDurably();
    return stop;
  }

  /** Asks the guards, and writes the checkpoint's progress. The transaction must commit next. */
  void beforeCommit() throws DatabaseError {
    guards.beforeCommit();
    for (OwnStores stores : endedStores) {
      stores.sink().sync();
    }
    if (checkpoint != null) {
      checkpoint.save();
    }
  }

  /** Sets a savepoint of the client's, with or without a name by which SQL text can mean it. */
  Savepoints.Mark setSavepoint(@Nullable Identifier name) throws DatabaseError {
    guards.skippedKeys().compare();
    EntryPosition position = checkpoint == null ? EntryPosition.START : checkpoint.position();
    Savepoints.Mark mark = transaction.savepoints().setForApplication(name, position);
    guards.savepointSet(mark);
    return mark;
  }

  void rollBackTo(Savepoints.Mark mark) throws DatabaseError {
    transaction.savepoints().rollBackForApplication(mark);
    transaction.directRows().rolledBack();
    if (checkpoint != null) {
      checkpoint.backTo(mark.checkpointPosition());
    }
    transaction.savepoints().releaseUnneeded();
  }

  /** Closes the accounts of a transaction that the database has ended. */
  void endTransaction(boolean committed) {
    context.outcomes().recordTransactionEnd(committed);
    endTransactionOf(context);
    scopes.forEach(scope -> endTransactionOf(scope.outer()));
    transaction.close();
    closeEndedStores();
    begin();
  }

  private static void endTransactionOf(LoadContext context) {
    context.sharedLimit().transactionEnded();
    context.limits().forgetHierarchies();
    // A window has its count elsewhere.
    if (context.options().errorScope() != Options.ErrorScope.CONNECTION) {
      context.limits().restart();
    }
    context.writer().invalidateTables();
  }

  /** Gives the checkpoint back. The next rows are the input's first again. */
  void releaseCheckpoint() throws DatabaseError {
    if (checkpoint != null) {
      checkpoint.returned();
    }
  }

  /** Forgets what the last borrower has counted and left out. */
  void reset() throws DatabaseError {
    closeScopes();
    releaseCheckpoint();
    guards.borrowingEnded();
    sessionReader.mayChange();
    context.limits().restart();

    context.retiredKeys().clear();
    context.writer().forgetFailures();
    context.outcomes().reset();
  }

  /** Lets go of the checkpoint and the second session. */
  void close() throws DatabaseError {
    closeScopes();
    guards.borrowingEnded();
    context.skippedKeys().borrowingEnded(null);
    closeStores();
  }

  private void closeStores() throws DatabaseError {
    try (OwnStores stores = context.stores()) {
      if (checkpoint != null) {
        checkpoint.end();
      }
    }
  }

  /** Whether the row's insert alone decides on it, if it is its transaction's only row. */
  private boolean isFinal(TableRow row) {
    Table table = row.table();
    return checkpoint == null
        && context.options().run() == null
        && !seesOutcomes()
        && context.limits().safeRows() > 0
        // The proxy may find what it returns too large to hold, and must then undo it.
        && !(front.atomicStatements() && row.sent().insert().returnsRows())
        && !table.deferred()
        && !UnenforcedConstraints.needed(table)
        // A trigger's work may outlast its refusal, or be put off until the commit.
        && (!table.has(TableTrait.TRIGGERS) || context.dialect().has(Trait.ATOMIC_STATEMENTS))
        && !context.generatedKeys().mayStatePlaceholder(row.sent());
  }

  private void begin() {
    transaction = Transaction.begin(context);
    completion = new HierarchyCompletion(context, transaction);
    pipeline = new RowPipeline(context, transaction, completion);
    hasRows = false;
  }

  private TableRows resolve(RowBatch batch, long position) throws DatabaseError {
    TableRow[] rows = new TableRow[batch.size()];
    Layout layout = null;
    InsertShape insert = null;
    for (int i = 0; i < rows.length; i++) {
      Row row = batch.row(i);
      if (layout == null || !row.insert().equals(insert)) {
        insert = row.insert();
        layout = context.schema().tolerantLayout(row);
      }
      rows[i] = new TableRow(layout, row, position + i);
    }
    return TableRows.of(rows);
  }
}
