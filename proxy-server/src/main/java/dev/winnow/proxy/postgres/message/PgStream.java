package dev.winnow.proxy.postgres.message;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import javax.net.ssl.SSLSocket;

/** The proxy's connection to the client or to the server, once TLS is settled. */
public record PgStream(Socket socket, MessageReader in, MessageWriter out) {
  public static PgStream of(Socket socket) throws IOException {
    return new PgStream(
        socket,
        new MessageReader(socket.getInputStream()),
        new MessageWriter(socket.getOutputStream()));
  }

  /** Waits a while for a message, or for the end; false if neither came. */
  public boolean awaitMessage(int millis) throws IOException {
    int usual = socket.getSoTimeout();
    socket.setSoTimeout(millis);
    try {
      in.awaitNext();
      return true;
    } catch (SocketTimeoutException silent) {
      return false;
    } finally {
      socket.setSoTimeout(usual);
    }
  }

  /** The next bytes of a message, whose sender may pause for only so long at a time. */
  public byte[] nextWithin(int count, int millis) throws IOException {
    int usual = socket.getSoTimeout();
    socket.setSoTimeout(millis);
    try {
      return in.bytes(count);
    } catch (SocketTimeoutException silent) {
      throw new FatalError(
          "08006",
          "The client stopped in the middle of a large message, for longer than --stall-timeout.");
    } finally {
      socket.setSoTimeout(usual);
    }
  }

  /**
   * Passes over the rest of a message, and gives its last bytes; none if its sender pauses so long.
   */
  public byte[] endWithin(int bytes, int millis) throws IOException {
    int usual = socket.getSoTimeout();
    socket.setSoTimeout(millis);
    try {
      return in.end(bytes);
    } catch (SocketTimeoutException silent) {
      return new byte[0];
    } finally {
      socket.setSoTimeout(usual);
    }
  }

  public boolean secure() {
    return socket instanceof SSLSocket;
  }
}
