package dev.winnow.proxy.postgres.startup;

import dev.winnow.proxy.load.ShownTable;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageReader;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.PgStream;
import dev.winnow.proxy.postgres.message.StartupPacket;
import dev.winnow.proxy.server.Client;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.PushbackInputStream;
import java.net.Socket;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLSocket;

/** One connection, from its first byte to the start of its session. */
public final class StartupHandler {
  private static final int MAX_GREETING_BYTES = 1 << 20;
  private static final int CANCEL_TIMEOUT_MILLIS = 5_000;
  private static final String ALPN_NAME = "postgresql";
  private static final Set<String> NO = Set.of("false", "off", "no", "0", "f", "n");

  /** Takes a client over once it has logged in, with the settings that it has asked for. */
  public interface Session {
    void run(Client client, PgStream stream, ServerConnection server, Map<String, String> settings)
        throws IOException;
  }

  private final Client client;
  private final CancelKeys cancelKeys;
  private final ServerParameters parameters;
  private final Session session;
  private byte[] cancelKey = new byte[0];
  private Socket socket;
  private boolean secure;
  private boolean loggedIn;

  public StartupHandler(
      Client client, CancelKeys cancelKeys, ServerFlavor flavor, Session session) {
    this.client = client;
    this.cancelKeys = cancelKeys;
    this.parameters = new ServerParameters(flavor);
    this.session = session;
    this.socket = client.socket();
  }

  public void serve() throws IOException {
    try {
      StartupPacket packet = negotiate();
      // libpq cancels without TLS whatever its session uses, so that is never turned away.
      if (packet.code() != StartupPacket.CANCEL) {
        logIn(packet);
      } else if (!cancelKeys.cancel(packet)) {
        // The session may be another proxy's, behind the same address.
        passOn(packet);
      }
    } catch (FatalError failure) {
      new MessageWriter(socket.getOutputStream()).fatal(failure.state(), failure.getMessage());
    } catch (EOFException ended) {
      // The server ends the input of a client that takes too long.
      if (!loggedIn) {
        new MessageWriter(socket.getOutputStream())
            .fatal("08006", "The login was not completed in time.");
      }
    }
  }

  /** Answers the requests for encryption, each of which may come once. */
  private StartupPacket negotiate() throws IOException {
    PushbackInputStream plain = new PushbackInputStream(socket.getInputStream());
    int first = plain.read();
    if (first < 0) {
      throw new EOFException();
    }
    plain.unread(first);
    if (first == StartupPacket.TLS_HANDSHAKE && client.hasCertificate()) {
      secure = true;
      socket = client.secureClient(new ByteArrayInputStream(plain.readNBytes(1)), ALPN_NAME);
      if (!(socket instanceof SSLSocket tls && ALPN_NAME.equals(tls.getApplicationProtocol()))) {
        throw new MalformedMessage("direct TLS must name the protocol postgresql");
      }
    }
    Set<Integer> asked = new HashSet<>();
    while (true) {
      StartupPacket packet = StartupPacket.read(secure ? socket.getInputStream() : plain);
      if (!packet.asksForEncryption()) {
        return packet;
      }
      if (secure || !asked.add(packet.code())) {
        throw new MalformedMessage("encryption was asked for twice");
      }
      secure = packet.code() == StartupPacket.TLS && client.hasCertificate();
      socket.getOutputStream().write(secure ? 'S' : 'N');
      if (secure) {
        socket = client.secureClient();
      }
    }
  }

  private void passOn(StartupPacket cancel) throws IOException {
    try (Socket target = connect(CANCEL_TIMEOUT_MILLIS)) {
      cancel.writeTo(target.getOutputStream());
      // The server closes once it has acted, and the client waits for the same sign.
      target.getInputStream().read();
    }
  }

