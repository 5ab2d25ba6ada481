package dev.winnow.internal.session;

/**
 * Brackets the steps that are one call of the client's. Brackets may nest. When the outermost
 * closes, the report adds up and the listeners are told, so that they may use the connection.
 */
public final class ClientCall implements AutoCloseable {
  private final Runnable onEnd;
  private int depth;

  ClientCall(Runnable onEnd) {
    this.onEnd = onEnd;
  }

  ClientCall begin() {
    depth++;
    return this;
  }

  @Override
  public void close() {
    if (--depth == 0) {
      onEnd.run();
    }
  }
}
