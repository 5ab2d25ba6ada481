package dev.winnow.proxy.server;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.winnow.proxy.server.settings.Address;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves /health and /metrics. */
final class MonitoringServer implements AutoCloseable {
  private static final int MAX_REQUESTS = 16;
  private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

  private final HttpServer http;
  private final Watchdog watchdog;
  private final MetricsHandler metrics;
  private final Supplier<@Nullable String> unhealthyReason;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_REQUESTS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          work -> Watchdog.daemon("winnow-monitor", work));

  /**
   * Starts serving.
   *
   * @param unhealthyReason says why the proxy is not healthy, or gives null
   */
  MonitoringServer(
      Address address,
      SharedResources shared,
      ClientThreads clients,
      Supplier<@Nullable String> unhealthyReason)
      throws IOException {
    this.watchdog = shared.watchdog();
    this.metrics = new MetricsHandler(new Metrics(shared, clients));
    this.unhealthyReason = unhealthyReason;
    http = HttpServer.create(address.resolve(), 0);
    http.createContext("/", this::answer);
    http.setExecutor(this::runBounded);
    http.start();
  }

  int port() {
    return http.getAddress().getPort();
  }

  /** The JDK's server waits for ever for the rest of a request, unless it is interrupted. */
  private void runBounded(Runnable exchange) {
    threads.execute(
        () -> {
          try (Watchdog.Alarm limit =
              watchdog.after(REQUEST_TIMEOUT, Thread.currentThread()::interrupt)) {
            exchange.run();
          }
        });
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> metrics.handle(exchange);
        case "/health" -> {
          String why = unhealthyReason.get();
          say(exchange, why == null ? 200 : 503, why == null ? "ok" : why);
        }
        default -> say(exchange, 404, "There are /health and /metrics.");
      }
    }
  }

  private static void say(HttpExchange exchange, int status, String line) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
    } else {
      byte[] body = (line + "\n").getBytes(StandardCharsets.UTF_8);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdownNow();
  }
}
