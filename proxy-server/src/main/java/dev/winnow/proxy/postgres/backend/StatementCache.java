package dev.winnow.proxy.postgres.backend;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The proxy's own prepared statements on the server: the few that were used last. */
final class StatementCache {
  private static final int MAX_STATEMENTS = 32;
  private static final int MAX_SQL_LENGTH = 32 << 10;
  // The server settles a parameter's type once, though another session may alter its column.
  static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** What makes two statements the same. */
  record Key(String sql, List<Integer> types) {}

  private final Map<Key, String> names = new LinkedHashMap<>(16, 0.75f, true);
  private final List<String> toClose = new ArrayList<>();
  private long since = System.nanoTime();
  private long made;

  /** Whether a statement is worth keeping. */
  static boolean keeps(OwnStatement request) {
    return !request.arguments().isEmpty() && request.sql().length() <= MAX_SQL_LENGTH;
  }

  @Nullable String find(Key key) {
    return names.get(key);
  }

  /** Names a statement that is about to be prepared. */
  String add(Key key) {
    since = names.isEmpty() ? System.nanoTime() : since;
    if (names.size() == MAX_STATEMENTS) {
      toClose.add(names.remove(names.keySet().iterator().next()));
    }
    String name = "winnow_" + ++made;
    names.put(key, name);
    return name;
  }

  /** The server did not prepare this one. */
  void remove(Key key) {
    names.remove(key);
  }

  void invalidate() {
    toClose.addAll(names.values());
    names.clear();
  }

  /** Has one closed that it does not keep. */
  void close(String name) {
    toClose.add(name);
  }

  boolean isEmpty() {
    return names.isEmpty();
  }

  /** The names of those that are no longer wanted, which the caller must close. */
  List<String> takeEvicted() {
    if (!names.isEmpty() && System.nanoTime() - since > LIFE_NANOS) {
      invalidate();
    }
    List<String> evicted = toClose.isEmpty() ? List.of() : List.copyOf(toClose);
    toClose.clear();
    return evicted;
  }
}
