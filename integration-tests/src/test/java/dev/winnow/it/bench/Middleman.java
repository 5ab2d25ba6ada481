package dev.winnow.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.proxy.ProxiedDatabase;
import dev.winnow.it.servers.TestDatabase;
import dev.winnow.proxy.Proxy;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/**
 * The proxy, or a plain TCP relay, in a process of its own with a heap of 256 MB. It ends when its
 * input does.
 */
public final class Middleman implements AutoCloseable {
  private final Process process;
  private final int port;

  private Middleman(String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-Djava.util.logging.config.file=src/test/resources/logging.properties",
                "-cp",
                System.getProperty("java.class.path"),
                Middleman.class.getName()));
    command.addAll(List.of(arguments));
    process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    port = new DataInputStream(process.getInputStream()).readInt();
  }

  static Middleman proxy(TestDatabase db, Path rejectFile) throws IOException {
    return new Middleman(ProxiedDatabase.target(db), rejectFile.toString());
  }

  static Middleman relay(TestDatabase db) throws IOException {
    return new Middleman(Integer.toString(db.login().port()));
  }

  int port() {
    return port;
  }

  /** How long its JIT compiler has worked. */
  long compileMillis() throws IOException {
    process.getOutputStream().write(0);
    process.getOutputStream().flush();
    return new DataInputStream(process.getInputStream()).readLong();
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    assertThat(process.onExit().join().exitValue())
        .as("the exit code, which is 3 when out of memory")
        .isZero();
  }

  /** Takes the proxy's target and reject file, or the port to relay to. */
  public static void main(String[] arguments) throws IOException {
    if (arguments.length == 1) {
      ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      start(() -> relay(listener, Integer.parseInt(arguments[0])));
      serveUntilInputEnds(listener.getLocalPort());
      return;
    }
    Map<String, String> settings =
        Map.of(
            "listen", "0",
            "target", arguments[0],
            "max-connections", "250",
            "stopOnErrors", "100000000",
            "rejectFile", arguments[1]);
    try (Proxy proxy = Proxy.start(settings)) {
      serveUntilInputEnds(proxy.port());
    }
  }

  private static void serveUntilInputEnds(int port) throws IOException {
    DataOutputStream out = new DataOutputStream(System.out);
    out.writeInt(port);
    out.flush();
    while (System.in.read() >= 0) {
      out.writeLong(ManagementFactory.getCompilationMXBean().getTotalCompilationTime());
      out.flush();
    }
  }

  private static Void relay(ServerSocket listener, int target) throws IOException {
    while (true) {
      Socket client = listener.accept();
      Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
      start(() -> copy(client, server));
      start(() -> copy(server, client));
    }
  }

  private static long copy(Socket from, Socket to) throws IOException {
    try (to) {
      to.setTcpNoDelay(true);
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }

  private static void start(Callable<?> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }
}
