package dev.winnow.internal.backend;

import org.jspecify.annotations.Nullable;

/** A failure of the database or of its client, as state, code and message. */
public final class DatabaseError extends Exception {
  private static final long serialVersionUID = 1L;

  /** Where the failure arose. */
  public enum Origin {
    /** In running a statement. */
    EXECUTION,
    /** In turning one value into a parameter, before anything was sent. */
    BINDING,
    /** In Winnow's check for values that the client would send changed. */
    GUARD,
    /** In matching the answer to the rows: they must be written again, fewer at a time. */
    ALIGNMENT
  }

  /**
   * What the error carries beside its message, where the protocol has fields for it.
   *
   * @param table the name of the table that refused
   * @param constraint the name of the violated constraint
   * @param column the name of the column
   * @param position where in the statement's text the fault lies, from 1; 0 if not given
   */
  public record Detail(
      @Nullable String table, @Nullable String constraint, @Nullable String column, int position) {
    public static final Detail NONE = new Detail(null, null, null, 0);
  }

  /**
   * The parts of one of Winnow's own messages, for a front that words its own. Neither has a full
   * stop at its end.
   *
   * @param event what happened; for the stop, where and why
   * @param remedy what any user can do about it; empty if that depends on the front
   */
  public record Parts(String event, String remedy) {}

  private final Origin origin;
  private final @Nullable String state;
  private final int code;
  private final transient Detail detail;
  private transient @Nullable Parts parts;
  private int valuePosition = -1;
  private int rowIndex = -1;
  private boolean transactionLost;

  /**
   * Creates an error.
   *
   * @param code the vendor's code; for SQLite, the extended result code
   * @param cause what the front end throws to the application if the error is fatal
   */
  public DatabaseError(
      Origin origin,
      @Nullable String state,
      int code,
      String message,
      Detail detail,
      @Nullable Throwable cause) {
    super(message, cause, true, false);
    this.origin = origin;
    this.state = state;
    this.code = code;
    this.detail = detail;
  }

  /** A failure that Winnow itself raises, with one of its own SQLStates. */
  public static DatabaseError own(String state, String message) {
    return of(state, 0, message, null);
  }

  /** A failure in running a statement, which has no detail. */
  public static DatabaseError of(
      String state, int code, String message, @Nullable Throwable cause) {
    return new DatabaseError(Origin.EXECUTION, state, code, message, Detail.NONE, cause);
  }

  public static DatabaseError misconfigured(String message) {
    return own(SqlStates.CONFIGURATION, message);
  }

  public static DatabaseError refused(String message) {
    return own(SqlStates.REFUSED, message);
  }

  public static DatabaseError tooLarge(String message) {
    return own(SqlStates.TOO_LARGE, message);
  }

  /** The database's answer cannot be matched with the rows, so fewer must be sent at once. */
  public static DatabaseError unaligned() {
    String message = "The answer cannot be matched with its rows.";
    return new DatabaseError(Origin.ALIGNMENT, null, 0, message, Detail.NONE, null);
  }

  /** The same for a reason of Winnow's own. */
  public static DatabaseError unaligned(String reason) {
    return new DatabaseError(Origin.ALIGNMENT, SqlStates.REFUSED, 0, reason, Detail.NONE, null);
  }

  public DatabaseError withParts(String event, String remedy) {
    parts = new Parts(event, remedy);
    return this;
  }

  /** Null if the message is all there is. */
  public @Nullable Parts parts() {
    return parts;
  }

  /** Notes which of its row's values, from 0, the client failed on. */
  public DatabaseError atValue(int position) {
    valuePosition = position;
    return this;
  }

  /** The position of the value that the client failed on, or -1. */
  public int valuePosition() {
    return valuePosition;
  }

  /** Notes which of the rows, from 0, the error names. It is only a hint. */
  public DatabaseError atRow(int index) {
    rowIndex = index;
    return this;
  }

  /** The row that the error names, or -1. */
  public int rowIndex() {
    return rowIndex;
  }

  /** Notes that the transaction cannot go on, whatever the error's code suggests. */
  public DatabaseError losingTransaction() {
    transactionLost = true;
    return this;
  }

  public boolean transactionLost() {
    return transactionLost;
  }

  public Origin origin() {
    return origin;
  }

  /** The SQLState, or an empty string where the vendor gives none. */
  public String state() {
    return state == null ? "" : state;
  }

  public int code() {
    return code;
  }

  /** The vendor's message. It may hold row values, so it never goes into a log. */
  public String message() {
    return String.valueOf(getMessage());
  }

  public Detail detail() {
    return detail;
  }
}
