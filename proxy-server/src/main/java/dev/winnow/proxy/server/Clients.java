package dev.winnow.proxy.server;

import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The clients being served, each on its own thread. */
final class Clients {
  private static final int MAX_REFUSALS_AT_ONCE = 64;
  private static final Duration TIME_TO_REFUSE = Duration.ofSeconds(2);
  private static final Duration TIME_TO_TIDY = Duration.ofSeconds(3);

  private final Services services;
  private final Protocol protocol;
  private final Refusals refusals;
  private final Map<ServedClient, Thread> open = new ConcurrentHashMap<>();

  Clients(Services services, Protocol protocol) {
    this.services = services;
    this.protocol = protocol;
    this.refusals =
        new Refusals(protocol, services.watchdog(), MAX_REFUSALS_AT_ONCE, TIME_TO_REFUSE);
  }

  int count() {
    return open.size();
  }

  /** Serves or refuses a new arrival, without waiting for it. Only one thread may call this. */
  void admit(Socket socket) {
    int most = services.settings().limits().connections();
    if (open.size() >= most) {
      String reason =
          "The proxy already serves its limit of %d connections. Try again later, or raise its --max-connections."
              .formatted(most);
      services.admissions().refuse(Admissions.Refusal.MAX_CONNECTIONS, reason);
      refusals.turnAway(socket, reason);
      return;
    }
    ServedClient client = new ServedClient(socket, services);
    Thread thread = Watchdog.daemon("winnow-client-" + socket.getPort(), () -> serve(client));
    try {
      open.put(client, thread);
      services.admissions().accept();
      thread.start();
    } catch (OutOfMemoryError noThread) {
      open.remove(client);
      throw noThread;
    }
  }

  private void serve(ServedClient client) {
    try {
      client.serve(protocol);
    } finally {
      open.remove(client);
    }
  }

  /** Ends idle clients at once, and the others after their statements, or when the time is up. */
  void end() {
    open.keySet().forEach(ServedClient::endInput);
    await(services.settings().limits().shutdown());
    if (!open.isEmpty()) {
      Log.warn("Closing connections that outlasted --shutdown-timeout: " + open.size() + ".");
      open.keySet().forEach(ServedClient::abort);
      // Their threads still have rejects to store.
      await(TIME_TO_TIDY);
    }
  }

  private void await(Duration time) {
    long deadline = System.nanoTime() + time.toNanos();
    try {
      for (Thread thread : open.values()) {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
      }
    } catch (InterruptedException hurried) {
      Thread.currentThread().interrupt();
    }
  }
}
