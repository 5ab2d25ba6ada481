package dev.winnow.proxy.postgres.startup;

import dev.winnow.proxy.postgres.message.Diagnostic;
import dev.winnow.proxy.postgres.message.FatalError;
import dev.winnow.proxy.postgres.message.MalformedMessage;
import dev.winnow.proxy.postgres.message.MessageBody;
import dev.winnow.proxy.postgres.message.PgStream;
import dev.winnow.proxy.server.Client;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.cert.Certificate;
import javax.net.ssl.SSLSocket;

/** Relays a login, and ends with a reason those that cannot cross the proxy, or not safely. */
final class Authentication {
  private static final int OK = 0;
  private static final int CLEARTEXT = 3;
  private static final int GSS_CONTINUE = 8;
  private static final int SASL = 10;
  private static final int SASL_FINAL = 12;
  // The server's own limit for a token.
  private static final int MAX_BYTES = 65_535;
  private static final int GSS_TIMEOUT_MILLIS = 250;
  private static final String CHANNEL_BINDING_SUFFIX = "-PLUS";
  private static final String CHANNEL_BINDING_ADVICE =
      " To keep channel binding, give the proxy the database's own certificate and key, and connect"
          + " with TLS. To do without it, connect with channel_binding=disable and"
          + " sslmode=verify-full.";

  private final PgStream client;
  private final PgStream target;
  private final Client accepted;
  private boolean bindingWithheld;
  private boolean challenged;

  Authentication(Client accepted, PgStream client, PgStream target) {
    this.accepted = accepted;
    this.client = client;
    this.target = target;
  }

  /** Relays until the server accepts the client; false if it does not. */
  boolean relay() throws IOException {
    while (true) {
      int type = target.in().next();
      if (type < 0 || target.in().left() > MAX_BYTES || "RENv".indexOf(type) < 0) {
        throw new FatalError(
            "08006", "The proxy's target did not answer the login as PostgreSQL does.");
      }
      byte[] body = target.in().body();
      int request = type == 'R' ? new MessageBody(body).int32() : -1;
      if (request == OK && !challenged && accepted.untrustedPeer() != null) {
        throw new FatalError(
            "28000",
            accepted.refuseTrustedLogin(
                "the database asked for no password, since it trusts the proxy's address. Use scram-sha-256 for that address in pg_hba.conf"));
      }
      challenged |= request > OK;
      if (request == CLEARTEXT && client.secure() && !target.secure()) {
        throw new FatalError(
            "28000",
            "The database asks for the password in clear text, and the proxy reaches it without"
                + " TLS. Use scram-sha-256 in pg_hba.conf, or TLS between proxy and database.");
      }
      client.out().message(type, request == SASL && !client.secure() ? withoutBinding(body) : body);
      if (request == OK) {
        noteWithheldBinding();
        return true;
      }
      client.out().flush();
      if (type == 'E') {
        return false;
      }
      if (request > OK && request != SASL_FINAL && (request != GSS_CONTINUE || serverWaits())) {
        relayAnswer(request);
      }
    }
  }

  private void relayAnswer(int request) throws IOException {
    int type = client.in().next();
    if (type < 0 || type == 'X') {
      throw new EOFException("The client left during the login.");
    }
    if (type != 'p' || client.in().left() > MAX_BYTES) {
      throw new MalformedMessage("a password message of at most 65,535 bytes was due");
    }
    byte[] answer = client.in().body();
    if (request == SASL
        && new MessageBody(answer).name().endsWith(CHANNEL_BINDING_SUFFIX)
        && !sameCertificate()) {
      throw new FatalError(
          "28000",
          "SCRAM channel binding cannot cross this proxy, whose certificate is not the database's."
              + CHANNEL_BINDING_ADVICE);
    }
    target.out().message('p', answer);
    target.out().flush();
  }

  /** A client without TLS has no channel to bind, and libpq gives up if it is offered one. */
  private byte[] withoutBinding(byte[] offer) throws MalformedMessage {
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    kept.write(offer, 0, Integer.BYTES);
    MessageBody body = new MessageBody(offer);
    body.int32();
    for (String mechanism = body.name(); !mechanism.isEmpty(); mechanism = body.name()) {
      if (mechanism.endsWith(CHANNEL_BINDING_SUFFIX)) {
        bindingWithheld = true;
      } else {
        kept.writeBytes(mechanism.getBytes(StandardCharsets.ISO_8859_1));
        kept.write(0);
      }
    }
    kept.write(0);
    return kept.toByteArray();
  }

  private void noteWithheldBinding() throws IOException {
    if (bindingWithheld) {
      String note =
          "The database offers SCRAM channel binding, but this connection to the proxy has no TLS,"
              + " so the login did without. It needs TLS, and a proxy that has the database's own"
              + " certificate and key.";
      byte[] text = note.getBytes(StandardCharsets.US_ASCII);
      client.out().message('N', Diagnostic.of("NOTICE", "00000", text).body());
    }
  }

  private boolean sameCertificate() throws IOException {
    if (!(client.socket() instanceof SSLSocket toClient
        && target.socket() instanceof SSLSocket toTarget)) {
      return false;
    }
    Certificate[] own = toClient.getSession().getLocalCertificates();
    return own != null && own[0].equals(toTarget.getSession().getPeerCertificates()[0]);
  }

  /** Only a GSSAPI token's content says whether it needs an answer. If not, the verdict follows. */
  private boolean serverWaits() throws IOException {
    return !target.awaitMessage(GSS_TIMEOUT_MILLIS);
  }
}
