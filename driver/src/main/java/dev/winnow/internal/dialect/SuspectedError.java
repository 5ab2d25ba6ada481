package dev.winnow.internal.dialect;

/**
 * An error that a row's value can cause, but the statement or a trigger too. It is the row's only
 * if its values give the same error on their own.
 *
 * @param computed whether working with a value can raise it; else only reading its text counts
 */
public record SuspectedError(ErrorCode code, boolean computed) {
  /** A type's own complaint about its input, with a code that usually means a wrong statement. */
  public static final SuspectedError OF_INPUT = new SuspectedError(ErrorCode.BAD_VALUE, false);

  /** What the SQL standard calls a data exception. */
  public static final SuspectedError OF_DATA = new SuspectedError(ErrorCode.BAD_VALUE, true);

  public static final SuspectedError OVERFLOW = new SuspectedError(ErrorCode.OUT_OF_RANGE, true);
}