  private void logIn(StartupPacket packet) throws IOException {
    if (packet.code() >>> 16 != StartupPacket.MAJOR_VERSION) {
      throw new FatalError(
          "0A000", "The Winnow proxy speaks only version 3 of PostgreSQL's protocol.");
    }
    if (client.requiresTls() && !secure) {
      throw new FatalError(
          "28000", "This Winnow proxy requires TLS. Connect with sslmode=require.");
    }
    if (!NO.contains(
        packet.parameters().getOrDefault("replication", "no").toLowerCase(Locale.ROOT))) {
      throw new FatalError(
          "0A000",
          "The Winnow proxy does not relay replication. Connect to the database directly.");
    }
    if (!secure
        && client.untrustedPeer() != null
        && client.targetNeedsTls(false)
        && refusedWithoutTls(packet)) {
      throw new FatalError(
          "28000",
          client.refuseTrustedLogin(
              "the database refuses this login without TLS, and only the proxy's own connection would have it. Give the proxy --tls-cert, and connect with TLS"));
    }
    PgStream stream = PgStream.of(socket);
    PgStream target = PgStream.of(connect(0));
    packet.without(ShownTable.PREFIX).writeTo(target.socket().getOutputStream());
    if (new Authentication(client, stream, target).relay() && relayGreeting(stream, target)) {
      client.loggedIn();
      loggedIn = true;
      Map<String, String> settings = packet.settings();
      ServerConnection server = new ServerConnection(target, stream, client.socket(), parameters);
      Runnable removeKey =
          cancelKeys.add(
              cancelKey,
              request -> {
                server.setCancelled(true);
                passOn(request);
              });
      try {
        session.run(client, stream, server, settings);
      } finally {
        removeKey.run();
      }
    }
  }

  /** Begins the same login without TLS, as only that shows a {@code hostssl} line. */
  private boolean refusedWithoutTls(StartupPacket packet) throws FatalError {
    try (Socket plain = client.connectToTarget()) {
      packet.without(ShownTable.PREFIX).writeTo(plain.getOutputStream());
      MessageReader answer = PgStream.of(plain).in();
      int type = answer.next();
      // It may first name the protocol's version.
      type = type == 'v' ? answer.next() : type;
      return type == 'E'
          && answer.left() <= MAX_GREETING_BYTES
          && Diagnostic.read(answer.body()).state().equals("28000");
    } catch (IOException failure) {
      throw new FatalError("08001", String.valueOf(failure.getMessage()));
    }
  }

  /** A timeout of 0 has no end. */
  private Socket connect(int timeoutMillis) throws FatalError {
    try {
      Socket plain = client.connectToTarget();
      plain.setSoTimeout(timeoutMillis);
      if (!client.targetNeedsTls(secure)) {
        return plain;
      }
      new StartupPacket(StartupPacket.TLS, new byte[0]).writeTo(plain.getOutputStream());
      if (plain.getInputStream().read() != 'S') {
        throw new IOException(
            "The database does not offer TLS, which the proxy is set to use. Turn it on there, or"
                + " change the proxy's --target-tls.");
      }
      return client.secureTarget(plain);
    } catch (IOException failure) {
      throw new FatalError("08001", String.valueOf(failure.getMessage()));
    }
  }

  /** Relays all before the first ReadyForQuery; false if the server turns the client away. */
  private boolean relayGreeting(PgStream stream, PgStream target) throws IOException {
    for (int type = target.in().next(); type != 'Z'; type = target.in().next()) {
      if (type < 0 || target.in().left() > MAX_GREETING_BYTES) {
        throw new FatalError("08006", FatalError.SERVER_LOST);
      }
      byte[] body = target.in().body();
      stream.out().message(type, body);
      if (type == 'S') {
        parameters.update(body);
      } else if (type == 'K') {
        cancelKey = body;
        parameters.identify(body);
      } else if (type == 'E') {
        stream.out().flush();
        return false;
      }
    }
    stream.out().flush();
    parameters.checkVersion();
    return true;
  }
}
