package dev.winnow.internal.options;

/**
 * When each fast path pays. None changes a result, and the tests prove that by forcing each one on
 * for a connection, with {@link Option#WRITE_PATH}.
 */
public enum WritePath {
  AUTOMATIC(10_000, 64, 64),
  ROW_BY_ROW(1, WritePath.NEVER, WritePath.NEVER),
  VENDOR_BATCH(10_000, WritePath.NEVER, WritePath.NEVER),
  MERGED(10_000, WritePath.NEVER, WritePath.NEVER),
  COPY(10_000, 2, WritePath.NEVER),
  SCREENED(10_000, 64, 1);

  private static final int NEVER = Integer.MAX_VALUE;

  public final int maxRows;
  public final int minRowsToCopy;
  public final int minRowsToScreen;

  WritePath(int maxRows, int minRowsToCopy, int minRowsToScreen) {
    this.maxRows = maxRows;
    this.minRowsToCopy = minRowsToCopy;
    this.minRowsToScreen = minRowsToScreen;
  }

  public boolean merges() {
    return this != VENDOR_BATCH;
  }

  public boolean alwaysScreens() {
    return this == SCREENED;
  }
}
