package dev.winnow.proxy.postgres.message;

import java.io.IOException;

/** Bytes that break the protocol. Nothing after them can be trusted. */
public final class MalformedMessage extends IOException {
  private static final long serialVersionUID = 1L;

  public MalformedMessage(String what) {
    super(what);
  }
}
