package dev.winnow.proxy.postgres.startup;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.postgres.ClientSession;
import dev.winnow.proxy.postgres.backend.PendingResponses;
import dev.winnow.proxy.postgres.backend.ResponseRelay;
import dev.winnow.proxy.postgres.backend.ServerConnection;
import dev.winnow.proxy.postgres.backend.ServerParameters;
import dev.winnow.proxy.postgres.client.Replies;
import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageWriter;
import dev.winnow.proxy.postgres.message.PgStream;
import dev.winnow.proxy.postgres.message.StartupPacket;
import dev.winnow.proxy.server.Client;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** One connection, from its first byte to the start of its session. */
public final class StartupHandler {
  private static final int MAJOR_VERSION = 3;
  private static final int MAX_GREETING_BYTES = 1 << 20;
  private static final int CANCEL_TIMEOUT_MILLIS = 5_000;
  private static final Set<String> NO = Set.of("false", "off", "no", "0", "f", "n");

  private final Client client;
  private final CancelKeys cancelKeys;
  private final ServerParameters parameters = new ServerParameters();
  private byte[] cancelKey = new byte[0];
  private Socket socket;
  private boolean secure;
  private boolean loggedIn;

  public StartupHandler(Client client, CancelKeys cancelKeys) {
    this.client = client;
    this.cancelKeys = cancelKeys;
    this.socket = client.socket();
  }

  public void serve() throws IOException {
    try {
      StartupPacket packet = negotiate();
      if (packet.code() == StartupPacket.CANCEL) {
        cancel(packet);
      } else {
        logIn(packet);
      }
    } catch (FatalError | MalformedMessage failure) {
      tell(FatalError.reason(failure));
    } catch (EOFException ended) {
      // The server ends the input of a client that takes too long.
      if (!loggedIn) {
        tell(Diagnostic.fatal("08006", "The login was not completed in time."));
      }
    }
  }

  private void tell(Diagnostic reason) throws IOException {
    MessageWriter out = new MessageWriter(socket.getOutputStream());
    out.message('E', reason.body());
    out.flush();
  }

  /** Answers the requests for encryption, each of which may come once. */
  private StartupPacket negotiate() throws IOException {
    Set<Integer> asked = new HashSet<>();
    InputStream input = socket.getInputStream();
    while (true) {
      StartupPacket packet = StartupPacket.read(input);
      if (!StartupPacket.asksForEncryption(packet.code())) {
        return packet;
      }
      if (secure || !asked.add(packet.code())) {
        throw new MalformedMessage("encryption was asked for twice");
      }
      secure = packet.code() == StartupPacket.TLS && client.hasCertificate();
      socket.getOutputStream().write(secure ? 'S' : 'N');
      if (secure) {
        socket = client.secureClient();
        input = socket.getInputStream();
      }
    }
  }

  /** libpq cancels without TLS whatever its session uses, so this is never turned away for that. */
  private void cancel(StartupPacket request) throws IOException {
    if (!cancelKeys.cancel(request)) {
      // The session may be another proxy's, behind the same address.
      passOn(request);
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
    if (packet.code() >>> 16 != MAJOR_VERSION) {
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
    PgStream near = PgStream.of(socket);
    PgStream far = PgStream.of(connect(0));
    packet.writeTo(far.socket().getOutputStream());
    if (new Authentication(near, far).relay() && relayGreeting(near, far)) {
      client.loggedIn();
      loggedIn = true;
      AtomicBoolean cancelled = cancelKeys.add(cancelKey, this::passOn);
      try {
        runSession(near, far, packet.settings(), cancelled);
      } finally {
        cancelKeys.remove(cancelKey, cancelled);
      }
    }
  }

  /** A patience of 0 has no end. */
  private Socket connect(int patienceMillis) throws FatalError {
    try {
      Socket plain = client.connectToTarget();
      plain.setSoTimeout(patienceMillis);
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
  private boolean relayGreeting(PgStream near, PgStream far) throws IOException {
    for (int type = far.in().next(); type != 'Z'; type = far.in().next()) {
      if (type < 0 || far.in().left() > MAX_GREETING_BYTES) {
        throw new FatalError("08006", ServerConnection.LOST);
      }
      byte[] body = far.in().body();
      near.out().message(type, body);
      if (type == 'S') {
        parameters.update(body);
      } else if (type == 'K') {
        cancelKey = body;
      } else if (type == 'E') {
        near.out().flush();
        return false;
      }
    }
    near.out().flush();
    return true;
  }

  private void runSession(
      PgStream near, PgStream far, Map<String, String> settings, AtomicBoolean cancelled)
      throws IOException {
    PendingResponses pending = new PendingResponses();
    ResponseRelay relay =
        new ResponseRelay(far, near, client.socket(), parameters, pending, cancelled);
    ServerConnection server = new ServerConnection(far.out(), parameters, pending, relay);
    Thread relaying = new Thread(relay, Thread.currentThread().getName() + "-relay");
    relaying.setDaemon(true);
    relaying.start();
    Replies replies = new Replies(near.out(), parameters);
    try {
      ClientSession session = new ClientSession(client, near, server, cancelled);
      try (ClientLoad clientLoad = session.clientLoad) {
        session.options.start(settings);
        replies.ready(server.status());
        boolean announced = session.serve();
        server.finish();
        if (!announced && !server.ended()) {
          replies.fatal(Diagnostic.fatal("57P01", "The Winnow proxy is ending this connection."));
        }
      }
    } catch (DatabaseError failure) {
      if (!server.ended()) {
        replies.fatal(Diagnostic.fatal(failure.state(), failure.message()));
      }
    } catch (FatalError | MalformedMessage failure) {
      replies.fatal(FatalError.reason(failure));
    } catch (RuntimeException | Error unforeseen) {
      replies.fatal(
          Diagnostic.fatal(
              "XX000",
              "The Winnow proxy failed (" + unforeseen.getClass().getName() + "). See its log."));
      throw unforeseen;
    } finally {
      server.terminate();
    }
  }
}
