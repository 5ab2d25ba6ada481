package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Diagnostic;
import org.jspecify.annotations.Nullable;

/** An answer that the server still owes. */
public final class PendingResponse {
  /** The message that was sent. */
  public enum Kind {
    PARSE("1"),
    BIND("2"),
    CLOSE("3"),
    DESCRIBE("Tn"),
    EXECUTE("CIs"),
    QUERY("Z"),
    SYNC("Z");

    private final String lastMessages;

    Kind(String lastMessages) {
      this.lastMessages = lastMessages;
    }

    boolean endsWith(int type) {
      return lastMessages.indexOf(type) >= 0;
    }

    /** Whether the server holds its answer back, and skips to the next Sync if it fails. */
    boolean extended() {
      return this != QUERY && this != SYNC;
    }
  }

  final Kind kind;

  /** Whether the client is not to get the answer's last message. */
  public boolean hidden;

  /** How many characters of the client's text come before the statement. */
  public int shift;

  /** Takes back what the proxy noted of the message, if it fails or is skipped. */
  @Nullable Runnable undo;

  /** Gets the whole answer in the client's place. */
  @Nullable Exchange exchange;

  // Set by the relay, under its lock.
  boolean done;
  boolean awaitsData;
  public @Nullable Diagnostic error;

  public PendingResponse(Kind kind) {
    this.kind = kind;
  }

  public PendingResponse hidden() {
    hidden = true;
    return this;
  }

  public PendingResponse undoneBy(Runnable action) {
    undo = action;
    return this;
  }
}
