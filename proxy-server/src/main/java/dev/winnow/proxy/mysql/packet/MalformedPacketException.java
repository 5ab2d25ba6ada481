package dev.winnow.proxy.mysql.packet;

import java.io.IOException;

/** A packet that breaks the protocol or a limit. Its message holds nothing of the packet. */
public final class MalformedPacketException extends IOException {
  private static final long serialVersionUID = 1L;

  public MalformedPacketException(String message) {
    super(message);
  }
}
