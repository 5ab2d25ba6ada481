package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.answer.SkippedEntities;
import dev.winnow.internal.answer.UpdateCounts;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.binding.Spools;
import dev.winnow.internal.binding.ValueCopier;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.jdbc.TransactionControl;
import dev.winnow.internal.metrics.JmxRegistration;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.vendor.Dialects;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The parts behind one connection, and the lock under which they are used. */
final class ConnectionContext {
  final Connection vendor;
  final Dialect dialect;
  final JdbcBackend backend;
  final TransactionControl control;
  final Load load;
  final boolean checkpointed;
  final StatementTexts texts;
  final ValueCopier valueCopier = new ValueCopier();
  final Spools spools = new Spools();
  final Transactions transactions;
  final SavepointCalls savepoints;
  final Inserts inserts;
  final OtherStatements others;
  final UpdateCounts counts;
  final SkippedEntities skippedEntities = new SkippedEntities();
  final RejectWarnings warnings = new RejectWarnings();
  // Not a monitor, which would pin a virtual thread for as long as the database takes.
  final ReentrantLock lock = new ReentrantLock();
  private RejectWarnings warned = warnings;
  private boolean changedInTransaction;
  private volatile boolean closed;

  /**
   * Reads what the session is like.
   *
   * @param more where another connection to the same database comes from
   * @param ofLender what a data source's connections share; null unless one gave this connection,
   *     and so may have enlisted it in a transaction
   */
  ConnectionContext(
      Connection vendor, JdbcSessions.Source more, Options options, @Nullable Set<String> ofLender)
      throws SQLException, DatabaseError {
    boolean lent = ofLender != null;
    this.vendor = vendor;
    this.dialect = Dialects.of(new JdbcCatalog(vendor).product());
    this.backend = new JdbcBackend(vendor, dialect);
    this.control = backend.control();
    this.load = new Load(backend, new JdbcSessions(vendor, more, dialect, lent), dialect, options);
    this.checkpointed = options.checkpoint() != null;
    this.texts = new StatementTexts(dialect, backend, options.tables(), load);
    this.counts = new UpdateCounts(options.skippedRowCount());
    this.inserts = new Inserts(this, lent);
    this.transactions = new Transactions(this);
    this.savepoints = new SavepointCalls(this);
    this.others = new OtherStatements(this);
    if (options.warnings()) {
      load.listeners().add(reject -> warned.add(reject));
    }
    // A query would begin a transaction, after which the application could not make it read-only.
    if (vendor.getAutoCommit()) {
      texts.readSyntax();
      dialect.prepareSession(backend);
    } else {
      others.doubtSyntax();
    }
    load.upkeep().setUp(vendor.getAutoCommit(), ofLender == null ? new HashSet<>() : ofLender);
    JmxRegistration.begin();
  }

  /** Sends the running call's warnings to its statement, and not to the connection. */
  void warn(RejectWarnings ofStatement) {
    warned = ofStatement;
  }

  /** Does what one call of the application asks, and closes its accounts. */
  <T> T call(SqlWork<T> work) throws SQLException {
    lock.lock();
    try {
      T result = work.run();
      backend.handBack();
      return result;
    } catch (DatabaseError error) {
      throw Failures.of(error);
    } finally {
      try {
        handBackAfterFailure();
        load.endCall();
        if (!load.active()) {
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

  /** Clears up after the vendor's connection is gone: now, or as the running call ends. */
  void closedUnderCall() {
    closed = true;
    if (!lock.isHeldByCurrentThread() && lock.tryLock()) {
      try {
        load.rolledBack();
        load.endCall();
        spools.removeAll();
        load.upkeep().closeAfterLoss();
      } catch (DatabaseError alsoLost) {
        // The database lets go of the checkpoint itself.
      } finally {
        lock.unlock();
      }
    }
  }

  void run(SqlWork.Step step) throws SQLException {
    call(
        () -> {
          step.run();
          return true;
        });
  }

  <T> T locked(Supplier<T> reading) {
    lock.lock();
    try {
      return reading.get();
    } finally {
      lock.unlock();
    }
  }

  /** Tables, or what their names mean, may have changed. */
  void schemaChanged() {
    forgetSchema();
    changedInTransaction = true;
  }

  /** A rollback undoes some such changes, and a commit ends a local setting. */
  void changesMayBeUndone(boolean transactionEnded) {
    if (changedInTransaction) {
      forgetSchema();
      changedInTransaction = !transactionEnded;
    }
  }

  private void handBackAfterFailure() {
    try {
      backend.handBack();
    } catch (DatabaseError aborted) {
      // Only a rollback can follow, and the first failure says more.
    }
  }

  private void forgetSchema() {
    load.other().schemaChanged();
    backend.sessionChanged();
    texts.forget();
  }
}
