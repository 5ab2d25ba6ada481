package dev.winnow.proxy.postgres.message;

import java.io.IOException;

/** Ends a connection with a FATAL error that tells the client why. */
public class FatalError extends IOException {
  public static final String SERVER_LOST =
      "The proxy lost its connection to the database, which rolls back what was not committed.";

  private static final long serialVersionUID = 1L;

  private final String state;

  public FatalError(String state, String message) {
    super(message);
    this.state = state;
  }

  public String state() {
    return state;
  }
}
