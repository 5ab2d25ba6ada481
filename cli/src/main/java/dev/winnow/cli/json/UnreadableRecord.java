package dev.winnow.cli.json;

/** A stored record is spoiled. The message completes a sentence about it, and quotes no value. */
public final class UnreadableRecord extends Exception {
  private static final long serialVersionUID = 1L;

  public UnreadableRecord(String why) {
    super(why);
  }
}
