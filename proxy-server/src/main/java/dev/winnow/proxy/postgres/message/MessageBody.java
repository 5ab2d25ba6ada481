package dev.winnow.proxy.postgres.message;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A cursor over one message's body. It never reads, or allocates, past the body's end. */
public final class MessageBody {
  private final byte[] bytes;
  private int at;

  public MessageBody(byte[] bytes) {
    this.bytes = bytes;
  }

  public int int8() throws MalformedMessage {
    need(1);
    return bytes[at++] & 0xff;
  }

  /** Unsigned, as counts are. */
  int int16() throws MalformedMessage {
    return int8() << 8 | int8();
  }

  public int int32() throws MalformedMessage {
    return int16() << 16 | int16();
  }

  /** A count of items, each of which takes at least so many bytes. */
  int count(int bytesEach) throws MalformedMessage {
    int count = int16();
    need(count * bytesEach);
    return count;
  }

  /** The bytes before the next zero. */
  public byte[] text() throws MalformedMessage {
    int from = at;
    return Arrays.copyOfRange(bytes, from, passText());
  }

  /** A name, one character for each byte, so that it compares and goes back as it came. */
  public String name() throws MalformedMessage {
    int from = at;
    int to = passText();
    return from == to ? "" : new String(bytes, from, to - from, StandardCharsets.ISO_8859_1);
  }

  /** A value after its length; null for NULL. */
  byte @Nullable [] value() throws MalformedMessage {
    int length = int32();
    if (length == -1) {
      return null;
    }
    need(length);
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }

  boolean done() {
    return at == bytes.length;
  }

  public void end() throws MalformedMessage {
    if (!done()) {
      throw new MalformedMessage("a message is longer than its content");
    }
  }

  /** Steps over a string, and says where its zero is. */
  public int passText() throws MalformedMessage {
    while (at < bytes.length) {
      if (bytes[at++] == 0) {
        return at - 1;
      }
    }
    throw new MalformedMessage("a string in a message has no end");
  }

  private void need(int count) throws MalformedMessage {
    if (count < 0 || count > bytes.length - at) {
      throw new MalformedMessage("a message is shorter than its content");
    }
  }
}
