package dev.winnow.cli.records;

/** A stored record is spoiled. The message completes a sentence about it, and quotes no value. */
public final class Unreadable extends Exception {
  private static final long serialVersionUID = 1L;

  Unreadable(String why) {
    super(why);
  }
}
