package dev.winnow.proxy.postgres.message;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A cursor over one message's body. It never reads, or allocates, past the body's end. */
public final class MessageBody {
  interface Item<T extends @Nullable Object> {
    @Nullable T read(MessageBody body) throws MalformedMessage;
  }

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

  /** A counted list of OIDs. */
  public List<Integer> types() throws MalformedMessage {
    return list(Integer.BYTES, MessageBody::int32);
  }

  /** A counted list of values, as in a Bind or a DataRow. */
  public List<byte @Nullable []> values() throws MalformedMessage {
    return list(Integer.BYTES, MessageBody::value);
  }

  /** A counted list of items, each of which takes at least so many bytes. */
  <T extends @Nullable Object> List<T> list(int bytesEach, Item<T> item) throws MalformedMessage {
    int count = int16();
    need(count * bytesEach);
    List<T> items = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      items.add(item.read(this));
    }
    return items;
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

  public void end() throws MalformedMessage {
    if (at < bytes.length) {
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
