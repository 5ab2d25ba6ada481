package dev.winnow.proxy.postgres.demo;

import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** H2's messages, without its request for a password, and with each error properly ended. */
final class H2ResponseFilter extends FilterOutputStream {
  private static final int HEAD_BYTES = 5;

  // Only the head, until that has told the length.
  private ByteBuffer message = ByteBuffer.allocate(HEAD_BYTES);
  private boolean askedForPassword;

  /** H2 writes a message in several pieces and flushes after each answer. */
  H2ResponseFilter(OutputStream out) {
    super(new BufferedOutputStream(out));
  }

  @Override
  public void write(int single) throws IOException {
    write(new byte[] {(byte) single}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int at = 0; at < length; ) {
      int count = Math.min(length - at, message.remaining());
      message.put(bytes, offset + at, count);
      at += count;
      if (!message.hasRemaining() && message.capacity() < 1 + message.getInt(1)) {
        message = ByteBuffer.allocate(1 + message.getInt(1)).put(message.flip());
      } else if (!message.hasRemaining()) {
        send(message.array());
        message = ByteBuffer.allocate(HEAD_BYTES);
      }
    }
  }

  private void send(byte[] whole) throws IOException {
    if (whole[0] == 'R' && !askedForPassword) {
      askedForPassword = true;
    } else if (whole[0] == 'E' && whole[whole.length - 2] != 0) {
      // Such as the error for binding a statement that it could not parse.
      ByteBuffer.wrap(whole).putInt(1, whole.length);
      out.write(whole);
      out.write(0);
    } else {
      out.write(whole);
    }
  }
}
