package dev.winnow.proxy.server;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The clients being served, each on its own thread. */
final class ClientThreads {
  private static final int MAX_REFUSALS_AT_ONCE = 64;
  private static final Duration REFUSAL_TIMEOUT = Duration.ofSeconds(2);
  private static final Duration CLEANUP_TIMEOUT = Duration.ofSeconds(3);

  private final SharedResources shared;
  private final Protocol protocol;
  private final RefusalSender refusals;
  private final Map<Client, Thread> open = new ConcurrentHashMap<>();

  ClientThreads(SharedResources shared, Protocol protocol) {
    this.shared = shared;
    this.protocol = protocol;
    this.refusals =
        new RefusalSender(protocol, shared.watchdog(), MAX_REFUSALS_AT_ONCE, REFUSAL_TIMEOUT);
  }

  int count() {
    return open.size();
  }

  /** Serves or refuses a new arrival, without waiting for it. Only one thread may call this. */
  void admit(ClientSocket socket) {
    int max = shared.settings().limits().connections();
    if (open.size() >= max) {
      String reason =
          "The proxy already serves its limit of %d connections. Try again later, or raise its --max-connections."
              .formatted(max);
      shared.connectionCounts().recordRefused(ConnectionCounts.Refusal.MAX_CONNECTIONS, reason);
      refusals.refuse(socket, reason);
      return;
    }
    Client client = new Client(socket, shared);
    Thread thread = Watchdog.daemon("winnow-client-" + socket.getPort(), () -> serve(client));
    try {
      open.put(client, thread);
      shared.connectionCounts().recordAccepted();
      thread.start();
    } catch (OutOfMemoryError noThread) {
      open.remove(client);
      throw noThread;
    }
  }

  private void serve(Client client) {
    try {
      client.serve(protocol::serve);
    } finally {
      open.remove(client);
    }
  }

  /** Ends idle clients at once, and the others after their statements, or when the time is up. */
  void end() {
    open.keySet().forEach(Client::endInput);
    await(shared.settings().limits().shutdown());
    if (!open.isEmpty()) {
      Log.warn("Closing connections that outlasted --shutdown-timeout: " + open.size() + ".");
      open.keySet().forEach(Client::abort);
      // Their threads still have rejects to store.
      await(CLEANUP_TIMEOUT);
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
