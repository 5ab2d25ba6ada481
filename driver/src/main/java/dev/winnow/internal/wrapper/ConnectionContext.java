package dev.winnow.internal.wrapper;

import dev.winnow.Reject;
import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.answer.Frameworks;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.binding.Parameters;
import dev.winnow.internal.binding.Spools;
import dev.winnow.internal.binding.ValueCopier;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.hierarchy.HeapAllowance;
import dev.winnow.internal.jdbc.CallingStatement;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.jdbc.TransactionControl;
import dev.winnow.internal.metrics.JmxRegistration;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.Arrival;
import dev.winnow.internal.session.ClientCall;
import dev.winnow.internal.session.FrontTraits;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.session.Ticket;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.vendor.Dialects;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The JDBC front of one connection's {@link LoadSession}, shared by all the objects that the
 * application holds. It turns their calls into the session's, under one lock, and the session's
 * errors into the vendor's exceptions.
 */
final class ConnectionContext {
  private final Connection vendor;
  private final Dialect dialect;
  private final ClientHabits habits;
  private final JdbcBackend backend;
  private final TransactionControl control;
  private final LoadSession session;
  private final StatementTexts texts;
  private final ValueCopier valueCopier = new ValueCopier();
  private final Spools spools = new Spools();

  private final RejectWarnings warnings = new RejectWarnings();
  // Not a monitor, which would pin a virtual thread for as long as the database takes.
  private final ReentrantLock lock = new ReentrantLock();
  private RejectWarnings warned = warnings;
  private Function<DatabaseError, SQLException> exceptions = Failures::of;
  private final boolean lent;
  private boolean mayBeEnlisted;
  // On SQLite, a savepoint outside a transaction begins one, and releasing it commits.
  private Savepoints.@Nullable Mark outermostSavepoint;
  private volatile boolean closed;

  /**
   * Reads what the session is like.
   *
   * @param more where another connection to the same database comes from
   * @param lent whether a data source gave this connection, and so may have enlisted it in a
   *     transaction
   */
  ConnectionContext(
      Connection vendor,
      JdbcSessions.Source more,
      Options options,
      FrontTraits traits,
      boolean lent)
      throws SQLException, DatabaseError {
    this.vendor = vendor;
    this.lent = lent;
    this.mayBeEnlisted = lent;
    this.dialect = Dialects.of(new JdbcCatalog(vendor).product());
    this.habits = ClientHabits.of(vendor);
    this.backend = new JdbcBackend(vendor, dialect);
    this.control = backend.control();
    this.texts = new StatementTexts(dialect, backend);
    control.observe(
        backend::transactionEnded,
        () -> {
          backend.sessionChanged();
          texts.invalidate();
        });
    this.session =
        new LoadSession(
            new LoadSession.Front(
                traits,
                backend,
                control,
                dialect,
                new JdbcSessions(vendor, more, dialect, lent),
                HeapAllowance.WHOLE_HEAP,
                backend.login(),
                Frameworks::callerChecksCount),
            options);
    session.listeners().add(this::warn);
    // A query would begin a transaction, after which the application could not make it read-only.
    if (vendor.getAutoCommit()) {
      texts.readSyntax();
      dialect.prepareSession(backend);
    }
    session.start();
    JmxRegistration.begin();
  }

  /** Only within {@link #call}, apart from what the session lets any thread do. */
  LoadSession session() {
    return session;
  }

  Dialect dialect() {
    return dialect;
  }

  ClientHabits habits() {
    return habits;
  }

  JdbcBackend backend() {
    return backend;
  }

  /** The warnings of calls on the connection itself. */
  RejectWarnings warnings() {
    return warnings;
  }

  Parameters newParameters(int count) {
    return new Parameters(count, valueCopier, spools);
  }

  /** Makes the session's errors into other exceptions than an application gets. */
  void throwAs(Function<DatabaseError, SQLException> other) {
    exceptions = other;
  }

  /** Does what one call of the application asks, and closes its accounts. */
  <T> T call(SqlWork<T> work) throws SQLException {
    lock.lock();
    try (ClientCall call = session.beginCall()) {
      try {
        T result = work.run();
        backend.handBack();
        return result;
      } catch (DatabaseError error) {
        throw exceptions.apply(error);
      } finally {
        handBackAfterFailure();
      }
    } finally {
      try {
        if (!session.active()) {
          spools.removeUnbound();
        }
      } finally {
        warned = warnings;
        lock.unlock();
        if (closed) {
          closedUnderCall();
        }
      }
    }
  }

