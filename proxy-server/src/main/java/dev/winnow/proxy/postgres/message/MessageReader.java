package dev.winnow.proxy.postgres.message;

import java.io.EOFException;
import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;

/** Reads messages from a stream. A body is read whole, passed on in pieces, or passed over. */
public final class MessageReader {
  private static final int BUFFER_BYTES = 16 << 10;

  private final InputStream in;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private Flushable beforeWaiting = () -> {};
  private int position;
  private int limit;
  private int type;
  private int left;
  private boolean kept;

  public MessageReader(InputStream in) {
    this.in = in;
  }

  /** Says what to flush whenever the reader has to wait, since the peer may be waiting for it. */
  public void beforeWaiting(Flushable output) {
    beforeWaiting = output;
  }

  /** Moves to the next message, and gives its type; -1 if the stream ends before one. */
  public int next() throws IOException {
    if (kept) {
      kept = false;
      return type;
    }
    skip();
    if (position == limit && !fill()) {
      return -1;
    }
    type = buffer[position++] & 0xff;
    int length = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      need();
      length = length << 8 | (buffer[position++] & 0xff);
    }
    if (length < Integer.BYTES) {
      throw new MalformedMessage("a message has the impossible length " + length);
    }
    left = length - Integer.BYTES;
    return type;
  }

  /** Waits until a message begins or the stream ends. A timeout here loses nothing. */
  void awaitNext() throws IOException {
    if (!kept && left == 0 && position == limit) {
      fill();
    }
  }

  /** The next message's type, which {@link #next} will give again; -1 if the stream ends first. */
  public int peek() throws IOException {
    int next = next();
    kept = next >= 0;
    return next;
  }

  /** Whether some of the next message has been received. */
  public boolean hasMore() {
    return kept || limit - position > left;
  }

  /** How much of the body is unread. */
  public int left() {
    return left;
  }

  /** The rest of the body. The caller has made sure that it is not too long. */
  public byte[] body() throws IOException {
    return bytes(left);
  }

  /** So many bytes of the body, which must be left. */
  byte[] bytes(int count) throws IOException {
    byte[] body = new byte[count];
    for (int at = 0; at < body.length; ) {
      at += read(body, at, body.length - at);
    }
    return body;
  }

  /** Passes over the body, and gives at most so many of its last bytes. */
  byte[] end(int max) throws IOException {
    while (left > max) {
      advance(Math.min(ready(), left - max));
    }
    return body();
  }

  /** Reads some of the body, of which some must be left. */
  public int read(byte[] into, int offset, int max) throws IOException {
    int count = Math.min(max, ready());
    System.arraycopy(buffer, position, into, offset, count);
    advance(count);
    return count;
  }

  /** Passes the whole message on, in constant memory. */
  public void passTo(MessageWriter out) throws IOException {
    out.header(type, left);
    while (left > 0) {
      int count = ready();
      out.raw(buffer, position, count);
      advance(count);
    }
  }

  void skip() throws IOException {
    while (left > 0) {
      advance(ready());
    }
  }

  private int ready() throws IOException {
    need();
    return Math.min(left, limit - position);
  }

  private void advance(int count) {
    position += count;
    left -= count;
  }

  private void need() throws IOException {
    if (position == limit && !fill()) {
      throw new EOFException("The connection ended inside a message.");
    }
  }

  private boolean fill() throws IOException {
    beforeWaiting.flush();
    int count = in.read(buffer);
    position = 0;
    limit = Math.max(0, count);
    return count > 0;
  }
}
