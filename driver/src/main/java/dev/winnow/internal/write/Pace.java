package dev.winnow.internal.write;

/** Chooses how many rows to try at once, from the failures seen so far. */
final class Pace {
  private int window = Integer.MAX_VALUE;
  // The next rows, of which at least one is known to fail; 0 if none is.
  private int suspects;
  private long sinceRefusal;
  private double usualGap = Integer.MAX_VALUE;

  int window() {
    return suspects > 0 ? Math.min(window, Math.max(1, suspects / 2)) : window;
  }

  /** A new call starts whole, so that a clean statement is never split. */
  void restart() {
    window = Integer.MAX_VALUE;
    suspects = 0;
  }

  void failed(int rows) {
    suspects = rows;
    window = Math.min(window, halfTheGap());
  }

  void accepted(int rows) {
    sinceRefusal += rows;
    suspects = Math.max(0, suspects - rows);
    // Among dense errors, two rows together mostly fail: grow only once the data looks cleaner.
    window = (int) Math.min(Integer.MAX_VALUE, Math.max(window, sinceRefusal / 2));
  }

  void refused() {
    usualGap = usualGap == Integer.MAX_VALUE ? sinceRefusal : 0.75 * usualGap + 0.25 * sinceRefusal;
    sinceRefusal = 0;
    suspects = 0;
    window = halfTheGap();
  }

  private int halfTheGap() {
    return (int) Math.max(1, Math.max(usualGap, (double) sinceRefusal) / 2);
  }
}
