package dev.winnow.proxy.mysql.login;

import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The client's answer to the greeting, or the part of it that asks for TLS. */
final class HandshakeResponse {
  private static final int FIXED_BYTES = 32;
  private static final int MARIADB_FLAGS = 28;

  private final Capabilities capabilities;
  private final byte[] payload;

  HandshakeResponse(byte[] payload) throws MalformedPacketException {
    this.payload = payload;
    PayloadReader fields = new PayloadReader(payload);
    long flags = fields.longNumber(4);
    if ((flags & Capabilities.PROTOCOL_41) == 0 || payload.length < FIXED_BYTES) {
      throw new MalformedPacketException(
          "This is no login of MySQL's protocol, version 4.1 or later.");
    }
    capabilities = new Capabilities(flags | fields.skip(MARIADB_FLAGS - 4).longNumber(4) << 32);
  }

  /** A login that names nobody. */
  static byte[] anonymous() {
    long flags = Capabilities.NOT_MARIADB | Capabilities.PROTOCOL_41;
    return new PayloadBuilder()
        .number(flags | Capabilities.SECURE_CONNECTION | Capabilities.PLUGIN_AUTH, 4)
        .number(PacketStream.FULL_FRAME, 4)
        .number(45, 1)
        .bytes(new byte[FIXED_BYTES - 9])
        .ascii("winnow-abandoned-login\0\0caching_sha2_password\0")
        .build();
  }

  Capabilities capabilities() {
    return capabilities;
  }

  /** MySQL's and MariaDB's name themselves among the connection's attributes. */
  boolean fromJdbcDriver() {
    String text = new String(payload, StandardCharsets.ISO_8859_1);
    return text.contains("Connector/J") || text.contains("Connector Java");
  }

  boolean onlyAsksForTls() {
    return payload.length == FIXED_BYTES && capabilities.has(Capabilities.TLS);
  }

  /** The method by which the client has answered; empty if it names none. */
  String plugin() throws MalformedPacketException {
    PayloadReader fields = afterDatabase();
    return capabilities.has(Capabilities.PLUGIN_AUTH)
        ? new String(fields.nullTerminated(), StandardCharsets.US_ASCII)
        : "";
  }

  private PayloadReader afterDatabase() throws MalformedPacketException {
    PayloadReader fields = new PayloadReader(payload).skip(FIXED_BYTES);
    fields.nullTerminated();
    fields.skip(
        capabilities.has(Capabilities.LENGTH_ENCODED_AUTH)
            ? fields.lengthEncoded()
            : fields.number(1));
    if (capabilities.has(Capabilities.CONNECT_WITH_DB)) {
      fields.nullTerminated();
    }
    return fields;
  }

  /** The same packet, with other flags. */
  byte[] with(long flags) {
    ByteBuffer changed = ByteBuffer.wrap(payload.clone()).order(java.nio.ByteOrder.LITTLE_ENDIAN);
    return changed.putInt(0, (int) flags).putInt(MARIADB_FLAGS, (int) (flags >> 32)).array();
  }

  byte[] tlsRequest(long flags) {
    return Arrays.copyOf(with(flags), FIXED_BYTES);
  }
}
