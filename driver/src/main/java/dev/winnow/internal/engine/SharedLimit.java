package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.Run;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps this connection's limit in step with its run. Without a run it does nothing. */
final class SharedLimit {
  private static final int MAX_ROWS_UNCHECKED = 10_000;
  private static final long MAX_NANOS_UNCHECKED = TimeUnit.SECONDS.toNanos(1);

  private final Session session;
  private final Limits limits;
  private final @Nullable String name;
  private @Nullable Run run;
  private Limits.Tally told = Limits.Tally.ZERO;
  private long rowsUnchecked;
  private long checkedAt;
  private boolean lastCallHadErrors;
  private boolean syncFailed;
  private boolean stopped;

  SharedLimit(Session session) {
    this.session = session;
    this.limits = session.limits;
    this.name = session.options.run();
  }

  /** The id of the run that this connection's errors count in, if any. */
  @Nullable String runId() {
    return run == null ? null : run.id();
  }

  /** Whether the run needs to know of good rows too. */
  boolean sharesRows() {
    return name != null && session.options.percentLimit() != null;
  }

  /** Comes before the rows of a call. Clean calls share one look at the run. */
  void beforeRows(Transaction transaction, int rows, boolean first) throws DatabaseError, StopDue {
    if (name == null) {
      return;
    }
    rowsUnchecked += rows;
    if (first
        || lastCallHadErrors
        || rowsUnchecked >= MAX_ROWS_UNCHECKED
        || System.nanoTime() - checkedAt > MAX_NANOS_UNCHECKED) {
      check(transaction);
    } else {
      limits.invalidateRunCount();
    }
    lastCallHadErrors = false;
  }

  /** Comes before an error is charged, which needs the others' count as it is now. */
  void beforeError() throws DatabaseError {
    if (name != null && limits.runCountStale()) {
      limits.runHasErrors(sync(null).errors());
    }
  }

  /** Tells the run of a call's errors. */
  void afterRows(Transaction transaction) throws DatabaseError, StopDue {
    if (hasUntoldErrors()) {
      lastCallHadErrors = true;
      check(transaction);
    }
  }

  /** Comes before the errors that only a commit brings out. */
  void beforeCompletion(Transaction transaction) throws DatabaseError {
    if (name != null && (transaction.held > 0 || transaction.deferred())) {
      limits.runHas(tally(sync(null)));
    }
  }

  /** Exchanges counts with the run, and stops at the first open hierarchy if that has stopped. */
  void check(Transaction transaction) throws DatabaseError, StopDue {
    if (name == null) {
      return;
    }
    Cut own = limits.cut();
    Run.Standing standing = sync(own == null ? null : own.reason());
    // A cut of its own stops this connection, once the hierarchies before it are complete.
    if (own != null) {
      return;
    }
    limits.runHas(tally(standing));
    String reason = standing.stopReason();
    reason = reason != null ? reason : limits.exceededBy(standing.errors());
    if (reason != null) {
      limits.cutAt(
          new Cut(
              transaction.firstUnsettled(),
              transaction.hierarchies.firstOpenLabel(),
              reason,
              null));
      throw new StopDue();
    }
  }

  /** Stops the run for everyone, and words that for the exception; null without a run. */
  @Nullable String stop(String reason) throws DatabaseError {
    return name == null
        ? null
        : "Run %s has %d errors in all, and stays stopped until 'winnow runs reset'."
            .formatted(name, sync(reason).errors());
  }

  /** Takes back an error whose row is being sent again. A run that has stopped keeps its count. */
  void withdrawError() {
    if (run != null && !stopped) {
      run.add(-1, 0);
    }
  }

  /** Tells of errors that a failed call left untold. The transaction is gone either way. */
  void transactionEnded() {
    try {
      if (hasUntoldErrors()) {
        sync(null);
      }
    } catch (DatabaseError toldWithTheNextCall) {
      RejectRecorder.LOG.log(
          System.Logger.Level.WARNING, "Run " + name + " could not be told of some errors.");
    }
  }

  /** Makes this connection a new writer, for a new pass. */
  void restart() {
    run = null;
    told = limits.tally();
  }

  private boolean hasUntoldErrors() {
    return name != null && (syncFailed || limits.tally().errors() != told.errors());
  }

  private Run.Standing sync(@Nullable String stopReason) throws DatabaseError {
    if (run == null) {
      OwnStores stores = session.stores;
      run = new Run(Objects.requireNonNull(name), session.dialect, stores.side, stores.checkpoint);
    }
    Limits.Tally news = limits.tally().minus(told);
    told = limits.tally();
    run.add(news.errors(), sharesRows() ? news.rows() : 0);
    syncFailed = true;
    Run.Standing standing = run.sync(stopReason);
    syncFailed = false;
    stopped = standing.stopReason() != null;
    rowsUnchecked = 0;
    checkedAt = System.nanoTime();
    return standing;
  }

  private static Limits.Tally tally(Run.Standing standing) {
    return new Limits.Tally(standing.errors(), standing.rows());
  }
}
