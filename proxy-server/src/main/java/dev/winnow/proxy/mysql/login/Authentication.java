package dev.winnow.proxy.mysql.login;

import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.MalformedPacketException;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadBuilder;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Relays the rounds in which a client proves who it is. */
public final class Authentication {
  /** Room for a long token and all connection attributes. */
  static final int MAX_PACKET_BYTES = 128 << 10;

  private static final int MAX_ROUNDS = 20;
  private static final int SWITCH = 0xFE;
  private static final int MORE_DATA = 0x01;
  private static final int NONCE_BYTES = 20;
  private static final String CACHING_SHA2 = "caching_sha2_password";
  private static final byte[] WAS_CACHED = {MORE_DATA, 3};
  private static final byte[] SEND_PASSWORD = {MORE_DATA, 4};
  private static final byte[] SEND_KEY = {2};
  private static final Set<String> SEND_CLEAR_TEXT =
      Set.of("mysql_clear_password", "sha256_password", "dialog");

  private final PacketStream client;
  private final PacketStream server;
  private final boolean clientTls;
  private final boolean targetTls;
  private final RsaPasswords bridge;
  private byte[] nonce;

  Authentication(
      PacketStream client,
      PacketStream server,
      boolean clientTls,
      boolean targetTls,
      byte[] nonce,
      RsaPasswords bridge) {
    this.client = client;
    this.server = server;
    this.clientTls = clientTls;
    this.targetTls = targetTls;
    this.nonce = nonce;
    this.bridge = bridge;
  }

  /** Fails if a password that the client trusts to TLS would travel on without it. */
  static void checkSecrecy(String plugin, boolean clientTls, boolean targetTls) throws IOException {
    if (clientTls && !targetTls && SEND_CLEAR_TEXT.contains(plugin)) {
      throw new IOException(
          plugin + " would send the password to the target without TLS. Change --target-tls.");
    }
  }

  /** Sends the command that logs in anew, and goes on as {@link #finish} does. */
  public EndPacket.@Nullable Ok changeUser(byte[] command) throws IOException {
    String text = new String(command, StandardCharsets.ISO_8859_1);
    for (String plugin : SEND_CLEAR_TEXT) {
      checkSecrecy(text.contains(plugin + "\0") ? plugin : "", clientTls, targetTls);
    }
    server.sequence(0);
    server.send(command);
    return finish(text.contains(CACHING_SHA2 + "\0") ? CACHING_SHA2 : "");
  }

  /** Gives the server's OK, unsent; null if it refused, which the client has then been told. */
  EndPacket.@Nullable Ok finish(String firstPlugin) throws IOException {
    String plugin = firstPlugin;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      byte[] packet = server.read(MAX_PACKET_BYTES);
      PayloadReader fields = new PayloadReader(packet);
      int first = packet.length == 0 ? -1 : fields.number(1);
      if (first == EndPacket.OK) {
        return (EndPacket.Ok) EndPacket.of(packet);
      }
      if (first == SWITCH) {
        plugin = new String(fields.nullTerminated(), StandardCharsets.US_ASCII);
        nonce = Arrays.copyOf(fields.rest(), NONCE_BYTES);
        checkSecrecy(plugin, clientTls, targetTls);
      }
      client.send(packet);
      if (first == EndPacket.ERROR) {
        return null;
      }
      boolean sha2 = plugin.equals(CACHING_SHA2);
      if (sha2 && clientTls != targetTls && Arrays.equals(packet, SEND_PASSWORD)) {
        bridgePassword();
      } else if (!sha2 || !Arrays.equals(packet, WAS_CACHED)) {
        server.send(client.read(MAX_PACKET_BYTES));
      }
    }
    throw new MalformedPacketException("The login takes more than " + MAX_ROUNDS + " rounds.");
  }

  /**
   * The password travels in clear under TLS and by RSA without, so here it must change its form.
   */
  private void bridgePassword() throws IOException {
    byte[] answer = client.read(MAX_PACKET_BYTES);
    if (clientTls) {
      server.send(SEND_KEY);
      byte[] key = new PayloadReader(server.read(MAX_PACKET_BYTES)).skip(1).rest();
      server.send(RsaPasswords.encrypt(answer, nonce, key));
      Arrays.fill(answer, (byte) 0);
    } else if (Arrays.equals(answer, SEND_KEY)) {
      client.send(PayloadBuilder.of(MORE_DATA, bridge.publicKey()));
      byte[] password = bridge.decrypt(client.read(MAX_PACKET_BYTES), nonce);
      server.send(password);
      Arrays.fill(password, (byte) 0);
    } else {
      throw new IOException(
          "The client encrypted its password with the target's own key, which the target does not take over TLS. Connect with TLS, or let the client ask for the key.");
    }
  }
}
