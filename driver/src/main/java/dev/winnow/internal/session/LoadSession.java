package dev.winnow.internal.session;

import dev.winnow.Report;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LazyTransaction;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.checkpoint.CheckpointProgress;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.schema.Schema;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.skipped.SkippedKeys;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.write.GeneratedKeys;
import dev.winnow.internal.write.Probes;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One connection's load: the one seam under the JDBC driver, both proxies and the command line. A
 * front translates what its client does into calls on this class, encodes the answers, and decides
 * nothing. Where fronts must differ, they say so in their {@link FrontTraits}.
 *
 * <p>Tolerant rows go to {@link #insert} or a {@link RowStream}. All else that is more than a plain
 * read is a {@link Command}, which the front runs between {@link #before} and {@link #after}. The
 * rules stand in {@link SessionStates} and {@link CommandRules}.
 *
 * <p>One thread at a time uses it. As each call ends, the report adds up and the listeners are
 * told.
 */
public final class LoadSession {
  /**
   * What a front gives its session.
   *
   * @param sideSessions for the reject table and runs
   * @param heap what the load may keep in memory
   * @param hibernate whether the call under way may come from Hibernate
   */
  public record Front(
      FrontTraits traits,
      Backend backend,
      SessionControl control,
      Dialect dialect,
      SideSessions sideSessions,
      HeapAllowance heap,
      LoginSource login,
      BooleanSupplier hibernate) {}

  private final Front front;
  private final LazyTransaction backend;
  private final List<WinnowListener> listeners = new CopyOnWriteArrayList<>();

  private final SessionStates states;
  private final CommandRules commands;
  private final LastCount lastCount;

  /** Sends nothing to the database. */
  public LoadSession(Front front, Options options) {
    this.front = front;
    this.backend = new LazyTransaction(front.backend());
    Load load =
        new Load(
            newContext(options, null),
            front.traits(),
            front.control(),
            front.login(),
            front.hibernate());
    this.states = new SessionStates(front.control(), front.traits(), load, backend);
    this.commands = new CommandRules(states, front.control());
    this.lastCount = new LastCount(front.backend(), front.dialect());
  }

  /** Gets Winnow's own tables ready, if an option needs any. It comes once, before all else. */
  public void start() throws DatabaseError {
    states.load().setUp(!front.control().inTransaction());
  }

  public ClientCall beginCall() {
    return states.beginCall();
  }

  public Options options() {
    return context().options();
  }

  /** Whether the options may change now. */
  public boolean mayChangeOptions() {
    return !active()
        && states.load().innermostScope() == null
        && !states.load().transaction().savepoints().applicationHoldsAny();
  }

  /** Goes on under other options, with a new count and report. */
  public void changeOptions(Options options) throws DatabaseError {
    if (!mayChangeOptions()) {
      throw DatabaseError.refused(
          "Winnow's options cannot change while the transaction holds rows, a savepoint or a scope. Commit or roll back first.");
    }
    states.load().replaceOptions(newContext(options, context()), !front.control().inTransaction());
  }

  /**
   * Goes on under other options, with a count and a report of their own. That completes the open
   * hierarchies, and so may raise the stop.
   */
  public Scope openScope(Options options) throws DatabaseError {
    try (ClientCall ending = beginCall()) {
      return states.openScope(newContext(options, context()));
    }
  }

  /**
   * The same until the client's transaction ends, or goes back to a savepoint that it has already
   * set. It takes the place of an earlier such scope.
   */
  public LocalScope openLocalScope(Options options) throws DatabaseError {
    try (ClientCall ending = beginCall()) {
      return states.openLocalScope(newContext(options, context()));
    }
  }

  /** The one in force, or else the last; null if the borrowing has had none. */
  public @Nullable LocalScope localScope() {
    return states.localScopes().latest();
  }

  /** Brings back the options from before a scope, even if completing its hierarchies fails. */
  public void closeScope(Scope scope) throws DatabaseError {
    inCall(() -> states.closeScope(scope));
  }

  /** The tables and links as the engine sees them. */
  public Schema schema() {
    return context().schema();
  }

  /** Tables, or what their names mean, may have changed. */
  public void schemaChanged() {
    states.schemaChanged();
  }

  public Report report() {
    return context().outcomes().report();
  }

  /** Any thread may change this list. */
  public List<WinnowListener> listeners() {
    return listeners;
  }

  /** Whether a stop or a bad child may take back rows that were written. */
  public boolean undoes() {
    return context().undoes();
  }

  /** Whether the open transaction has had intercepted rows. */
  public boolean active() {
    return states.active();
  }

  // Rows

  /** Whether an insert into this table can ever be a load on this connection. */
  public boolean covers(List<Identifier> table) throws DatabaseError {
    return states.tolerance().covers(table);
  }

  /** Whether a COPY or a LOAD DATA that begins now has its bad rows left out. */
  public boolean tolerates(List<Identifier> table) throws DatabaseError {
    return states.tolerance().coversNow(table);
  }

  /**
   * Whether these rows of one call go to {@link #insert}. If not, the front calls {@link
   * #beforeDirect}, and runs their statement as a command.
   */
  public boolean intercepts(RowBatch rows, Arrival how) throws DatabaseError {
    return states.tolerance().of(rows, how) != Tolerance.Way.DIRECT;
  }

  /** How the rows come of a statement that is made now and run later. Any thread may ask. */
  public Arrival arrivalOfNewStatement() {
    return new Arrival(Arrival.Form.STATEMENT, true, states.autoCommitStops());
  }

  /** Takes the rows of one call. Where the client has no transaction, Winnow begins its own. */
  public InsertResult insert(RowBatch rows, Arrival how) {
    InsertResult result = states.insert(rows, how);
    lastCount.inserted(rows, result);
    return result;
  }

  /**
   * Begins a statement whose rows come in parts.
   *
   * @param source what rejects give as the rows' file
   */
  public RowStream open(Table table, String source) {
    RowStream stream = new RowStream(states, listeners, table, source);
    lastCount.inserts(table.id(), stream::stored);
    return stream;
  }

  /** Fails if the load has stopped, for a load's rows that must go as a command. */
  public void checkTakesRows() throws DatabaseError {
    states.checkTakesRows();
  }

  /** Fails if one of these rows, which are not intercepted, points to a row that was left out. */
  public void beforeDirect(RowBatch rows) throws DatabaseError {
    Load load = states.load();
    if (!options().allowsDependentWrites()) {
      load.pipeline().checkStrict(rows);
    }
    load.guards().beforeDirect(rows);
    refusePlaceholders(rows);
    if (rows.size() > 0 && states.tolerance().keptStrict(rows)) {
      context().outcomes().recordStrictInserts(1);
    }
    if (rows.size() > 0
        && front.control().inTransaction()
        && covers(rows.row(0).insert().table())) {
      boolean lone = rows.size() == 1 && !context().undoes();
      load.transaction().directRows().add(lone ? rows.row(0) : null);
    }
  }

  // Commands

  /** Comes before the front runs a command, and may refuse it or raise the stop. */
  public Ticket before(Command command) throws DatabaseError {
    try (ClientCall ending = beginCall()) {
      boolean owned = states.ownsTransaction();
      Ticket ticket =
          lastCount.around(
              command, context().outcomes().hasSkipped(), () -> commands.before(command));
      return !owned && states.ownsTransaction() ? lastCount.keptThrough(ticket) : ticket;
    }
  }

  /**
   * Comes once the command has run, or has been sent by a front that does not wait for the answer.
   *
   * @param failure the database's error; null if there was none
   */
  public void after(Ticket ticket, @Nullable DatabaseError failure) throws DatabaseError {
    inCall(() -> ticket.followUp(failure));
  }

  /** The front has sent a query of its own since a command that gave this count. */
  public void lastCountWas(long rows) throws DatabaseError {
    lastCount.was(rows);
  }

  /** Whether {@link #checkUpdate} can refuse anything just now. */
  public boolean checksUpdates() {
    return states.load().guards().skippedKeys().active();
  }

  /** Fails if a command with these parameters, by their index from 0, updates a skipped entity. */
  public void checkUpdate(Command command, IntFunction<@Nullable Object> parameters)
      throws DatabaseError {
    states.load().guards().skippedKeys().checkUpdate(command, parameters);
  }

  /** Whether the front must tell of plain reads just now. */
  public boolean followsReads() throws DatabaseError {
    return context().outcomes().hasSkipped()
        || lastCount.pending()
        || states.load().guards().followsReads()
        || front.control().mayBeInTransaction();
  }

  /** Comes before a plain read, for as long as the session {@link #followsReads}. */
  public void beforeRead(Command query) throws DatabaseError {
    commands.beforeRead(query);
    lastCount.before(query);
  }

  /**
   * Whether a write may need a transaction of Winnow's own, so that its ticket must be followed up.
   */
  public boolean watchesWrites() throws DatabaseError {
    return states.load().guards().skippedKeys().active() && !front.control().inTransaction();
  }

  /** Whether a command may have to be undone. Then it needs a ticket, even if it is a query. */
  public boolean watches(Command command) throws DatabaseError {
    return states.load().guards().skippedKeys().needsTransaction(command);
  }

  /**
   * Does early what {@link #before} might roll back for, as a rollback would drop a portal. If the
   * command needs a transaction of Winnow's own, this begins it, and the front must end it.
   */
  public void prepareFor(Command command) throws DatabaseError {
    inCall(() -> commands.prepareFor(command));
  }

  /** Something that had no ticket has failed, such as a plain read. */
  public void failed(DatabaseError error) {
    try (ClientCall ending = beginCall()) {
      states.failed(error);
    }
  }

  // The client's savepoints. The database sees them under Winnow's names, since Winnow may have to
  // set them again after a rollback of its own.

  /** Sets one in the open transaction, with or without a name by which SQL text can mean it. */
  public Savepoints.Mark setSavepoint(@Nullable Identifier name) throws DatabaseError {
    return states.load().setSavepoint(name);
  }

  /** The latest with this name; null if there is none. */
  public Savepoints.@Nullable Mark savepoint(Identifier name) {
    return states.load().transaction().savepoints().named(name);
  }

  /** Whether it is still set. */
  public boolean holds(Savepoints.Mark mark) {
    return states.load().transaction().savepoints().heldByApplication(mark);
  }

  /** Releases one that is still set, and all later ones. */
  public void release(Savepoints.Mark mark) throws DatabaseError {
    states.load().transaction().savepoints().releaseForApplication(mark);
  }

  /** Rolls back to one that is still set. The errors since then stay counted and recorded. */
  public void rollBackTo(Savepoints.Mark mark) throws DatabaseError {
    inCall(() -> commands.rollBackTo(mark));
  }

  // Winnow's own transaction, for statements that the client sends to commit or fail as one

  public boolean ownsTransaction() {
    return states.ownsTransaction();
  }

  /** Begins it, unless a transaction is open; true if it did. */
  public boolean beginOwn() throws DatabaseError {
    boolean begins = !ownsTransaction() && !front.control().inTransaction();
    if (begins) {
      states.beginOwn();
    }
    return begins;
  }

  /** Commits it, if it is open. That may raise the stop. */
  public void commitOwn() throws DatabaseError {
    inCall(states::commitOwn);
  }

  /** Rolls it back, if it is open. */
  public void rollBackOwn() throws DatabaseError {
    inCall(states::rollBackOwn);
  }

  // For a front that chooses the order of rows itself

  /** Settles every row sent so far, as a commit would. That may raise the stop. */
  public void completeHierarchies() throws DatabaseError {
    inCall(states::completeHierarchies);
  }

  /**
   * The same, and fails if a commit would be refused now. It is for a transaction that is rolled
   * back next.
   */
  public void checkCommit() throws DatabaseError {
    inCall(states::checkCommit);
  }

  /**
   * Settles them too, and frees what was kept for them: later rows are placed as in a new
   * transaction.
   */
  public void endGroup() throws DatabaseError {
    inCall(states::endGroup);
    context().skippedRows().childrenComplete();
  }

  /** The keys of the rows that the borrowing has left out. */
  public SkippedKeys skippedKeys() {
    return context().skippedKeys();
  }

  /** The front is about to take out the orphans that were stored unchecked, descendants and all. */
  public void sweepsOrphans() {
    states.load().guards().orphansSwept();
  }

  /** Stores the rejects of a call that failed, which otherwise wait for the next one. */
  public void storeRejects() throws DatabaseError {
    context().outcomes().rejects().store();
  }

  /** Sends rejects to this sink alone, from now on. */
  public void divertRejects(RejectSink sink) {
    context().outcomes().rejects().divert(sink);
  }

  /** Whether all rows that the checkpoint has committed have come again; true without one. */
  public boolean caughtUp() throws DatabaseError {
    CheckpointProgress checkpoint = states.load().checkpoint();
    return checkpoint == null || checkpoint.caughtUp();
  }

  // Borrowings, and the end

  /** The borrower gives back a connection that is closed next, and whose report must stay. */
  public void returned() throws DatabaseError {
    if (!active()) {
      states.load().releaseCheckpoint();
    }
  }

  /** Whether a {@link #reset} would change anything. */
  public boolean holdsBorrowerState() {
    Report report = report();
    return report.received() > 0
        || report.strictInserts() > 0
        || states.load().innermostScope() != null
        || states.load().checkpoint() != null;
  }

  /** The borrowing has ended. The next starts with no scope, count, stop or report. */
  public void reset() throws DatabaseError {
    states.newBorrower();
  }

  /**
   * Drops what is uncommitted, since some clients commit on closing. It lets go of the checkpoint
   * too, since a pool keeps the database's session.
   */
  public void close() {
    try (ClientCall ending = beginCall()) {
      if (active()) {
        states.rollBackForClient();
      }
      try {
        states.load().close();
      } catch (DatabaseError abortedOrLost) {
        states.rollBackForClient();
        states.load().close();
      }
    } catch (DatabaseError lost) {
      // The database lets go when the session ends.
    }
  }

  /** Closes the accounts of a database session that is gone, or about to be. It is sent nothing. */
  public void closeAfterLoss() {
    try (ClientCall ending = beginCall()) {
      states.clientEnded(false);
      Checkpoint checkpoint = context().stores().checkpoint();
      if (checkpoint != null) {
        checkpoint.sessionLost();
      }
      states.load().close();
    } catch (DatabaseError alsoLost) {
      // The database lets go of the checkpoint itself.
    }
  }

  private void inCall(SessionStates.Step step) throws DatabaseError {
    try (ClientCall ending = beginCall()) {
      step.run();
    }
  }

  private void refusePlaceholders(RowBatch rows) throws DatabaseError {
    GeneratedKeys keys = context().generatedKeys();
    if (rows.size() > 0
        && !options().allowsDependentWrites()
        && keys.mayStatePlaceholder(rows.row(0))) {
      long position = context().outcomes().progress().nextPosition();
      for (Row row : rows.rows(Row.class)) {
        keys.refusePlaceholder(new TableRow(schema().layout(row), row, position++));
      }
    }
  }

  private LoadContext context() {
    return states.load().context();
  }

  private LoadContext newContext(Options options, @Nullable LoadContext earlier) {
    Probes probes = new Probes(backend, front.dialect());
    GeneratedKeys generatedKeys =
        earlier == null
            ? new GeneratedKeys(
                probes, front.traits().assumesKeyOrder(), () -> states.load().login())
            : earlier.generatedKeys();
    return LoadContext.create(
        probes,
        generatedKeys,
        front.sideSessions(),
        front.login(),
        options,
        front.heap(),
        listeners,
        earlier);
  }
}
