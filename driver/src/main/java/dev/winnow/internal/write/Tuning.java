package dev.winnow.internal.write;

/**
 * When each fast path pays. None changes a result, and the tests prove that by forcing each one on
 * with the system property {@code winnow.internal.path}.
 */
public enum Tuning {
  AUTOMATIC(10_000, 64, 64),
  ROW_BY_ROW(1, Tuning.NEVER, Tuning.NEVER),
  VENDOR_BATCH(10_000, Tuning.NEVER, Tuning.NEVER),
  MERGED(10_000, Tuning.NEVER, Tuning.NEVER),
  COPY(10_000, 2, Tuning.NEVER),
  SCREENED(10_000, 64, 1);

  private static final int NEVER = Integer.MAX_VALUE;

  final int mostRows;
  final int fewestToCopy;
  final int fewestToScreen;

  Tuning(int mostRows, int fewestToCopy, int fewestToScreen) {
    this.mostRows = mostRows;
    this.fewestToCopy = fewestToCopy;
    this.fewestToScreen = fewestToScreen;
  }

  public static Tuning chosen() {
    return valueOf(System.getProperty("winnow.internal.path", AUTOMATIC.name()));
  }

  boolean merges() {
    return this != VENDOR_BATCH;
  }

  boolean alwaysScreens() {
    return this == SCREENED;
  }
}
