package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.ledger.Run;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.limit.Limits;
import dev.winnow.internal.options.Options;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Keeps this connection's limit in step with its run. Without a run it does nothing. */
public final class SharedLimit {
  private static final int MAX_ROWS_UNCHECKED = 10_000;
  private static final long MAX_NANOS_UNCHECKED = TimeUnit.SECONDS.toNanos(1);

  private final OwnStores stores;
  private final Limits limits;
  private final @Nullable String name;
  private final boolean judgesShare;
  private @Nullable Run run;
  private Limits.Tally told = Limits.Tally.ZERO;
  private long rowsUnchecked;
  private long checkedAt;
  private boolean lastCallHadErrors;
  private boolean syncFailed;
  private boolean runStopped;

  SharedLimit(Options options, Limits limits, OwnStores stores) {
    this.stores = stores;
    this.limits = limits;
    this.name = options.run();
    this.judgesShare = options.percentLimit() != null;
  }

  /** The id of the run that this connection's errors count in, if any. */
  public @Nullable String runId() {
    return run == null ? null : run.id();
  }

  /** Whether the run needs to know of good rows too. */
  public boolean sharesRows() {
    return name != null && judgesShare;
  }

  /** Comes before the rows of a call. Clean calls share one look at the run. */
  public void beforeRows(Hierarchies hierarchies, int rows, boolean first)
      throws DatabaseError, StopDue {
    if (name == null) {
      return;
    }
    rowsUnchecked += rows;
    if (first
        || lastCallHadErrors
        || rowsUnchecked >= MAX_ROWS_UNCHECKED
        || System.nanoTime() - checkedAt > MAX_NANOS_UNCHECKED) {
      check(hierarchies);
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
  public void afterRows(Hierarchies hierarchies) throws DatabaseError, StopDue {
    if (hasUntoldErrors()) {
      lastCallHadErrors = true;
      check(hierarchies);
    }
  }

  /** Comes before the errors that only a commit brings out. */
  public void beforeLateErrors() throws DatabaseError {
    if (name != null) {
      limits.runHas(tally(sync(null)));
    }
  }

  /** Exchanges counts with the run, and stops at the first open hierarchy if that has stopped. */
  public void check(Hierarchies hierarchies) throws DatabaseError, StopDue {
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
          new Cut(hierarchies.firstUnsettled(), hierarchies.firstOpenLabel(), reason, null));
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
  public void withdrawError() {
    if (run != null && !runStopped) {
      run.add(-1, 0);
    }
  }

  /** Tells of errors that a failed call left untold. The transaction is gone either way. */
  public void transactionEnded() {
    try {
      if (hasUntoldErrors()) {
        sync(null);
      }
    } catch (DatabaseError toldWithTheNextCall) {
      System.getLogger("dev.winnow")
          .log(System.Logger.Level.WARNING, "Run " + name + " could not be told of some errors.");
    }
  }

  /** Makes this connection a new writer, for a new pass. */
  public void restart() {
    run = null;
    told = limits.tally();
  }

  private boolean hasUntoldErrors() {
    return name != null && (syncFailed || limits.tally().errors() != told.errors());
  }

  private Run.Standing sync(@Nullable String stopReason) throws DatabaseError {
    if (run == null) {
      run = stores.joinRun(Objects.requireNonNull(name));
    }
    Limits.Tally news = limits.tally().minus(told);
    told = limits.tally();
    run.add(news.errors(), sharesRows() ? news.rows() : 0);
    syncFailed = true;
    Run.Standing standing = run.sync(stopReason);
    syncFailed = false;
    runStopped = standing.stopReason() != null;
    rowsUnchecked = 0;
    checkedAt = System.nanoTime();
    return standing;
  }

  private static Limits.Tally tally(Run.Standing standing) {
    return new Limits.Tally(standing.errors(), standing.rows());
  }
}
