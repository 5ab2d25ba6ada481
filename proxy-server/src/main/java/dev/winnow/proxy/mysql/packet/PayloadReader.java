package dev.winnow.proxy.mysql.packet;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads the fields of one packet. */
public final class PayloadReader {
  private static final int NULL = 0xFB;

  private final byte[] payload;
  private int at;

  public PayloadReader(byte[] payload) {
    this.payload = payload;
  }

  public int position() {
    return at;
  }

  public int remaining() {
    return payload.length - at;
  }

  public PayloadReader skip(long bytes) throws MalformedPacketException {
    if (bytes < 0 || bytes > remaining()) {
      throw new MalformedPacketException("A packet is shorter than its fields say.");
    }
    at += (int) bytes;
    return this;
  }

  /** A little-endian number of up to three bytes, or four taken as signed. */
  public int number(int bytes) throws MalformedPacketException {
    return (int) longNumber(bytes);
  }

  public long longNumber(int bytes) throws MalformedPacketException {
    skip(bytes);
    long value = 0;
    for (int i = 1; i <= bytes; i++) {
      value = value << 8 | (payload[at - i] & 0xFF);
    }
    return value;
  }

  /** A number whose first byte tells its length. */
  public long lengthEncoded() throws MalformedPacketException {
    int first = number(1);
    return switch (first) {
      case 0xFC -> longNumber(2);
      case 0xFD -> longNumber(3);
      case 0xFE -> longNumber(8);
      case NULL, 0xFF ->
          throw new MalformedPacketException("A packet has no number where one is due.");
      default -> first;
    };
  }

  public byte[] bytes(long length) throws MalformedPacketException {
    int from = at;
    skip(length);
    return Arrays.copyOfRange(payload, from, at);
  }

  public byte[] lengthEncodedBytes() throws MalformedPacketException {
    return bytes(lengthEncoded());
  }

  /** A value of a text row. */
  public byte @Nullable [] lengthEncodedBytesOrNull() throws MalformedPacketException {
    if (remaining() > 0 && (payload[at] & 0xFF) == NULL) {
      at++;
      return null;
    }
    return lengthEncodedBytes();
  }

  /** Up to the next zero byte, or else the end. */
  public byte[] nullTerminated() {
    int from = at;
    while (at < payload.length && payload[at] != 0) {
      at++;
    }
    byte[] bytes = Arrays.copyOfRange(payload, from, at);
    at = Math.min(payload.length, at + 1);
    return bytes;
  }

  public byte[] rest() throws MalformedPacketException {
    return bytes(remaining());
  }
}
