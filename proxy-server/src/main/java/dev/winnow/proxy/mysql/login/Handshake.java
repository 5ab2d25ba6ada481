package dev.winnow.proxy.mysql.login;

import dev.winnow.proxy.mysql.packet.EndPacket;
import dev.winnow.proxy.mysql.packet.ErrorPackets;
import dev.winnow.proxy.mysql.packet.PacketStream;
import dev.winnow.proxy.mysql.packet.PayloadReader;
import dev.winnow.proxy.server.Client;
import dev.winnow.proxy.text.WireCharset;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * Brings a client and a new session of the target together, with TLS on each side that wants it.
 */
public final class Handshake {
  private static final int MAX_ROUNDS_TO_ABANDON = 3;
  private static final int ABANDON_MILLIS = 1_000;

  /** A client that has logged in. */
  public record Established(
      PacketStream client,
      Socket targetSocket,
      PacketStream server,
      Capabilities capabilities,
      String version,
      Authentication authentication,
      EndPacket.Ok welcome,
      boolean jdbcClient) {}

  private final Client accepted;
  private final RsaPasswords bridge;
  private PacketStream client;
  private boolean clientTls;

  public Handshake(Client accepted, RsaPasswords bridge) throws IOException {
    this.accepted = accepted;
    this.bridge = bridge;
    this.client = PacketStream.of(accepted.socket());
  }

  /**
   * Null if the login failed, and the client has been told why. Else the OK is still to be sent.
   */
  public @Nullable Established run() throws IOException {
    Socket target;
    PacketStream server;
    Greeting greeting;
    try {
      target = accepted.connectToTarget();
      server = TargetStreams.packets(target);
      byte[] first = server.read(Authentication.MAX_PACKET_BYTES);
      if (new PayloadReader(first).number(1) == EndPacket.ERROR) {
        client.send(first);
        return null;
      }
      greeting = Greeting.of(first);
    } catch (IOException failure) {
      client.send(ErrorPackets.greeting(ErrorPackets.BAD_HANDSHAKE, failure.getMessage()));
      return null;
    }
    try {
      return answer(greeting, target, server);
    } catch (IOException failure) {
      String reason =
          failure instanceof EOFException
              ? "The login was not finished in time."
              : failure.getMessage();
      client.send(
          ErrorPackets.payload(
              ErrorPackets.fatal(ErrorPackets.BAD_HANDSHAKE, reason), WireCharset.UTF8));
      return null;
    }
  }

  private @Nullable Established answer(Greeting greeting, Socket target, PacketStream plain)
      throws IOException {
    long offered = greeting.capabilities().flags() & Capabilities.SUPPORTED & ~Capabilities.TLS;
    HandshakeResponse response;
    String plugin;
    boolean targetTls;
    try {
      // Without TLS, stock clients refuse an account's first caching_sha2_password login.
      boolean offersTls =
          accepted.hasCertificate() || greeting.capabilities().has(Capabilities.TLS);
      client.send(greeting.offering(offersTls ? offered | Capabilities.TLS : offered));
      response = readResponse(offersTls);
      plugin = response.plugin();
      targetTls = accepted.targetNeedsTls(clientTls);
      if (targetTls && !greeting.capabilities().has(Capabilities.TLS)) {
        throw new IOException(
            "The target offers no TLS. Turn it on there, or start the proxy with --target-tls off.");
      }
      Authentication.checkSecrecy(plugin, clientTls, targetTls);
    } catch (IOException failure) {
      abandon(target, plain);
      throw failure;
    }
    long flags =
        agreed(response.capabilities().flags(), offered) | (targetTls ? Capabilities.TLS : 0);
    PacketStream server = plain;
    if (targetTls) {
      plain.send(response.tlsRequest(flags));
      server = TargetStreams.packets(accepted.secureTarget(target));
      server.sequence(plain.sequence());
    }
    server.send(response.with(flags));
    Authentication authentication =
        new Authentication(client, server, clientTls, targetTls, greeting.nonce(), bridge);
    EndPacket.Ok welcome = authentication.finish(plugin);
    return welcome == null
        ? null
        : new Established(
            client,
            target,
            server,
            new Capabilities(flags),
            greeting.version(),
            authentication,
            welcome,
            response.fromJdbcDriver());
  }

  /** The flags that say how the client's own packet is laid out must stay as they are. */
  private static long agreed(long asked, long offered) {
    long flags = asked & (offered | Capabilities.NOT_MARIADB);
    return (flags & Capabilities.NOT_MARIADB) == 0 ? flags : flags & 0xFFFF_FFFFL;
  }

  private HandshakeResponse readResponse(boolean offersTls) throws IOException {
    HandshakeResponse response =
        new HandshakeResponse(client.read(Authentication.MAX_PACKET_BYTES));
    if (!response.onlyAsksForTls()) {
      if (accepted.requiresTls()) {
        throw new IOException("This proxy takes only connections with TLS.");
      }
      return response;
    }
    if (!offersTls) {
      throw new IOException(
          "This proxy has no certificate. Start it with --tls-cert and --tls-key.");
    }
    client = PacketStream.of(accepted.secureClient());
    clientTls = true;
    return new HandshakeResponse(client.read(Authentication.MAX_PACKET_BYTES));
  }

  /**
   * Fails the login in good order. The server counts broken handshakes against the proxy's address,
   * and after {@code max_connect_errors} would shut out all its clients.
   */
  private static void abandon(Socket target, PacketStream server) {
    try {
      target.setSoTimeout(ABANDON_MILLIS);
      server.send(HandshakeResponse.anonymous());
      for (int round = 0; round < MAX_ROUNDS_TO_ABANDON; round++) {
        int first = new PayloadReader(server.read(Authentication.MAX_PACKET_BYTES)).number(1);
        if (first == EndPacket.OK || first == EndPacket.ERROR) {
          return;
        }
        server.send(new byte[0]);
      }
    } catch (IOException serverLeftFirst) {
      // The client's failure is the one to tell.
    }
  }
}
