package dev.winnow.internal.options;

/**
 * When each fast path pays. None changes a result, and the tests prove that by forcing each one on
 * for a connection, with {@link Option#WRITE_PATH}.
 */
public enum WritePath {
  AUTOMATIC(10_000, 8, 4_000, 64),
  ROW_BY_ROW(1, WritePath.NEVER, WritePath.NEVER, WritePath.NEVER),
  VENDOR_BATCH(10_000, WritePath.NEVER, WritePath.NEVER, WritePath.NEVER),
  MERGED(10_000, WritePath.NEVER, WritePath.NEVER, WritePath.NEVER),
  COPY(10_000, WritePath.NEVER, 2, WritePath.NEVER),
  /** The screen, and then an insert. */
  SCREENED(10_000, 2, 4_000, 1),
  /** The screen and the insert as one statement. */
  FILTERED(10_000, 2, WritePath.NEVER, 1);

  private static final int NEVER = Integer.MAX_VALUE;
  private static final int MIN_ROWS_TO_COPY_UNFORESEEN = 64;

  public final int maxRows;
  public final int minRowsForArrays;
  private final int minRowsToCopy;
  public final int minRowsToScreen;

  WritePath(int maxRows, int minRowsForArrays, int minRowsToCopy, int minRowsToScreen) {
    this.maxRows = maxRows;
    this.minRowsForArrays = minRowsForArrays;
    this.minRowsToCopy = minRowsToCopy;
    this.minRowsToScreen = minRowsToScreen;
  }

  public int minRowsToCopy(boolean errorsForeseen) {
    return errorsForeseen || this != AUTOMATIC ? minRowsToCopy : MIN_ROWS_TO_COPY_UNFORESEEN;
  }

  public boolean merges() {
    return this != VENDOR_BATCH;
  }

  public boolean alwaysScreens() {
    return this == SCREENED || this == FILTERED;
  }

  public boolean filters() {
    return this != SCREENED;
  }
}
