package dev.winnow.proxy.server;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;

/** A client's socket, whose {@link Pace} is watched below any TLS. */
final class ClientSocket extends Socket {
  /** Accepts such sockets. */
  static class Listener extends ServerSocket {
    Listener() throws IOException {}

    @Override
    public ClientSocket accept() throws IOException {
      ClientSocket socket = new ClientSocket();
      implAccept(socket);
      return socket;
    }
  }

  private final Pace pace = new Pace();

  Pace pace() {
    return pace;
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return pace.watch(super.getInputStream());
  }

  @Override
  public OutputStream getOutputStream() throws IOException {
    return pace.watch(super.getOutputStream());
  }
}
