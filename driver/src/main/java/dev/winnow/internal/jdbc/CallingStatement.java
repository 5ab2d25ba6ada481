package dev.winnow.internal.jdbc;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The application's statement on whose behalf Winnow's own run: its settings and its warnings. */
public final class CallingStatement {
  /** Work on the database that another thread can stop. */
  interface Cancellable {
    void cancel() throws SQLException;
  }

  private final int timeoutSeconds;
  private final long startedAt;
  private final boolean escapeProcessing;
  private volatile boolean cancelled;
  private volatile @Nullable Cancellable running;
  private @Nullable SQLWarning warnings;
  private @Nullable SQLWarning lastWarning;
  private @Nullable SQLWarning latest;
  // If not, the next statement tries the same rows again, and its warnings take their place.
  private boolean latestStay;

  /**
   * Starts the clock.
   *
   * @param timeoutSeconds for the whole call; 0 for none
   */
  public CallingStatement(int timeoutSeconds, boolean escapeProcessing) {
    this.timeoutSeconds = timeoutSeconds;
    this.startedAt = timeoutSeconds > 0 ? System.nanoTime() : 0;
    this.escapeProcessing = escapeProcessing;
  }

  /** Stops the running insert, and those still to come. Any thread may call it. */
  public void cancel() throws SQLException {
    cancelled = true;
    Cancellable work = running;
    if (work != null) {
      work.cancel();
    }
  }

  /** What the database said of the call's rows, once the call has ended. */
  public @Nullable SQLWarning warnings() {
    append(latest);
    latest = null;
    return warnings;
  }

  boolean escapeProcessing() {
    return escapeProcessing;
  }

  /** The seconds that the next statement may take; 0 for no limit. */
  int secondsLeft() throws SQLException {
    if (cancelled) {
      throw new SQLException("The statement was cancelled.", "HY008");
    }
    if (timeoutSeconds == 0) {
      return 0;
    }
    long left = timeoutSeconds - TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedAt);
    if (left <= 0) {
      throw new SQLTimeoutException(
          "The statement took more than its " + timeoutSeconds + " seconds.", "HYT00");
    }
    return (int) left;
  }

  boolean timed() {
    return timeoutSeconds > 0;
  }

  void runs(@Nullable Cancellable work) {
    running = work;
  }

  /**
   * Follows a statement that has succeeded.
   *
   * @param all whether they come with its answer. Otherwise they cost a query, and the first
   *     statement's must do.
   */
  void takeWarnings(Statement statement, boolean all) throws SQLException {
    settleLatest();
    latest = all || warnings == null ? statement.getWarnings() : null;
    latestStay = true;
  }

  /** The latest statement is about to be rolled back. */
  void undone() {
    latestStay = false;
  }

  void takeWarningsOfFailure(Statement statement) {
    settleLatest();
    try {
      latest = statement.getWarnings();
    } catch (SQLException goneWithItsConnection) {
      latest = null;
    }
  }

  private void settleLatest() {
    append(latestStay ? latest : null);
    latest = null;
    latestStay = false;
  }

  private void append(@Nullable SQLWarning more) {
    if (lastWarning == null) {
      warnings = more;
    } else if (more != null) {
      lastWarning.setNextWarning(more);
    }
    for (SQLWarning each = more; each != null; each = each.getNextWarning()) {
      lastWarning = each;
    }
  }
}
