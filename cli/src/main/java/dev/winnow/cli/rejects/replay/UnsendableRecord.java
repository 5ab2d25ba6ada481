package dev.winnow.cli.rejects.replay;

/** One record cannot be sent. The message says why and what to do, and quotes no value. */
final class UnsendableRecord extends Exception {
  private static final long serialVersionUID = 1L;

  UnsendableRecord(String why) {
    super(why, null, false, false);
  }
}
