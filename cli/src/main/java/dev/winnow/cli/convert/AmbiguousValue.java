package dev.winnow.cli.convert;

/** A text can be read in two ways, and only the user can say which. The message names the flag. */
public final class AmbiguousValue extends Exception {
  private static final long serialVersionUID = 1L;

  public AmbiguousValue(String readingsAndRemedy) {
    super(readingsAndRemedy, null, false, false);
  }
}