  void run(SqlWork.Step step) throws SQLException {
    call(SqlWork.of(step));
  }

  /** Makes several calls with no other thread's between them. */
  <T> T exclusively(SqlWork<T> calls) throws SQLException {
    lock.lock();
    try {
      return calls.run();
    } catch (DatabaseError error) {
      throw exceptions.apply(error);
    } finally {
      lock.unlock();
      if (closed) {
        closedUnderCall();
      }
    }
  }

  /** Asks for something that needs no database. */
  <T> T underLock(Supplier<T> question) {
    lock.lock();
    try {
      return question.get();
    } finally {
      lock.unlock();
    }
  }

  /**
   * Whether the engine takes these rows. If not, the vendor's statement must run next.
   *
   * @param refused whether the vendor's client is sure to fail the call
   */
  boolean intercepts(List<JdbcRow> rows, Arrival how, boolean refused) throws SQLException {
    return unlessAborted(
        () -> {
          RowBatch batch = RowBatch.of(rows);
          boolean intercepts = !refused && session.intercepts(batch, how);
          if (!intercepts) {
            session.beforeDirect(batch);
          }
          return intercepts;
        });
  }

  /** Whether a load into this table can have its bad rows left out. */
  boolean tolerates(InsertForm form) throws SQLException {
    return unlessAborted(() -> session.tolerates(form.table()));
  }

  /**
   * An aborted transaction answers nothing, and the vendor's statement fails in it as it should.
   */
  private boolean unlessAborted(SqlWork<Boolean> question) throws SQLException {
    return call(
        () -> {
          try {
            return question.run();
          } catch (DatabaseError error) {
            if (dialect.transactionAborted(error)) {
              return false;
            }
            throw error;
          }
        });
  }

  StatementText recognise(String sql, KeyRequest keys, boolean prepared) throws SQLException {
    lock.lock();
    try {
      // The vendor says what is wrong with a null.
      return texts.recognise(Objects.requireNonNullElse(sql, ""), keys, prepared);
    } finally {
      lock.unlock();
    }
  }

  /**
   * Gives rows to the session, within {@link #call}.
   *
   * @param ofStatement takes the call's warnings, in place of the connection
   */
  InsertResult insert(
      RowBatch rows, Arrival how, CallingStatement caller, RejectWarnings ofStatement)
      throws SQLException, DatabaseError {
    if (vendor.isClosed()) {
      throw new SQLNonTransientConnectionException("The connection is closed.", "08003");
    }
    if (mayBeEnlisted) {
      control.refuseIfEnlisted();
      mayBeEnlisted = false;
    }
    warned = ofStatement;
    backend.actFor(caller);
    try {
      return session.insert(rows, how);
    } finally {
      backend.actFor(null);
    }
  }

  /**
   * Runs anything but an intercepted insert.
   *
   * @return the vendor's result; null if Winnow carried the command out itself
   */
  <T> @Nullable T execute(Command command, SqlWork<T> vendors) throws SQLException {
    if (command.plainRead() ? watches(command) : !command.plainWrite() || watchesWrites()) {
      return call(() -> Optional.ofNullable(executeInCall(command, vendors))).orElse(null);
    }
    // These run outside the lock, with as little in their way as can be.
    if (command.plainWrite()) {
      call(() -> session.before(command));
    } else {
      beforeRead(command);
    }
    try {
      return vendors.run();
    } catch (SQLException failure) {
      failed(failure);
      throw failure;
    } catch (DatabaseError error) {
      throw exceptions.apply(error);
    }
  }

  /** Whether each write must be followed to its end. */
  boolean watchesWrites() throws SQLException {
    lock.lock();
    try {
      return session.watchesWrites();
    } catch (DatabaseError error) {
      throw exceptions.apply(error);
    } finally {
      lock.unlock();
    }
  }

  private boolean watches(Command query) throws SQLException {
    return !query.work().calls().isEmpty() && call(() -> session.watches(query));
  }

  /** Runs a method of the connection that controls its transaction. */
  void execute(Recognised.Action action, SqlWork.Step vendors) throws SQLException {
    execute(Command.of(action), SqlWork.of(vendors));
  }

  /** Notes the failure of something that the vendor did past the session. */
  void failed(SQLException failure) throws SQLException {
    run(() -> session.failed(errorOf(failure)));
  }

