package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.KeyChecks;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a load must know of one table.
 *
 * @param parents some of the tables that its foreign keys point to. They may show no more than the
 *     columns pointed to, and whether they are {@link KeyChecks#filtered}.
 * @param stamp what {@link Dialect#descriptionStamp} gave as it was read; null if it may change
 *     while that stays the same
 */
public record TableDescription(
    TableFacts facts, TableInsertTraits traits, List<TableFacts> parents, @Nullable String stamp) {
  /** The most that a parent need show. */
  public static TableFacts parent(TableId id, List<Column> columns, boolean filtered) {
    return TableAssembly.of(id, columns, List.of(), List.of(), List.of(), null)
        .with(new KeyChecks(List.of(), filtered, false));
  }

  /** The other tables that a table's foreign keys point to. */
  public static List<TableId> parentsOf(TableFacts table) {
    return table.foreignKeys().stream()
        .map(TableFacts.ForeignKey::parent)
        .filter(parent -> !parent.equals(table.id()))
        .distinct()
        .toList();
  }
}
