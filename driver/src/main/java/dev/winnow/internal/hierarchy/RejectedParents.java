package dev.winnow.internal.hierarchy;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import java.util.function.BiPredicate;

/** The skipped keys, for the callers that do not ask them directly yet. */
public record RejectedParents(long size, BiPredicate<KeySpace, Object> skipped) {
  public void sending(Table table) {}

  public void groupBegins(TableId root) {}

  public void remove(KeySpace space, Object key) {}

  public boolean holdsAny(KeySpace space) {
    return false;
  }

  public boolean contains(KeySpace space, Object key) {
    return skipped.test(space, key);
  }
}
