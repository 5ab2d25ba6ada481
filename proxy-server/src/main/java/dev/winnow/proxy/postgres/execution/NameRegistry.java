package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A client's statements or portals by name, within a bound on their memory. */
public final class NameRegistry<T> {
  private static final long MAX_BYTES = 16 << 20;
  private static final int BYTES_FOR_EACH = 200;

  private final Map<String, T> byName = new HashMap<>();
  private final ToLongFunction<T> weigher;
  private final String what;
  private long bytes;

  NameRegistry(String what, ToLongFunction<T> weigher) {
    this.what = what;
    this.weigher = weigher;
  }

  public @Nullable T get(String name) {
    return byName.get(name);
  }

  /** Gives what takes the change back. The unnamed one is bounded by the size of a message. */
  public Runnable put(String name, T value) throws DatabaseError {
    if (!name.isEmpty() && bytes > MAX_BYTES) {
      throw DatabaseError.tooLarge(
          "This connection's named " + what + " take more than 16 MB in the proxy. Close some.");
    }
    return change(name, value);
  }

  /** Gives what takes the change back. */
  public Runnable remove(String name) {
    return change(name, null);
  }

  public void clear() {
    if (!byName.isEmpty()) {
      byName.clear();
      bytes = 0;
    }
  }

  Collection<T> values() {
    return byName.values();
  }

  /** Removes all but the unnamed one. */
  void clearNamed() {
    T unnamed = byName.get("");
    clear();
    set("", unnamed);
  }

  private Runnable change(String name, @Nullable T value) {
    T before = set(name, value);
    return () -> {
      if (Objects.equals(byName.get(name), value)) {
        set(name, before);
      }
    };
  }

  private @Nullable T set(String name, @Nullable T value) {
    T before = value == null ? byName.remove(name) : byName.put(name, value);
    if (!name.isEmpty()) {
      bytes += weight(name, value) - weight(name, before);
    }
    return before;
  }

  private long weight(String name, @Nullable T value) {
    return value == null ? 0 : BYTES_FOR_EACH + name.length() + weigher.applyAsLong(value);
  }
}
