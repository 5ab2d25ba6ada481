package dev.winnow.proxy.server;

import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/**
 * Turns clients away, on few threads and in little time, so that those being served lose nothing.
 */
final class RefusalSender {
  private final Protocol protocol;
  private final Watchdog watchdog;
  private final Semaphore threads;
  private final Duration timeout;

  RefusalSender(Protocol protocol, Watchdog watchdog, int maxAtOnce, Duration timeout) {
    this.threads = new Semaphore(maxAtOnce);
    this.timeout = timeout;
    this.protocol = protocol;
    this.watchdog = watchdog;
  }

  /** Returns at once. When too many are being told why, the next is closed without a word. */
  void refuse(Socket socket, String reason) {
    if (!threads.tryAcquire()) {
      Sockets.close(socket);
      return;
    }
    try {
      Watchdog.daemon("winnow-refusal", () -> tell(socket, reason)).start();
    } catch (OutOfMemoryError noThread) {
      threads.release();
      throw noThread;
    }
  }

  private void tell(Socket socket, String reason) {
    try (socket;
        Watchdog.Alarm limit = watchdog.after(timeout, () -> Sockets.close(socket))) {
      protocol.refuse(socket, reason);
      Sockets.drain(socket);
    } catch (IOException left) {
      // It did not wait to be told.
    } catch (RuntimeException | Error fault) {
      Log.fault("A refusal was ended by a fault", fault);
    } finally {
      threads.release();
    }
  }
}
