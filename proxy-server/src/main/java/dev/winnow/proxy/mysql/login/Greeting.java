package dev.winnow.proxy.mysql.login;

import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * The server's first packet.
 *
 * @param flagsAt the offset in the payload of the lower half of the flags
 */
@SuppressWarnings("ArrayRecordComponent") // Nobody changes or compares the bytes.
record Greeting(
    String version, byte[] nonce, Capabilities capabilities, byte[] payload, int flagsAt) {
  private static final int PROTOCOL = 10;
  private static final int FIRST_NONCE_BYTES = 8;
  private static final int LATER_NONCE_BYTES = 12;
  // Offsets from the lower half of the flags.
  private static final int UPPER_FLAGS = 5;
  private static final int MARIADB_FLAGS = 14;

  static Greeting of(byte[] payload) throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(payload);
    if (fields.number(1) != PROTOCOL) {
      throw new MalformedPacketException(
          "The target does not speak MySQL's protocol. Check --target.");
    }
    String version = new String(fields.nullTerminated(), StandardCharsets.US_ASCII);
    PayloadBuilder nonceStart = new PayloadBuilder().bytes(fields.skip(4).bytes(FIRST_NONCE_BYTES));
    int flagsAt = fields.skip(1).position();
    long flags = fields.longNumber(2);
    flags |= fields.skip(3).longNumber(2) << 16;
    long ofMariaDb = fields.skip(7).longNumber(4);
    Capabilities capabilities =
        new Capabilities((flags & Capabilities.NOT_MARIADB) == 0 ? flags | ofMariaDb << 32 : flags);
    byte[] nonce = nonceStart.bytes(fields.bytes(LATER_NONCE_BYTES)).build();
    return new Greeting(version, nonce, capabilities, payload, flagsAt);
  }

  /** The same packet, with other flags. */
  byte[] offering(long flags) {
    ByteBuffer changed = ByteBuffer.wrap(payload.clone()).order(java.nio.ByteOrder.LITTLE_ENDIAN);
    changed.putShort(flagsAt, (short) flags);
    changed.putShort(flagsAt + UPPER_FLAGS, (short) (flags >> 16));
    changed.putInt(flagsAt + MARIADB_FLAGS, (int) (flags >> 32));
    return changed.array();
  }
}
