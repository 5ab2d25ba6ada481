package dev.winnow.proxy.postgres.message;

import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes messages to a stream, through a buffer of fixed size. One thread uses it at a time. */
public final class MessageWriter implements Flushable {
  private static final int BUFFER_BYTES = 16 << 10;

  private final OutputStream out;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int size;

  public MessageWriter(OutputStream out) {
    this.out = out;
  }

  public void message(int type) throws IOException {
    header(type, 0);
  }

  public void message(int type, byte[] body) throws IOException {
    header(type, body.length).raw(body);
  }

  /** Tells the client why its connection ends, under the lock that all who write to it hold. */
  public synchronized void fatal(String state, @Nullable String reason) throws IOException {
    message('E', Diagnostic.fatal(state, String.valueOf(reason)).body());
    flush();
  }

  /** Starts a message, whose body of this length must follow. */
  public MessageWriter header(int type, int bodyLength) throws IOException {
    return int8(type).int32(bodyLength + Integer.BYTES);
  }

  public MessageWriter int8(int value) throws IOException {
    if (size == buffer.length) {
      drain();
    }
    buffer[size++] = (byte) value;
    return this;
  }

  public MessageWriter int16(int value) throws IOException {
    return int8(value >> 8).int8(value);
  }

  public MessageWriter int32(int value) throws IOException {
    return int16(value >> 16).int16(value);
  }

  /** Writes the bytes and a closing zero. */
  public MessageWriter text(byte[] text) throws IOException {
    return raw(text).int8(0);
  }

  /** The same for a name that has one character for each byte. */
  public MessageWriter name(String name) throws IOException {
    return text(name.getBytes(StandardCharsets.ISO_8859_1));
  }

  /** Writes a counted list of OIDs. */
  public void types(List<Integer> types) throws IOException {
    int16(types.size());
    for (int type : types) {
      int32(type);
    }
  }

  /** Writes a value after its length, which is -1 for NULL. */
  public MessageWriter value(byte @Nullable [] value) throws IOException {
    return value == null ? int32(-1) : int32(value.length).raw(value);
  }

  MessageWriter raw(byte[] bytes) throws IOException {
    return raw(bytes, 0, bytes.length);
  }

  MessageWriter raw(byte[] bytes, int offset, int length) throws IOException {
    if (length > buffer.length - size) {
      drain();
    }
    if (length >= buffer.length) {
      out.write(bytes, offset, length);
    } else {
      System.arraycopy(bytes, offset, buffer, size, length);
      size += length;
    }
    return this;
  }

  @Override
  public void flush() throws IOException {
    if (size > 0) {
      drain();
    }
  }

  private void drain() throws IOException {
    int length = size;
    size = 0;
    out.write(buffer, 0, length);
  }
}
