package dev.winnow.it.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A temporary folder and the programs started in it. All are gone when the JVM exits. */
final class ServerFolder {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final Path path;
  private final List<Process> started = new CopyOnWriteArrayList<>();
  private volatile List<String> stopCommand = List.of();

  private ServerFolder(Path path) {
    this.path = path;
  }

  static ServerFolder create() throws IOException {
    ServerFolder folder = new ServerFolder(Files.createTempDirectory("winnow-db-"));
    Runtime.getRuntime().addShutdownHook(new Thread(folder::stopAndDelete));
    return folder;
  }

  static boolean runningAsRoot() {
    return "root".equals(System.getProperty("user.name"));
  }

  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    }
  }

  Path path() {
    return path;
  }

  /** Names a command to run at exit, for a server that leaves something behind when killed. */
  void stopWith(List<String> command) {
    stopCommand = command;
  }

  /** Runs a program to its end. */
  void run(List<String> command) throws IOException {
    Process process = start(command);
    if (!ends(process) || process.exitValue() != 0) {
      throw new IOException(command + " failed:\n" + log());
    }
  }

  /** Starts a server, and returns the first connection that it accepts. */
  Connection serve(List<String> command, String url) throws IOException {
    Process server = start(command);
    Instant deadline = Instant.now().plus(PATIENCE);
    while (true) {
      try {
        return DriverManager.getConnection(url);
      } catch (SQLException notYet) {
        if (!server.isAlive() || Instant.now().isAfter(deadline)) {
          throw new IOException(command + " accepted no connection:\n" + log(), notYet);
        }
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
    }
  }

  private Process start(List<String> command) throws IOException {
    Process process =
        new ProcessBuilder(command)
            .directory(path.toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(path.resolve("log").toFile()))
            .start();
    started.add(process);
    process.getOutputStream().close();
    return process;
  }

  private String log() throws IOException {
    return new String(Files.readAllBytes(path.resolve("log")), UTF_8);
  }

  private static boolean ends(Process process) {
    try {
      return process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private void stopAndDelete() {
    try {
      if (!stopCommand.isEmpty()) {
        ends(start(stopCommand));
      }
      // The data is about to be deleted, so an orderly shutdown would only cost time.
      for (Process process : started) {
        if (process.isAlive()) {
          process.descendants().forEach(ProcessHandle::destroyForcibly);
          ends(process.destroyForcibly());
        }
      }
      delete(path);
    } catch (IOException e) {
      System.err.println("Could not remove " + path + ": " + e);
    }
  }
}
