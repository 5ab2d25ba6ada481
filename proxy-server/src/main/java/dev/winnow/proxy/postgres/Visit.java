package dev.winnow.proxy.postgres;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.proxy.load.ClientLoad;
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
final class Visit {
  private static final int MAJOR_VERSION = 3;
  private static final int MAX_GREETING_BYTES = 1 << 20;
  private static final int CANCEL_PATIENCE_MILLIS = 5_000;
  private static final Set<String> NO = Set.of("false", "off", "no", "0", "f", "n");

  private final Client client;
  private final Cancels cancels;
  private final Reported reported = new Reported();
  private byte[] cancelKey = new byte[0];
  private Socket socket;
  private boolean secure;
  private boolean loggedIn;

  Visit(Client client, Cancels cancels) {
    this.client = client;
    this.cancels = cancels;
    this.socket = client.socket();
  }

  void serve() throws IOException {
    try {
      Opening opening = negotiate();
      if (opening.code() == Opening.CANCEL) {
        cancel(opening);
      } else {
        logIn(opening);
      }
    } catch (Refused | MalformedMessage failure) {
      tell(Refused.reason(failure));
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
  private Opening negotiate() throws IOException {
    Set<Integer> asked = new HashSet<>();
    InputStream input = socket.getInputStream();
    while (true) {
      Opening opening = Opening.read(input);
      if (!Opening.asksForEncryption(opening.code())) {
        return opening;
      }
      if (secure || !asked.add(opening.code())) {
        throw new MalformedMessage("encryption was asked for twice");
      }
      secure = opening.code() == Opening.TLS && client.hasCertificate();
      socket.getOutputStream().write(secure ? 'S' : 'N');
      if (secure) {
        socket = client.secureClient();
        input = socket.getInputStream();
      }
    }
  }

  /** libpq cancels without TLS whatever its session uses, so this is never turned away for that. */
  private void cancel(Opening request) throws IOException {
    if (!cancels.cancel(request)) {
      // The session may be another proxy's, behind the same address.
      passOn(request);
    }
  }

  private void passOn(Opening cancel) throws IOException {
    try (Socket target = connect(CANCEL_PATIENCE_MILLIS)) {
      cancel.writeTo(target.getOutputStream());
      // The server closes once it has acted, and the client waits for the same sign.
      target.getInputStream().read();
    }
  }

  private void logIn(Opening opening) throws IOException {
    if (opening.code() >>> 16 != MAJOR_VERSION) {
      throw new Refused(
          "0A000", "The Winnow proxy speaks only version 3 of PostgreSQL's protocol.");
    }
    if (client.requiresTls() && !secure) {
      throw new Refused("28000", "This Winnow proxy requires TLS. Connect with sslmode=require.");
    }
    if (!NO.contains(
        opening.parameters().getOrDefault("replication", "no").toLowerCase(Locale.ROOT))) {
      throw new Refused(
          "0A000",
          "The Winnow proxy does not relay replication. Connect to the database directly.");
    }
    Leg near = Leg.of(socket);
    Leg far = Leg.of(connect(0));
    opening.writeTo(far.socket().getOutputStream());
    if (new Authentication(near, far).relay() && greet(near, far)) {
      client.loggedIn();
      loggedIn = true;
      AtomicBoolean cancelled = cancels.add(cancelKey, this::passOn);
      try {
        converse(near, far, opening.settings(), cancelled);
      } finally {
        cancels.remove(cancelKey, cancelled);
      }
    }
  }

  /** A patience of 0 has no end. */
  private Socket connect(int patienceMillis) throws Refused {
    try {
      Socket plain = client.connectToTarget();
      plain.setSoTimeout(patienceMillis);
      if (!client.targetNeedsTls(secure)) {
        return plain;
      }
      new Opening(Opening.TLS, new byte[0]).writeTo(plain.getOutputStream());
      if (plain.getInputStream().read() != 'S') {
        throw new IOException(
            "The database does not offer TLS, which the proxy is set to use. Turn it on there, or"
                + " change the proxy's --target-tls.");
      }
      return client.secureTarget(plain);
    } catch (IOException failure) {
      throw new Refused("08001", String.valueOf(failure.getMessage()));
    }
  }

  /** Relays all before the first ReadyForQuery; false if the server turns the client away. */
  private boolean greet(Leg near, Leg far) throws IOException {
    for (int type = far.in().next(); type != 'Z'; type = far.in().next()) {
      if (type < 0 || far.in().left() > MAX_GREETING_BYTES) {
        throw new Refused("08006", Link.LOST);
      }
      byte[] body = far.in().body();
      near.out().message(type, body);
      if (type == 'S') {
        reported.follow(body);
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

  private void converse(Leg near, Leg far, Map<String, String> settings, AtomicBoolean cancelled)
      throws IOException {
    Owed owed = new Owed();
    Relay relay = new Relay(far, near, client.socket(), reported, owed, cancelled);
    Link link = new Link(far.out(), reported, owed, relay);
    Thread relaying = new Thread(relay, Thread.currentThread().getName() + "-relay");
    relaying.setDaemon(true);
    relaying.start();
    Replies replies = new Replies(near.out(), reported);
    try {
      Session session = new Session(client, near, link, cancelled);
      try (ClientLoad clientLoad = session.clientLoad) {
        session.options.start(settings);
        replies.ready(link.status());
        boolean announced = session.serve();
        link.finish();
        if (!announced && !link.ended()) {
          replies.fatal(Diagnostic.fatal("57P01", "The Winnow proxy is ending this connection."));
        }
      }
    } catch (DatabaseError failure) {
      if (!link.ended()) {
        replies.fatal(Diagnostic.fatal(failure.state(), failure.message()));
      }
    } catch (Refused | MalformedMessage failure) {
      replies.fatal(Refused.reason(failure));
    } catch (RuntimeException | Error unforeseen) {
      replies.fatal(
          Diagnostic.fatal(
              "XX000",
              "The Winnow proxy failed (" + unforeseen.getClass().getName() + "). See its log."));
      throw unforeseen;
    } finally {
      link.leave();
    }
  }
}
