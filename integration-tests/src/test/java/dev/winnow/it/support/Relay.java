package dev.winnow.it.support;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes one client's bytes to a test server on loopback, and counts its round trips. */
public final class Relay implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("127\\.0\\.0\\.1:(\\d+)");

  /** Decides what is passed on in one direction. */
  public interface Filter {
    /** Reads on, and gives the next bytes to pass on; null to end this direction. */
    byte[] next(DataInputStream in) throws IOException;
  }

  public static final Filter UNCHANGED =
      in -> {
        byte[] buffer = new byte[Math.max(in.available(), 1 << 12)];
        int count = in.read(buffer);
        return count < 0 ? null : Arrays.copyOf(buffer, count);
      };

  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicInteger roundTrips = new AtomicInteger();
  private final AtomicBoolean clientSpokeLast = new AtomicBoolean();
  private final String url;
  private volatile Duration delay = Duration.ZERO;

  /** Stands before the server that this URL names. */
  public Relay(String serverUrl) throws IOException {
    this(serverUrl, UNCHANGED, UNCHANGED);
  }

  public Relay(String serverUrl, Filter requests, Filter answers) throws IOException {
    Matcher port = PORT.matcher(serverUrl);
    if (!port.find()) {
      throw new IllegalArgumentException("Not a test server's URL");
    }
    int target = Integer.parseInt(port.group(1));
    url = port.replaceFirst("127.0.0.1:" + listener.getLocalPort());
    start(
        () -> {
          Socket client = listener.accept();
          Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
          sockets.addAll(List.of(client, server));
          start(() -> copy(client, server, requests, true));
          return copy(server, client, answers, false);
        });
  }

  /**
   * Makes each round trip longer, as a network would. What the client sends meanwhile is part of
   * it.
   */
  public Relay delaying(Duration each) {
    delay = each;
    return this;
  }

  public String url() {
    return url;
  }

  /** How often the server has answered since this was last asked. */
  public int takeRoundTrips() {
    return roundTrips.getAndSet(0);
  }

  private Void copy(Socket from, Socket to, Filter filter, boolean fromClient) throws IOException {
    to.setTcpNoDelay(true);
    DataInputStream in = new DataInputStream(new BufferedInputStream(from.getInputStream()));
    try {
      for (byte[] bytes = filter.next(in); bytes != null; bytes = filter.next(in)) {
        if (!fromClient && clientSpokeLast.get()) {
          roundTrips.incrementAndGet();
          LockSupport.parkNanos(delay.toNanos());
        }
        clientSpokeLast.set(fromClient);
        to.getOutputStream().write(bytes);
      }
    } finally {
      // The server still answers what has reached it, and then hangs up.
      if (fromClient) {
        to.shutdownOutput();
      } else {
        to.close();
      }
    }
    return null;
  }

  private static void start(Callable<Void> work) {
    Thread thread = new Thread(new FutureTask<>(work), "relay");
    thread.setDaemon(true);
    thread.start();
  }

  /** Cuts the connection, as a failed network would. */
  public void cut() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
  }
}
