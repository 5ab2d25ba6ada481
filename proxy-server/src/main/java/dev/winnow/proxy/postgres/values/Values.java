package dev.winnow.proxy.postgres.values;

import dev.winnow.proxy.text.WireCharset;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns values on the wire into plain Java values, and back. */
public final class Values {
  private Values() {}

  /**
   * The value as a row gives it to the engine. It never fails. Text that is not certainly of its
   * type stays text, and what Java has no class for becomes the text that the server reads as that
   * value. A binary value that is malformed, or of a type that is not known, stays bytes.
   */
  public static Object decode(int type, boolean binary, byte[] bytes, WireCharset charset) {
    return decode(type, binary, bytes, 0, bytes.length, charset);
  }

  /** The same for the bytes from {@code from} up to {@code to}. */
  public static Object decode(
      int type, boolean binary, byte[] bytes, int from, int to, WireCharset charset) {
    if (binary) {
      Object value = BinaryDecoder.read(type, ByteBuffer.wrap(bytes, from, to - from), charset);
      return value == null ? Arrays.copyOfRange(bytes, from, to) : value;
    }
    Object value = TextDecoder.read(type, bytes, from, to);
    return value == null ? charset.decode(bytes, from, to) : value;
  }

  /** The same for text that is decoded already. */
  public static Object typed(int type, String text) {
    if (Oids.textual(type)) {
      return text;
    }
    byte[] bytes = WireCharset.UTF8.encode(text);
    return Objects.requireNonNullElse(TextDecoder.read(type, bytes, 0, bytes.length), text);
  }

  /** A plain value as the server would send it; null if that is not known for the type. */
  public static byte @Nullable [] encode(
      int type, boolean binary, Object value, WireCharset charset) {
    if (!binary || Oids.textual(type)) {
      return charset.encode(TextEncoder.text(value));
    }
    return BinaryEncoder.of(type, typed(type, TextEncoder.text(value)), charset);
  }
}
