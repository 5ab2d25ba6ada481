package dev.winnow.proxy.mysql.login;

import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The server's first packet. */
final class Greeting {
  private static final int PROTOCOL = 10;
  private static final int FIRST_NONCE_BYTES = 8;
  private static final int LATER_NONCE_BYTES = 12;
  // Offsets from the lower half of the flags.
  private static final int UPPER_FLAGS = 5;
  private static final int MARIADB_FLAGS = 14;

  final String version;
  final byte[] nonce;
  final Capabilities capabilities;
  private final byte[] payload;
  private final int flagsAt;

  Greeting(byte[] payload) throws MalformedPacketException {
    this.payload = payload;
    PayloadReader fields = new PayloadReader(payload);
    if (fields.number(1) != PROTOCOL) {
      throw new MalformedPacketException(
          "The target does not speak MySQL's protocol. Check --target.");
    }
    version = new String(fields.nullTerminated(), StandardCharsets.US_ASCII);
    PayloadBuilder whole = new PayloadBuilder().bytes(fields.skip(4).bytes(FIRST_NONCE_BYTES));
    flagsAt = fields.skip(1).position();
    long flags = fields.longNumber(2);
    flags |= fields.skip(3).longNumber(2) << 16;
    long ofMariaDb = fields.skip(7).longNumber(4);
    capabilities =
        new Capabilities((flags & Capabilities.NOT_MARIADB) == 0 ? flags | ofMariaDb << 32 : flags);
    nonce = whole.bytes(fields.bytes(LATER_NONCE_BYTES)).build();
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
