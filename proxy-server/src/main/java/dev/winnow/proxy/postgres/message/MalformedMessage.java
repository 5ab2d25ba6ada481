package dev.winnow.proxy.postgres.message;

/** Bytes that break the protocol. Nothing after them can be trusted. */
public final class MalformedMessage extends FatalError {
  private static final long serialVersionUID = 1L;

  public MalformedMessage(String what) {
    super("08P01", "This is not PostgreSQL's protocol: " + what + ".");
  }
}
