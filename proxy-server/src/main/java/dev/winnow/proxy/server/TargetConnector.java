package dev.winnow.proxy.server;

import dev.winnow.proxy.server.settings.Settings;
import dev.winnow.proxy.server.settings.Target;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes connections to the target, and remembers how the latest attempt went. */
final class TargetConnector {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Attempt(long nanoTime, @Nullable String failure) {}

  private final Target target;
  private final Duration timeout;
  private final AtomicReference<@Nullable Attempt> latest = new AtomicReference<>();

  TargetConnector(Settings settings) {
    this.target = settings.target();
    this.timeout = settings.limits().connect();
  }

  /**
   * Connects to the first of the host's addresses that accepts.
   *
   * @param opened gets each socket before it connects, so that another thread can end the wait
   */
  Socket connect(Consumer<Socket> opened) throws IOException {
    String reason = "its name is unknown";
    for (InetAddress address : addresses()) {
      Socket socket = new Socket(java.net.Proxy.NO_PROXY);
      opened.accept(socket);
      try {
        Sockets.tune(socket);
        socket.connect(
            new InetSocketAddress(address, target.address().port()), (int) timeout.toMillis());
        note(null);
        return socket;
      } catch (IOException failure) {
        Sockets.close(socket);
        reason = String.valueOf(failure.getMessage());
      }
    }
    String message =
        "The proxy cannot reach the database at %s (%s). Check that it runs, and the proxy's --target."
            .formatted(target.address(), reason);
    note(message);
    throw new IOException(message);
  }

  /**
   * Why the target cannot be reached; null if it can. MySQL blocks a host after {@code
   * max_connect_errors} connections that never log in, so it is tried only until one is accepted.
   */
  synchronized @Nullable String unreachableReason() {
    Attempt attempt = latest.get();
    if (attempt != null
        && (System.nanoTime() - attempt.nanoTime() < FRESH_NANOS
            || (attempt.failure() == null && target.family() == Target.Family.MYSQL))) {
      return attempt.failure();
    }
    try {
      connect(socket -> {}).close();
      return null;
    } catch (IOException failure) {
      return String.valueOf(failure.getMessage());
    }
  }

  /** Whether connecting to the target would lead to this listener. */
  boolean leadsTo(ServerSocket listener) throws SocketException {
    if (target.address().port() == listener.getLocalPort()) {
      InetAddress own = listener.getInetAddress();
      for (InetAddress address : addresses()) {
        boolean local =
            address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        if (address.equals(own)
            || address.isAnyLocalAddress()
            || (own.isAnyLocalAddress() && local)) {
          return true;
        }
      }
    }
    return false;
  }

  private InetAddress[] addresses() {
    try {
      return InetAddress.getAllByName(target.address().host());
    } catch (UnknownHostException unknown) {
      return new InetAddress[0];
    }
  }

  private void note(@Nullable String failure) {
    Attempt before = latest.getAndSet(new Attempt(System.nanoTime(), failure));
    boolean wasDown = before != null && before.failure() != null;
    if (failure != null && !wasDown) {
      Log.warn(failure);
    } else if (failure == null && wasDown) {
      Log.info("The database at " + target.address() + " can be reached again.");
    }
  }
}
