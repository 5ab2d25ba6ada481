package dev.winnow.it.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.WinnowDriver;
import dev.winnow.it.support.Jvm;
import dev.winnow.proxy.ProxyMain;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The proxy as a process: its jar under {@code mvn verify}, and its classes before there is one.
 */
final class ProxyProcess implements AutoCloseable {
  private static final Pattern LISTENING =
      Pattern.compile("Winnow listens on 127.0.0.1:(\\d+), .*(http://127.0.0.1:\\d+)/metrics");

  final Process process;
  final BufferedReader output;
  final int port;
  private final String monitor;

  ProxyProcess(Path folder, String heap, String sidePassword, String... arguments)
      throws Exception {
    ProcessBuilder builder =
        Jvm.builder(System.getProperty("java.home"), ProxyMain.class, arguments);
    Path classes =
        Path.of(ProxyMain.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    if (Files.isRegularFile(classes)) {
      String version = WinnowDriver.class.getPackage().getImplementationVersion();
      int at = builder.command().indexOf("-cp");
      builder.command().subList(at, at + 3).clear();
      builder
          .command()
          .addAll(
              at,
              List.of(
                  "-jar",
                  classes.resolveSibling("winnow-proxy-server-" + version + ".jar").toString()));
    }
    builder.command().add(1, "-Xmx" + heap);
    builder.command().addAll(List.of("--listen", "0", "--metrics", "0"));
    builder.environment().put("WINNOW_SIDE_PASSWORD", sidePassword);
    process = builder.directory(folder.toFile()).start();
    output = process.inputReader(StandardCharsets.UTF_8);
    StringBuilder before = new StringBuilder();
    for (String line; (line = output.readLine()) != null; before.append(line).append('\n')) {
      Matcher listening = LISTENING.matcher(line);
      if (listening.matches()) {
        port = Integer.parseInt(listening.group(1));
        monitor = listening.group(2);
        return;
      }
    }
    throw new AssertionError("The proxy did not start:\n" + before);
  }

  String get(String path) throws IOException {
    return get(monitor, path);
  }

  /** A page of a monitor, whose status is 200 or else 503. */
  static String get(String monitor, String path) throws IOException {
    HttpURLConnection page =
        (HttpURLConnection)
            URI.create(monitor + path).toURL().openConnection(java.net.Proxy.NO_PROXY);
    try (InputStream body =
        page.getResponseCode() == 200 ? page.getInputStream() : page.getErrorStream()) {
      String text = new String(body.readAllBytes(), StandardCharsets.UTF_8);
      assertThat(page.getResponseCode())
          .isEqualTo(path.equals("/metrics") || text.equals("ok\n") ? 200 : 503);
      return text;
    }
  }

  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      TimeUnit.MILLISECONDS.sleep(10);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
