package dev.winnow.proxy.mysql.loaddata;

import dev.winnow.proxy.mysql.packet.PacketStream;
import java.io.IOException;
import java.io.InputStream;

/** The file that a client sends for LOAD DATA LOCAL. An empty packet ends it. */
public final class ClientFileStream extends InputStream {
  private final PacketStream client;
  private int leftInFrame;
  private boolean continued;
  private boolean ended;

  public ClientFileStream(PacketStream client) {
    this.client = client;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  /** A client that leaves before the end is an {@link EOFException}, never a shorter file. */
  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (leftInFrame == 0 && !ended) {
      leftInFrame = client.header();
      ended = leftInFrame == 0 && !continued;
      continued = leftInFrame == PacketStream.FULL_FRAME;
    }
    if (ended) {
      return -1;
    }
    byte[] some = client.append(new byte[0], Math.min(length, leftInFrame));
    System.arraycopy(some, 0, into, offset, some.length);
    leftInFrame -= some.length;
    return some.length;
  }
}
