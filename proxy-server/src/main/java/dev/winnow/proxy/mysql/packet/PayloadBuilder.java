package dev.winnow.proxy.mysql.packet;

import dev.winnow.internal.store.ByteSink;
import java.nio.charset.StandardCharsets;

/** Builds one packet. */
public final class PayloadBuilder {
  private final ByteSink bytes = new ByteSink();

  /** A command's byte, and then its text or data. */
  public static byte[] of(int command, byte[] argument) {
    byte[] payload = new byte[argument.length + 1];
    payload[0] = (byte) command;
    System.arraycopy(argument, 0, payload, 1, argument.length);
    return payload;
  }

  /** Adds a little-endian number. */
  public PayloadBuilder number(long value, int length) {
    for (int i = 0; i < length; i++) {
      bytes.write((int) (value >> (8 * i)));
    }
    return this;
  }

  /** Adds an unsigned number whose first byte tells its length. */
  public PayloadBuilder lengthEncoded(long value) {
    if (value < 0 || value >= 1 << 24) {
      return number(0xFE, 1).number(value, 8);
    }
    if (value >= 1 << 16) {
      return number(0xFD, 1).number(value, 3);
    }
    return value > 250 ? number(0xFC, 1).number(value, 2) : number(value, 1);
  }

  public PayloadBuilder bytes(byte[] more) {
    bytes.writeBytes(more);
    return this;
  }

  public PayloadBuilder lengthEncodedBytes(byte[] more) {
    return lengthEncoded(more.length).bytes(more);
  }

  public PayloadBuilder ascii(String text) {
    return bytes(text.getBytes(StandardCharsets.US_ASCII));
  }

  public byte[] build() {
    return bytes.toByteArray();
  }
}
