package dev.winnow.proxy.server;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;

/** What is done to sockets on both sides. A socket that is already gone is no failure here. */
final class Sockets {
  private Sockets() {}

  static void tune(Socket socket) throws SocketException {
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
  }

  /** Has a reader, even one that is waiting, see the end of the input. */
  static void endInput(Socket socket) {
    close(socket::shutdownInput);
  }

  /**
   * Ends the output, and reads until the peer leaves or the socket is closed. Closing with input
   * unread would reset the connection, and the peer could lose the last error.
   */
  static void drain(Socket socket) {
    close(socket::shutdownOutput);
    close(() -> socket.getInputStream().transferTo(OutputStream.nullOutputStream()));
  }

  static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException alreadyGone) {
      // Nothing is left to end.
    }
  }
}
