package dev.winnow.proxy.postgres.backend;

import dev.winnow.proxy.postgres.message.Diagnostic;
import org.jspecify.annotations.Nullable;

/** An answer that the server still owes, and what is to become of it. */
public final class PendingResponse {
  /** The type of the message that was sent. */
  final int request;

  /** Whether the client is not to get the answer's last message. */
  boolean hidden;

  /** How many characters of the client's text come before the statement. */
  int shift;

  /** Takes back what the proxy noted of the message, if it fails or is skipped. */
  @Nullable Runnable undo;

  /** Gets the whole answer in the client's place. */
  @Nullable Exchange exchange;

  /** Whether it is a COPY whose data must be asked for before any error, and has not been. */
  boolean mustAsk;

  // Set under the lock of the queue.
  boolean awaitsData;
  @Nullable Diagnostic error;

  public PendingResponse(int request) {
    this.request = request;
  }

  public PendingResponse hidden(boolean hides) {
    hidden = hides;
    return this;
  }

  public PendingResponse shiftedBy(int characters) {
    shift = characters;
    return this;
  }

  public PendingResponse asksFirst(boolean asks) {
    mustAsk = asks;
    return this;
  }

  public PendingResponse undoneBy(Runnable action) {
    undo = action;
    return this;
  }

  /** Known once the server has been awaited. */
  public boolean failed() {
    return error != null;
  }

  /** Whether the server holds this answer back, and skips to the next Sync if it fails. */
  boolean extended() {
    return request != 'Q' && request != 'F' && request != 'S';
  }

  boolean endsWith(int type) {
    return switch (request) {
      case 'P' -> type == '1';
      case 'B' -> type == '2';
      case 'C' -> type == '3';
      case 'D' -> type == 'T' || type == 'n';
      case 'E' -> type == 'C' || type == 'I' || type == 's';
      default -> type == 'Z';
    };
  }
}
