package dev.winnow.internal.write;

/** Chooses how many rows to try at once, from the failures that came unforeseen. */
final class AdaptiveBatchSize {
  // Where a call costs no round trip, halving loses to going row by row until errors are this rare.
  private static final int GAP_FOR_CHEAP_CALLS = 2_000;

  private final boolean cheapCalls;
  private int window = Integer.MAX_VALUE;
  // The next rows, of which at least one is known to fail; 0 if none is.
  private int suspects;
  private boolean lastSuspectNamed;
  private long sinceRefusal;
  private double averageGap = Integer.MAX_VALUE;

  AdaptiveBatchSize(boolean cheapCalls) {
    this.cheapCalls = cheapCalls;
  }

  int window() {
    if (suspects > 0 && lastSuspectNamed) {
      return Math.max(1, suspects - 1);
    }
    if (oneByOne()) {
      return 1;
    }
    return suspects > 0 ? Math.min(window, Math.max(1, suspects / 2)) : window;
  }

  /** Whether each row is best tried alone, for a good while. */
  boolean oneByOne() {
    return cheapCalls
        && (suspects > 0 || Math.max(averageGap, (double) sinceRefusal) < GAP_FOR_CHEAP_CALLS);
  }

  /** Forgets what was known of the last call's rows. */
  void newRun() {
    suspects = 0;
  }

  /** Makes the next try take all rows, so that a clean statement is not split. */
  void tryAllRows() {
    window = Integer.MAX_VALUE;
    averageGap = Integer.MAX_VALUE;
  }

  /**
   * Notes that rows failed together.
   *
   * @param named whether the error named the last of them, so that the others may well be good
   */
  void failed(int rows, boolean named) {
    suspects = rows;
    lastSuspectNamed = named;
    window = Math.min(window, fitToGap());
  }

  void accepted(int rows) {
    sinceRefusal += rows;
    suspects = Math.max(0, suspects - rows);
    // Among dense errors, two rows together mostly fail: grow only once the data looks cleaner.
    window = (int) Math.min(Integer.MAX_VALUE, Math.max(window, sinceRefusal / 2));
  }

  void refused() {
    averageGap =
        averageGap == Integer.MAX_VALUE ? sinceRefusal : 0.75 * averageGap + 0.25 * sinceRefusal;
    sinceRefusal = 0;
    suspects = 0;
    window = fitToGap();
  }

  /** A failure that names its row wastes little, so larger tries pay. */
  private int fitToGap() {
    double gap = Math.max(averageGap, (double) sinceRefusal);
    return (int) Math.max(1, lastSuspectNamed ? 2 * gap : gap / 2);
  }
}
