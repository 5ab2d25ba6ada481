package dev.winnow.proxy.server;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.vendor.h2.H2Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketException;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;

/**
 * A protocol of lines, for testing the server. It answers "ready", and then each line it is sent.
 */
final class LineProtocol implements Protocol {
  static final String SECRET = "a row's value";

  final Semaphore working = new Semaphore(0);
  final Semaphore mayFinish = new Semaphore(0);

  @Override
  public void serve(Client client) throws IOException {
    Socket socket = client.socket();
    say(socket, "ready");
    for (String line; (line = hear(socket)) != null; ) {
      if (line.equals("tls")) {
        if (!client.hasCertificate()) {
          throw new IOException("This server has no TLS.");
        }
        socket = client.secureClient();
        say(socket, "secure");
        continue;
      }
      try {
        say(socket, answer(client, line));
      } catch (IOException | DatabaseError failure) {
        say(socket, String.valueOf(failure.getMessage()));
        return;
      }
    }
    say(socket, "input ended");
  }

  private String answer(Client client, String line) throws IOException, DatabaseError {
    switch (line) {
      case "login" -> client.loggedIn();
      case "work" -> {
        working.release();
        mayFinish.acquireUninterruptibly();
      }
      case "target" -> {
        Socket plain = client.connectToTarget();
        working.release();
        return String.valueOf(hear(plain));
      }
      case "secure target" -> {
        Socket plain = client.connectToTarget();
        hear(plain);
        say(plain, "tls");
        return String.valueOf(hear(client.secureTarget(plain)));
      }
      case "tuned" -> {
        Socket target = client.connectToTarget();
        Socket own = client.socket();
        return String.valueOf(
            own.getTcpNoDelay()
                && own.getKeepAlive()
                && target.getTcpNoDelay()
                && target.getKeepAlive());
      }
      case "side" -> client.sideSessions(new H2Dialect()).open().close();
      case "fault" -> throw new IllegalStateException(SECRET, new IOException(SECRET));
      case "no memory" -> throw new OutOfMemoryError(SECRET);
      case "too large" -> throw new IOException("refused");
      default -> {}
    }
    return line;
  }

  @Override
  public void refuse(Socket client, String reason) throws IOException {
    say(client, reason);
  }

  static void say(Socket socket, String line) throws IOException {
    socket.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
  }

  /** Null at the end of the input. It reads nothing ahead, so that TLS can follow. */
  static String hear(Socket socket) throws IOException {
    InputStream in;
    try {
      in = socket.getInputStream();
    } catch (SocketException inputEnded) {
      return null;
    }
    StringBuilder line = new StringBuilder();
    for (int next; (next = in.read()) != '\n'; line.append((char) next)) {
      if (next < 0) {
        return null;
      }
    }
    return line.toString();
  }

  static String ask(Socket socket, String line) throws IOException {
    say(socket, line);
    return hear(socket);
  }
}
