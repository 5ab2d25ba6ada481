package dev.winnow.internal.schema;

import dev.winnow.internal.dialect.TableDescription;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The descriptions that this process has read, for its other connections. None can be out of date,
 * since it is found by its stamp. The least recently used ones make room.
 */
final class SharedDescriptions {
  static final SharedDescriptions OF_THIS_PROCESS = new SharedDescriptions();

  // A description takes about ten bytes for each character of its stamp.
  private static final int MAX_CHARACTERS = 200_000;

  /** A user can make the catalog seem to say anything, and so must mislead no other. */
  private record Key(String user, String stamp) {}

  private final Map<Key, TableDescription> descriptions = new LinkedHashMap<>(16, 0.75f, true);
  private int characters;

  synchronized boolean isEmpty() {
    return descriptions.isEmpty();
  }

  synchronized @Nullable TableDescription find(String user, String stamp) {
    return descriptions.get(new Key(user, stamp));
  }

  synchronized void add(String user, String stamp, TableDescription description) {
    if (stamp.length() <= MAX_CHARACTERS
        && descriptions.put(new Key(user, stamp), description) == null) {
      characters += stamp.length();
    }
    for (Iterator<Key> eldest = descriptions.keySet().iterator(); characters > MAX_CHARACTERS; ) {
      characters -= eldest.next().stamp().length();
      eldest.remove();
    }
  }
}
