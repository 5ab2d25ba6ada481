package dev.winnow.cli.convert;

/** A text can be read in two ways, and only the user can say which. The message names the flag. */
public final class Ambiguous extends Exception {
  private static final long serialVersionUID = 1L;

  public Ambiguous(String readingsAndRemedy) {
    super(readingsAndRemedy, null, false, false);
  }
}
