package dev.winnow.internal.answer;

import dev.winnow.internal.backend.InsertShape;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.KeyedChange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of the rows that a mapper such as Hibernate sent in this transaction, and that were left
 * out. It takes them for stored, so its later updates would reach whichever stored row has the same
 * key.
 */
public final class SkippedEntities {
  private static final int MAX_KEYS = 100_000;

  private record Skipped(Layout layout, Set<Object> keys) {}

  private final Map<KeySpace, Skipped> byKey = new HashMap<>();

  // Spares a dirty load a walk of the stack for each batch.
  private @Nullable InsertShape lastOfOtherCaller;

  public boolean isEmpty() {
    return byKey.isEmpty();
  }

  public void clear() {
    byKey.clear();
    lastOfOtherCaller = null;
  }

  /** Notes what became of the rows of a call that ended normally. */
  public void note(InsertResult call) {
    boolean noting = !isEmpty();
    for (int i = 0; i < call.size(); i++) {
      if (!noting && !call.stored(i)) {
        InsertShape insert = call.row(i).sent().insert();
        if (insert.equals(lastOfOtherCaller) || !Frameworks.callerUpdatesItsInserts()) {
          lastOfOtherCaller = insert;
          return;
        }
        noting = true;
      }
      if (noting && !call.held(i)) {
        note(call.row(i), call.stored(i));
      }
    }
  }

  /** Fails if an execution names a skipped row, by its own key or by a link to it. */
  public void check(KeyedChange change, List<Object[]> executions) throws SQLException {
    for (Map.Entry<KeySpace, Skipped> entry : byKey.entrySet()) {
      KeySpace key = entry.getKey();
      Skipped skipped = entry.getValue();
      for (Object[] parameters : executions) {
        boolean named =
            change.table().equalsIgnoreCase(key.table().name())
                && skipped.keys().contains(keyIn(parameters, change.compared(), key, key, skipped));
        for (Link link : skipped.layout().table().incoming()) {
          named |=
              link.parent().equals(key)
                  && change.table().equalsIgnoreCase(link.child().table().name())
                  && Stream.of(change.assigned(), change.compared())
                      .anyMatch(
                          terms ->
                              skipped
                                  .keys()
                                  .contains(keyIn(parameters, terms, link.child(), key, skipped)));
        }
        if (named) {
          throw new SQLException(
              "Winnow left out a row for %s, and this change of %s relies on it, so it was not run. Give an entity all its values before it is first stored, and map its children so that they are inserted with their foreign key."
                  .formatted(key.table().name(), change.table()),
              SqlStates.REFUSED);
        }
      }
    }
  }

  private void note(TableRow row, boolean stored) {
    KeySpace space = row.table().namingKey();
    Object key = space == null ? null : row.key(space);
    if (space == null || key == null) {
      return;
    }
    Set<Object> keys =
        byKey
            .computeIfAbsent(space, same -> new Skipped(row.layout(), new LinkedHashSet<>()))
            .keys();
    if (stored) {
      keys.remove(key);
    } else if (keys.add(key) && keys.size() > MAX_KEYS) {
      keys.remove(keys.iterator().next());
    }
  }

  /** The key that the terms give for these columns; null if they leave one out. */
  private static @Nullable Object keyIn(
      Object[] parameters,
      Map<String, Integer> terms,
      KeySpace columns,
      KeySpace target,
      Skipped skipped) {
    List<Object> parts = new ArrayList<>();
    for (String name : columns.names()) {
      Integer index = terms.get(name.toLowerCase(Locale.ROOT));
      Object value = index == null ? null : BoundValues.plain(parameters[index]);
      if (value == null) {
        return null;
      }
      parts.add(skipped.layout().keyValues().normal(value, target.columns().get(parts.size())));
    }
    return parts.size() == 1 ? parts.get(0) : parts;
  }
}
