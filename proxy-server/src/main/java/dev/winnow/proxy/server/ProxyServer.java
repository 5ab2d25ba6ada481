package dev.winnow.proxy.server;

import dev.winnow.internal.session.LoadSession;
import dev.winnow.proxy.server.settings.Address;
import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import dev.winnow.proxy.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Listens for clients, and has a protocol serve them. */
public final class ProxyServer implements AutoCloseable {
  private static final int BACKLOG = 1024;

  private final ClientSocket.Listener listener = new ClientSocket.Listener();
  private final SharedResources shared;
  private final ClientThreads clients;
  private final RejectHealth rejects;
  private final Thread acceptor;
  private @Nullable MonitoringServer monitor;

  private ProxyServer(SharedResources shared, Protocol protocol) throws IOException {
    this.shared = shared;
    this.clients = new ClientThreads(shared, protocol);
    this.rejects = new RejectHealth(shared.settings().checkedOptions(), shared.side());
    this.acceptor = Watchdog.daemon("winnow-acceptor", new Acceptor(listener, clients::admit));
  }

  /**
   * Returns once clients can connect. The target need not be up yet.
   *
   * @param observer is shown each load that {@link Client#loadStarted} announces
   * @throws SettingException if a setting cannot be right
   * @throws IOException if a port, the reject file or the proxy's own account cannot be used
   */
  public static ProxyServer start(
      Settings settings, Protocol protocol, Consumer<LoadSession> observer) throws IOException {
    checkWritable(settings.checkedOptions().rejectFile());
    ProxyServer server = new ProxyServer(SharedResources.start(settings, observer), protocol);
    try {
      server.listen(settings);
      return server;
    } catch (IOException | RuntimeException failure) {
      server.close();
      throw failure;
    }
  }

  private void listen(Settings settings) throws IOException {
    try {
      listener.bind(settings.listen().resolve(), BACKLOG);
    } catch (IOException failure) {
      throw cannotListen(Setting.LISTEN, settings.listen(), failure);
    }
    if (shared.target().leadsTo(listener)) {
      throw new SettingException(
          "--target is the proxy's own address. Name the database there, and give --listen another port.");
    }
    if (settings.metrics() != null) {
      try {
        monitor = new MonitoringServer(settings.metrics(), shared, clients, this::unhealthyReason);
      } catch (IOException failure) {
        throw cannotListen(Setting.METRICS, settings.metrics(), failure);
      }
    }
    acceptor.start();
  }

  private @Nullable String unhealthyReason() {
    String reason =
        listener.isClosed() ? "The proxy is stopping." : shared.target().unreachableReason();
    return reason == null ? rejects.failure() : reason;
  }

  private static IOException cannotListen(Setting setting, Address address, IOException failure) {
    return new IOException(
        "The proxy cannot listen on %s (%s). Give %s a free port on one of this machine's addresses."
            .formatted(address, failure.getMessage(), setting.flag()),
        failure);
  }

  /** Otherwise the first bad row would find it out, and cost a client its transaction. */
  private static void checkWritable(@Nullable Path rejectFile) throws IOException {
    if (rejectFile == null) {
      return;
    }
    Path file = rejectFile.toAbsolutePath();
    Path folder = file.getParent();
    boolean writable =
        Files.exists(file)
            ? Files.isWritable(file) && !Files.isDirectory(file)
            : folder != null && Files.isDirectory(folder) && Files.isWritable(folder);
    if (!writable) {
      throw new IOException(
          "The proxy cannot write the reject file %s. Make its folder, make it writable, or give -o rejectFile=PATH."
              .formatted(file));
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Where it listens, with the port that was chosen in place of 0. */
  public Address address() {
    return shared.settings().listen().withPort(port());
  }

  /** Where /health and /metrics are served; null if nowhere. */
  public @Nullable Address metricsAddress() {
    Address given = shared.settings().metrics();
    return given == null || monitor == null ? null : given.withPort(monitor.port());
  }

  /** Stops accepting, ends idle clients, and gives running statements a bounded time to finish. */
  @Override
  public synchronized void close() {
    Sockets.close(listener);
    try {
      acceptor.join();
    } catch (InterruptedException hurried) {
      Thread.currentThread().interrupt();
    }
    clients.end();
    if (monitor != null) {
      monitor.close();
      monitor = null;
    }
    shared.close();
  }
}
