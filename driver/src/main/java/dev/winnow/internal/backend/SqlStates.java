package dev.winnow.internal.backend;

/** Winnow's own SQLStates. */
public final class SqlStates {
  /** The load stopped. */
  public static final String STOPPED = "WN001";

  /** An option or the URL is wrong, or a table of Winnow's own cannot be used. */
  public static final String CONFIGURATION = "WN002";

  /** Winnow cannot keep its promises for this table or statement. */
  public static final String REFUSED = "WN003";

  /** Rejects, a run's count or a temporary file cannot be written. */
  public static final String STORAGE = "WN004";

  /** Winnow had to roll back the whole transaction. */
  public static final String ABANDONED = "WN005";

  /** The transaction is past a stated limit. */
  public static final String TOO_LARGE = "WN006";

  /** The checkpoint is in use, or does not fit the input. */
  public static final String CHECKPOINT = "WN007";

  private SqlStates() {}
}
