package dev.winnow.internal.sql;

/** Ends the reading of an INSERT. It has no stack trace, since such statements are common. */
final class NotUnderstood extends RuntimeException {

  private static final long serialVersionUID = 1;

  NotUnderstood() {
    super(null, null, false, false);
  }

  static void require(boolean understood) {
    if (!understood) {
      throw new NotUnderstood();
    }
  }
}
