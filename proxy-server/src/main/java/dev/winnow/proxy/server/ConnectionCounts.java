package dev.winnow.proxy.server;

import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** Counts the connections that were served, and those that were turned away. */
final class ConnectionCounts {
  /** Why a connection was turned away. */
  enum Refusal {
    MAX_CONNECTIONS,
    LOGIN_TIMEOUT,
    TARGET_UNREACHABLE,
    TARGET_TLS,
    CLIENT_TLS,
    TRUSTED_LOGIN,
    STALLED
  }

  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final LongAdder accepted = new LongAdder();
  private final Map<Refusal, Long> refused = new EnumMap<>(Refusal.class);
  private final Map<Refusal, Long> loggedAt = new EnumMap<>(Refusal.class);

  void recordAccepted() {
    accepted.increment();
  }

  synchronized void recordRefused(Refusal reason) {
    refused.merge(reason, 1L, Long::sum);
  }

  /** Also logs it, but not so often that a client which retries can fill the log. */
  void recordRefused(Refusal reason, String line) {
    recordRefused(reason);
    if (mayLog(reason)) {
      Log.warn(line);
    }
  }

  long accepted() {
    return accepted.sum();
  }

  /** The count for every reason, by its name in lower case. */
  synchronized Map<String, Long> refused() {
    Map<String, Long> counts = new TreeMap<>();
    for (Refusal reason : Refusal.values()) {
      counts.put(reason.name().toLowerCase(Locale.ROOT), refused.getOrDefault(reason, 0L));
    }
    return counts;
  }

  private synchronized boolean mayLog(Refusal reason) {
    long now = System.nanoTime();
    Long last = loggedAt.get(reason);
    if (last != null && now - last < QUIET_NANOS) {
      return false;
    }
    loggedAt.put(reason, now);
    return true;
  }
}
