package dev.winnow.proxy.postgres.message;

import dev.winnow.proxy.text.WireCharset;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** The bytes of a client's CopyData messages, up to its CopyDone. */
public final class CopyDataStream extends InputStream {
  /** The client sent CopyFail. The message is the reason that it gave. */
  public static final class CopyFailed extends IOException {
    private static final long serialVersionUID = 1L;

    private CopyFailed(String reason) {
      super(reason);
    }
  }

  private static final int MAX_REASON_BYTES = 10_000;

  private final MessageReader client;
  private final WireCharset charset;
  private boolean inData;
  private boolean ended;

  public CopyDataStream(MessageReader client, WireCharset charset) {
    this.client = client;
    this.charset = charset;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    }
    while (!ended && (!inData || client.left() == 0)) {
      next();
    }
    return ended ? -1 : client.read(into, offset, length);
  }

  private void next() throws IOException {
    int type = client.next();
    inData = type == 'd';
    switch (type) {
      // Clients send a Sync or Flush before they know that their statement is a COPY.
      case 'd', 'S', 'H' -> {}
      case 'c' -> ended = true;
      case 'f' ->
          throw new CopyFailed(
              client.left() > MAX_REASON_BYTES
                  ? ""
                  : charset.decode(new MessageBody(client.body()).text()));
      default -> throw unexpected(type);
    }
  }

  /** For a message that has no place in a COPY, or for the end of the stream. */
  public static IOException unexpected(int type) {
    return type < 0 || type == 'X'
        ? new EOFException("The client left in the middle of a COPY.")
        : new MalformedMessage("a message of type " + type + " came in the middle of a COPY");
  }
}
