package dev.winnow.proxy.postgres.copy;

import dev.winnow.proxy.postgres.CopyChannel;
import dev.winnow.proxy.postgres.Copying;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.text.WireCharset;
import java.io.IOException;
import java.io.InputStream;

/** The bytes of a client's CopyData messages, up to its CopyDone. */
public final class CopyDataStream extends InputStream {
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
          throw new CopyChannel.Failed(
              client.left() > MAX_REASON_BYTES
                  ? ""
                  : charset.decode(new MessageBody(client.body()).text()));
      case -1, 'X' -> throw Copying.vanished();
      default -> throw Copying.unexpected(type);
    }
  }
}
