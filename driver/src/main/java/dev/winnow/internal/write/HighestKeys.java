package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The highest whole-number keys that a table is thought to hold. Most loads count upwards, so this
 * spares nearly all of their keys a query. It is only a hint: another session may have stored
 * higher ones.
 */
final class HighestKeys {
  private final Probes probes;
  private final Map<KeySpace, Long> highest = new HashMap<>();

  HighestKeys(Probes probes) {
    this.probes = probes;
  }

  /** {@code Long.MAX_VALUE} if the keys are of another type, or cannot be read. */
  long of(KeySpace space, TableRow first) throws DatabaseError {
    Column column = space.columns().get(0);
    if (space.columns().size() > 1
        || column.type() != Column.Type.INTEGER
        || !(first.key(space) instanceof Long key)) {
      return Long.MAX_VALUE;
    }
    Long known = highest.get(space);
    // A batch that starts lower may follow a rollback, or a stray high key that was refused.
    if (known != null && key > known) {
      return known;
    }
    Sql query = probes.aggregate("MAX", space.table(), column);
    List<List<@Nullable Object>> answer = probes.optional(() -> probes.backend().select(query));
    if (answer == null) {
      return Long.MAX_VALUE;
    }
    Object stored = answer.get(0).get(0);
    if (stored == null) {
      return Long.MIN_VALUE;
    }
    return first.layout().keyValues().normal(stored, column) instanceof Long number
        ? number
        : Long.MAX_VALUE;
  }

  /** Notes the highest key among the stored rows and those about to be written. */
  void raise(KeySpace space, long key) {
    highest.put(space, key);
  }

  void forget() {
    highest.clear();
  }
}
