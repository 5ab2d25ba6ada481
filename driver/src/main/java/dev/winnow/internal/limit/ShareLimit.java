package dev.winnow.internal.limit;

import java.math.BigDecimal;

/** Judges the share of errors among the rows, one complete hierarchy after another. */
final class ShareLimit {
  private final BigDecimal share;
  private final long minRows;
  private long rows;
  private long errors;
  private long othersRows;
  private long othersErrors;

  ShareLimit(BigDecimal percent, long minRows) {
    this.share = percent.movePointLeft(2);
    this.minRows = minRows;
  }

  /** Adds a complete hierarchy, and tells whether it is the cut. */
  boolean exceededBy(long hierarchyRows, long hierarchyErrors) {
    rows += hierarchyRows;
    errors += hierarchyErrors;
    return rows >= minRows && errors > tolerated(rows);
  }

  /** Sets the rows and errors of other writers, which come before all of these. */
  void others(long theirRows, long theirErrors) {
    rows += theirRows - othersRows;
    errors += theirErrors - othersErrors;
    othersRows = theirRows;
    othersErrors = theirErrors;
  }

  /** How many more errors are certain not to pass the limit. */
  long headroom() {
    return Math.max(0, tolerated(Math.max(rows, minRows)) - errors);
  }

  /**
   * How many more good rows are certain not to be the cut: only the first that is judged can be.
   */
  long safeRows() {
    return rows < minRows ? minRows - rows - 1 : errors > tolerated(rows + 1) ? 0 : Long.MAX_VALUE;
  }

  void restart() {
    others(0, 0);
    rows = 0;
    errors = 0;
  }

  private long tolerated(long amongRows) {
    return share.multiply(BigDecimal.valueOf(amongRows)).longValue();
  }
}
