package dev.winnow.it.model.program;

/** A way in which a program's run departs from the contract. */
final class Finding extends RuntimeException {
  private static final long serialVersionUID = 1;

  enum Kind {
    /** A step succeeded that had to fail. */
    HARM,
    /** A step failed without a ground, or without its SQLState and remedy. */
    NEEDLESS_REFUSAL,
    /** Rows, keys or a count are not the model's. */
    WRONG_RESULT
  }

  private final String title;

  Finding(Kind kind, Object what, Object detail) {
    super(kind + ": " + what + ": " + detail, detail instanceof Throwable cause ? cause : null);
    this.title = kind + ": " + what;
  }

  /** The same for findings that are alike. */
  String title() {
    return title;
  }
}
