package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.schema.KeySpace;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one link's parent table was seen to hold. It is only a hint: they may have gone
 * since.
 */
final class KnownParents {
  private static final int MAX_KEYS = 100_000;
  private static final int MIN_KEYS_TO_READ_AHEAD = 32;
  private static final int READ_AHEAD = 2_000;

  private final Probes probes;
  private final KeySpace space;
  private final Set<Object> keys = new HashSet<>();

  KnownParents(Probes probes, KeySpace space) {
    this.probes = probes;
    this.space = space;
  }

  boolean contains(Object key) {
    return keys.contains(key);
  }

  void addAll(Set<Object> found) {
    if (keys.size() > MAX_KEYS) {
      keys.clear();
    }
    keys.addAll(found);
  }

  /**
   * Children mostly come in the order of their parents' numbers. One range then serves many
   * batches, and costs about as much as one batch's list.
   *
   * @return whether it has learned anything
   */
  boolean readAhead(List<SoughtKey> unknown) throws DatabaseError {
    Column column = space.columns().get(0);
    long[] numbers =
        unknown.stream()
            .map(SoughtKey::key)
            .filter(Long.class::isInstance)
            .mapToLong(Long.class::cast)
            .sorted()
            .toArray();
    if (numbers.length < MIN_KEYS_TO_READ_AHEAD || column.type() != Column.Type.INTEGER) {
      return false;
    }
    long from = numbers[numbers.length / 4];
    long span = numbers[numbers.length * 3 / 4] - from;
    if (from < 0
        || from > Long.MAX_VALUE / 2
        || span > Math.min(2L * numbers.length, READ_AHEAD / 4)) {
      return false;
    }
    String name = probes.dialect().quote(column.name());
    String table = probes.dialect().quote(space.table());
    Sql query =
        Sql.of("SELECT %s FROM %s WHERE %1$s BETWEEN ".formatted(name, table))
            .parameter(from - span)
            .text(" AND ")
            .parameter(from + READ_AHEAD);

    Set<Object> found = new HashSet<>();
    for (List<@Nullable Object> row : probes.selectIfPossible(query)) {
      if (row.get(0) instanceof Number key) {
        found.add(key.longValue());
      }
    }
    addAll(found);
    return !found.isEmpty();
  }
}
