package dev.winnow.proxy.postgres.startup;

import dev.winnow.proxy.postgres.message.StartupPacket;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The sessions' cancel keys. The server drops a cancel that falls between two of the proxy's
 * statements, so the proxy must hear of it too.
 */
public final class CancelKeys {
  /** Tells a session of a request, and passes it on to that session's server. */
  interface Canceller {
    void cancel(StartupPacket request) throws IOException;
  }

  private final Map<String, Canceller> byKey = new ConcurrentHashMap<>();

  /** The key is a process number and its secret. Gives what removes it again. */
  Runnable add(byte[] key, Canceller canceller) {
    String name = HexFormat.of().formatHex(key);
    byKey.put(name, canceller);
    return () -> byKey.remove(name, canceller);
  }

  /** It needs no free connection; false for an unknown key. */
  public boolean cancel(StartupPacket request) throws IOException {
    Canceller canceller = byKey.get(HexFormat.of().formatHex(request.rest()));
    if (canceller != null) {
      canceller.cancel(request);
    }
    return canceller != null;
  }
}
