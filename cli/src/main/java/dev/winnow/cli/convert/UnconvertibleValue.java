package dev.winnow.cli.convert;

import dev.winnow.internal.dialect.ErrorCode;

/** A text is no value of its column. The message follows the column's name, and quotes no value. */
public final class UnconvertibleValue extends Exception {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  UnconvertibleValue(String why) {
    this(ErrorCode.BAD_VALUE, why);
  }

  UnconvertibleValue(ErrorCode code, String why) {
    super(why, null, false, false);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }
}
