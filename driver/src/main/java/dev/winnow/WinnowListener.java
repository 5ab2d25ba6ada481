package dev.winnow;

/**
 * Hears of rejects, stops and commits on the calling thread, as the JDBC call that caused them
 * ends. What a listener throws is logged and does not affect the load.
 */
@FunctionalInterface
public interface WinnowListener {
  /** A row's record has been stored. */
  void onReject(Reject reject);

  /** The load has stopped; the caller is about to get SQLState {@code WN001}. */
  default void onStop(Report report) {}

  /**
   * A transaction that held rows of a load has been committed.
   *
   * @param rowsWritten how many of them it stored
   */
  default void onCommit(long rowsWritten) {}
}
