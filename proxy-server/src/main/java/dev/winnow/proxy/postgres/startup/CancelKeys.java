package dev.winnow.proxy.postgres.startup;

import dev.winnow.proxy.postgres.message.StartupPacket;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The sessions' cancel keys. The server drops a cancel that falls between two of the proxy's
 * statements, so the proxy must hear of it too.
 */
public final class CancelKeys {

  /** Passes a request on to the server. */
  interface Way {
    void send(StartupPacket request) throws IOException;
  }

  private record Entry(AtomicBoolean flag, Way way) {}

  private final Map<String, Entry> byKey = new ConcurrentHashMap<>();

  /** Gives the flag that a request with this process number and secret raises. */
  AtomicBoolean add(byte[] key, Way way) {
    AtomicBoolean flag = new AtomicBoolean();
    byKey.put(HexFormat.of().formatHex(key), new Entry(flag, way));
    return flag;
  }

  void remove(byte[] key, AtomicBoolean flag) {
    byKey.computeIfPresent(
        HexFormat.of().formatHex(key), (name, entry) -> entry.flag().equals(flag) ? null : entry);
  }

  /** Cancels by the session's own way, which needs no free connection; false for an unknown key. */
  public boolean cancel(StartupPacket request) throws IOException {
    Entry entry = byKey.get(HexFormat.of().formatHex(request.rest()));
    if (entry != null) {
      entry.flag().set(true);
      entry.way().send(request);
    }
    return entry != null;
  }
}
