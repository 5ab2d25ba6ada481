package dev.winnow.proxy.server;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The clients that hold a migration tool's lock on behalf of their account's other connections. */
public final class MigrationLocks {
  private final Map<Client, String> logins = new ConcurrentHashMap<>();

  public void take(Client holder, String login) {
    logins.put(holder, login);
  }

  public void release(Client holder) {
    logins.remove(holder);
  }

  public void releaseFor(String login) {
    logins.values().removeIf(login::equals);
  }

  public boolean any() {
    return !logins.isEmpty();
  }

  public boolean heldFor(String login) {
    return logins.containsValue(login);
  }
}
