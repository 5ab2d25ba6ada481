package dev.winnow.proxy.server;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Takes connections from a listener until it is closed, whatever else fails. */
final class Acceptor implements Runnable {
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final ClientSocket.Listener listener;
  private final Consumer<ClientSocket> admit;
  private boolean failing;

  Acceptor(ClientSocket.Listener listener, Consumer<ClientSocket> admit) {
    this.listener = listener;
    this.admit = admit;
  }

  @Override
  public void run() {
    while (!listener.isClosed()) {
      try {
        acceptOne();
        failing = false;
      } catch (IOException | RuntimeException | Error failure) {
        if (!listener.isClosed()) {
          report(failure);
          // Descriptors or threads have run out, and come back only as clients leave.
          LockSupport.parkNanos(PAUSE_NANOS);
        }
      }
    }
  }

  private void acceptOne() throws IOException {
    ClientSocket socket = listener.accept();
    try {
      admit.accept(socket);
    } catch (RuntimeException | Error failure) {
      Sockets.close(socket);
      throw failure;
    }
  }

  private void report(Throwable failure) {
    try {
      if (!failing) {
        failing = true;
        Log.warn(
            "The proxy cannot take new connections for now (%s). Lower --max-connections, or raise ulimit -n or -Xmx."
                .formatted(failure));
      }
    } catch (RuntimeException | Error alsoShort) {
      // Logging needs memory and files too, and the listener must outlive their lack.
    }
  }
}
