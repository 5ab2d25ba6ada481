package dev.winnow.proxy.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.proxy.server.settings.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Servers of the line protocol, their clients and their log, all ended after each test. */
@Timeout(60)
abstract class ServerCases {
  final LineProtocol protocol = new LineProtocol();
  final List<String> log = new CopyOnWriteArrayList<>();
  @TempDir Path folder;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final Logger logger = Logger.getLogger("dev.winnow.proxy");

  @BeforeEach
  void captureLog() {
    Handler capture =
        new Handler() {
          @Override
          public void publish(LogRecord event) {
            log.add(event.getMessage());
          }

          @Override
          public void flush() {}

          @Override
          public void close() {}
        };
    logger.addHandler(capture);
    logger.setUseParentHandlers(false);
    opened.push(() -> logger.removeHandler(capture));
    opened.push(() -> logger.setUseParentHandlers(true));
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  <T extends AutoCloseable> T closedLater(T resource) {
    opened.push(resource);
    return resource;
  }

  /** Starts a server with settings given as {@code key=value}. By default its target is down. */
  ProxyServer start(String... settings) throws IOException {
    Map<String, String> all = new HashMap<>();
    all.put("listen", "0");
    all.put("target", "mysql://127.0.0.1:" + deadPort().getLocalPort());
    all.put("rejectFile", folder.resolve("rejects.jsonl").toString());
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      all.put(parts[0], parts[1]);
    }
    return closedLater(ProxyServer.start(Settings.of(all), protocol, session -> {}));
  }

  /** Holds a port on which nothing listens. */
  Socket deadPort() throws IOException {
    Socket holder = closedLater(new Socket());
    holder.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return holder;
  }

  /** A listener that never says a word. */
  ServerSocket silent() throws IOException {
    return closedLater(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
  }

  static String target(int port) {
    return "target=mysql://127.0.0.1:" + port;
  }

  Socket connect(ProxyServer server) throws IOException {
    Socket socket = closedLater(new Socket(InetAddress.getLoopbackAddress(), server.port()));
    socket.setSoTimeout(30_000);
    return socket;
  }

  /** A client that is being served, and has not logged in. */
  Socket client(ProxyServer server) throws IOException {
    Socket socket = connect(server);
    assertThat(LineProtocol.hear(socket)).isEqualTo("ready");
    return socket;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      TimeUnit.MILLISECONDS.sleep(2);
    }
  }
}