  /** Whether a transaction is open. On SQLite a savepoint is about to begin one, so it is. */
  boolean beginForSavepoint(SqlWork.Step begin) throws SQLException, DatabaseError {
    if (control.inTransaction()) {
      return true;
    }
    boolean begins = dialect.has(Trait.SAVEPOINT_BEGINS_TRANSACTION);
    if (begins) {
      begin.run();
    }
    return begins;
  }

  void close() throws SQLException {
    // Another thread may close a connection in order to end a call that hangs.
    if (!lock.tryLock()) {
      vendor.close();
      closedUnderCall();
      return;
    }
    try (vendor) {
      run(this::closeSession);
      // A pool keeps the session, and not every pool closes its statements.
      backend.sessionChanged();
      spools.removeAll();
    } finally {
      lock.unlock();
    }
  }

  /** Clears up after the vendor's connection is gone: now, or as the running call ends. */
  void closedUnderCall() {
    closed = true;
    if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
      try {
        session.closeAfterLoss();
        spools.removeAll();
      } finally {
        lock.unlock();
      }
    }
  }

  private void warn(Reject reject) {
    if (session.options().warnings()) {
      warned.add(reject);
    }
  }

  private void beforeRead(Command query) throws SQLException {
    lock.lock();
    try {
      if (session.followsReads()) {
        session.beforeRead(query);
      }
    } catch (DatabaseError error) {
      throw exceptions.apply(error);
    } finally {
      lock.unlock();
    }
  }

  private <T> @Nullable T executeInCall(Command command, SqlWork<T> vendors)
      throws SQLException, DatabaseError {
    Recognised.Control meaning = command.control();
    if (meaning != null && executeOutermostSavepoint(meaning)) {
      return null;
    }
    if (meaning != null
        && meaning.savepoint() != null
        && meaning.action() != Recognised.Action.ROLLBACK_TO_SAVEPOINT
        && habits.knowsAborted(vendor)) {
      // The database refuses it, and the savepoints stay as they are.
      return vendors.run();
    }
    Ticket ticket = session.before(command);
    if (!ticket.forwards()) {
      return null;
    }
    if (command.has(SideEffect.CHANGES_SYNTAX)) {
      texts.invalidateSyntax();
    }
    if (meaning != null && meaning.action() == Recognised.Action.UNTRACEABLE) {
      control.loseTrack();
    }
    boolean wasAutoCommit = meaning != null && control.autoCommit();
    T result;
    try {
      result = vendors.run();
    } catch (SQLException failure) {
      session.after(ticket, errorOf(failure));
      throw failure;
    } catch (DatabaseError failure) {
      session.after(ticket, failure);
      throw failure;
    } catch (RuntimeException unforeseen) {
      session.rollBackOwn();
      throw unforeseen;
    }
    session.after(ticket, null);
    if (meaning != null) {
      control.follow(meaning.action(), command.sql(), wasAutoCommit);
    }
    return result;
  }

  /** Carries out a savepoint's command that also begins or commits a transaction. */
  private boolean executeOutermostSavepoint(Recognised.Control command)
      throws SQLException, DatabaseError {
    Identifier name = command.savepoint();
    if (name == null) {
      return false;
    }
    if (command.action() == Recognised.Action.SAVEPOINT) {
      boolean begins = !control.inTransaction() && beginForSavepoint(control::begin);
      if (begins) {
        outermostSavepoint = session.setSavepoint(name);
      }
      return begins;
    }
    boolean commits =
        command.action() == Recognised.Action.RELEASE_SAVEPOINT
            && outermostSavepoint != null
            && outermostSavepoint.equals(session.savepoint(name));
    if (commits) {
      executeInCall(Command.of(Recognised.Action.COMMIT), SqlWork.of(() -> control.end(true)));
    }
    return commits;
  }

  /** Of a batch's chain of exceptions, the one that ends the transaction, or else the first. */
  private DatabaseError errorOf(SQLException failure) {
    for (SQLException each = failure; each != null; each = each.getNextException()) {
      DatabaseError error = JdbcErrors.of(each);
      if (dialect.endsTransaction(error)) {
        return error;
      }
    }
    return JdbcErrors.of(failure);
  }

  private void handBackAfterFailure() {
    try {
      backend.handBack();
    } catch (DatabaseError aborted) {
      // Only a rollback can follow, and the first failure says more.
    }
  }

  private void closeSession() {
    try {
      if (lent) {
        session.returned();
      }
    } catch (DatabaseError abortedOrLost) {
      // Closing tries again, after a rollback.
    }
    session.close();
  }
}
