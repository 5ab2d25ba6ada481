package dev.winnow.internal.hierarchy;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import org.jspecify.annotations.Nullable;

/**
 * Names a root row.
 *
 * @param key null if it has none, and goes by its position
 */
public record RootName(Table table, @Nullable Object key, long position) implements HierarchyLabel {
  static RootName of(TableRow root) {
    KeySpace naming = root.table().namingKey();
    Object key = naming == null ? null : root.key(naming);
    return new RootName(root.table(), key, key == null ? root.position() : 0);
  }

  @Override
  public String text() {
    KeySpace naming = table.namingKey();
    return table.id().name()
        + "("
        + (key == null || naming == null ? "row " + position : naming.describe(key))
        + ")";
  }
}
