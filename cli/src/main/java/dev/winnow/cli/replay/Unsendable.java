package dev.winnow.cli.replay;

/** One record cannot be sent. The message says why and what to do, and quotes no value. */
final class Unsendable extends Exception {
  private static final long serialVersionUID = 1L;

  Unsendable(String why) {
    super(why, null, false, false);
  }
}
