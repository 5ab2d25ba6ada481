package dev.winnow.proxy.postgres.message;

import java.io.IOException;

/** Ends a connection with a FATAL error that tells the client why. */
public final class FatalError extends IOException {
  public static final String SERVER_LOST =
      "The proxy lost its connection to the database, which rolls back what was not committed.";

  private static final long serialVersionUID = 1L;

  private final String state;

  public FatalError(String state, String message) {
    super(message);
    this.state = state;
  }

  public static FatalError serverLost() {
    return new FatalError("08006", SERVER_LOST);
  }

  /** What the client is told of a refusal, or of a message that breaks the protocol. */
  public static Diagnostic reason(IOException failure) {
    return failure instanceof FatalError refused
        ? Diagnostic.fatal(refused.state, String.valueOf(failure.getMessage()))
        : Diagnostic.fatal(
            "08P01", "This is not PostgreSQL's protocol: " + failure.getMessage() + ".");
  }
}
