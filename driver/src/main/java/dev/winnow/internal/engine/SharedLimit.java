package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.ledger.ProcessWindow;
import dev.winnow.internal.ledger.Run;
import dev.winnow.internal.ledger.SharedCount;
import dev.winnow.internal.ledger.Window;
import dev.winnow.internal.limit.Cut;
import dev.winnow.internal.limit.Limits;
import dev.winnow.internal.options.Option;
import dev.winnow.internal.options.Options;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps this connection's limit in step with the count of its run, or of its sliding time. Without
 * either it does nothing.
 */
public final class SharedLimit {
  private static final int MAX_ROWS_UNCHECKED = 10_000;
  private static final long MAX_NANOS_UNCHECKED = TimeUnit.SECONDS.toNanos(1);

  private final OwnStores stores;
  private final Limits limits;
  private final @Nullable String name;
  private final Options options;
  private final LoginSource login;
  private final boolean shared;
  private @Nullable SharedCount count;
  private Limits.Tally told = Limits.Tally.ZERO;
  private long rowsUnchecked;
  private long checkedAt;
  private boolean lastCallHadErrors;
  private boolean syncFailed;
  private boolean runStopped;

  SharedLimit(Options options, Limits limits, OwnStores stores, LoginSource login) {
    this.stores = stores;
    this.limits = limits;
    this.name = options.run();
    this.options = options;
    this.login = login;
    this.shared = name != null || (options.window() != null && limits.any());
  }

  /** The id of the run that this connection's errors count in, if any. */
  public @Nullable String runId() {
    return count instanceof Run run ? run.id() : null;
  }

  /** Whether the run needs to know of good rows too. */
  public boolean sharesRows() {
    return name != null && limits.judgesShare();
  }

  /** Comes before the rows of a call. Clean calls share one look at the run. */
  public void beforeRows(Hierarchies hierarchies, int rows, boolean first)
      throws DatabaseError, StopDue {
    if (!shared) {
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
    if (shared && limits.runCountStale()) {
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
    if (shared) {
      limits.runHas(tally(sync(null)));
    }
  }

  /** Exchanges counts with the run, and stops at the first open hierarchy if that has stopped. */
  public void check(Hierarchies hierarchies) throws DatabaseError, StopDue {
    if (!shared) {
      return;
    }
    Cut own = limits.cut();
    SharedCount.Standing standing = sync(own == null ? null : own.reason());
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

  /** Stops all who share the count, and words that for the exception; null if nobody does. */
  @Nullable String stop(String reason) throws DatabaseError {
    if (!shared) {
      return null;
    }
    long errors = sync(reason).errors();
    if (options.window() == null) {
      return "Run %s has %d errors in all, and stays stopped until 'winnow runs reset'."
          .formatted(name, errors);
    }
    return "Under errorScope=%s, %s have %d errors, and stay stopped until that time has passed since their first stop."
        .formatted(
            options.given().get(Option.ERROR_SCOPE.spelling()),
            name == null
                ? "this process's connections with this URL and user"
                : "the connections of run " + name,
            errors);
  }

  /** Takes back an error whose row is being sent again. A run that has stopped keeps its count. */
  public void withdrawError() {
    if (count != null && !runStopped && options.window() == null) {
      count.add(-1, 0);
    }
  }

  /** Tells of errors that a failed call left untold. The transaction is gone either way. */
  public void transactionEnded() {
    try {
      // A borrowing may end with this transaction, and its good rows count too.
      if (hasUntoldErrors()
          || (options.window() != null && limits.judgesShare() && !limits.tally().equals(told))) {
        sync(null);
      }
    } catch (DatabaseError toldWithTheNextCall) {
      System.getLogger("dev.winnow")
          .log(System.Logger.Level.WARNING, "Run " + name + " could not be told of some errors.");
    }
  }

  /** Makes this connection a new writer, for a new pass. */
  public void restart() {
    count = null;
    told = limits.tally();
  }

  private boolean hasUntoldErrors() {
    return shared && (syncFailed || limits.tally().errors() != told.errors());
  }

  private SharedCount.Standing sync(@Nullable String stopReason) throws DatabaseError {
    if (count == null) {
      count = name != null ? stores.joinRun(name) : joinProcess();
    }
    Limits.Tally news = limits.tally().minus(told);
    told = limits.tally();
    count.add(news.errors(), limits.judgesShare() ? news.rows() : 0);
    syncFailed = true;
    SharedCount.Standing standing = count.sync(stopReason);
    syncFailed = false;
    runStopped = standing.stopReason() != null;
    rowsUnchecked = 0;
    checkedAt = System.nanoTime();
    return standing;
  }

  private SharedCount joinProcess() throws DatabaseError {
    Window window = new Window(Objects.requireNonNull(options.window()));
    // A URL holds its options. A wire client has none, and must not get a new count by setting one.
    String url = login.url();
    Object own =
        url.isEmpty()
            ? Arrays.asList(options.rejectFile(), options.rejectTable())
            : options.given();
    return new ProcessWindow(
        List.of(login.key(), url, window, own),
        window,
        () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
  }

  private static Limits.Tally tally(SharedCount.Standing standing) {
    return new Limits.Tally(standing.errors(), standing.rows());
  }
}
