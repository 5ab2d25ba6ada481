package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Chooses, for each table of an upsert, the key that finds a stored row and the columns that
 * change.
 */
record UpdateRules(ColumnLists keys, ColumnLists updated) {
  void applyTo(TargetTable target) {
    Table table = target.table();
    List<String> given = columns(keys, target);
    KeySpace key =
        given.isEmpty()
            ? table.primaryKey()
            : table.uniqueKeys().stream()
                .map(UniqueKey::space)
                .filter(space -> Set.copyOf(space.names()).equals(Set.copyOf(given)))
                .findFirst()
                .orElse(null);
    if (key == null) {
      throw Failure.wrongUse(
          given.isEmpty()
              ? "%1$s has no primary key by which an upsert could find its rows. Name a unique key, as in --key %1$s.COLUMN, or use --mode append or replace."
                  .formatted(target.name())
              : "%s has no unique key on (%s), so a row could mean several. Add one, or choose another with --key."
                  .formatted(target.name(), String.join(", ", given)));
    }
    List<String> some = columns(updated, target);
    List<String> changed =
        target.fields().stream()
            .map(Field::name)
            .filter(name -> !key.names().contains(name) && (some.isEmpty() || some.contains(name)))
            .toList();
    target.updateBy(new RowSource.Update(key.names(), changed));
  }

  /**
   * Fails for a list that no table of the load has taken, since all columns would change for a
   * slip.
   */
  void requireUsed(Collection<TargetTable> tables) {
    for (ColumnLists flag : List.of(keys, updated)) {
      for (String list : flag.given()) {
        if (tables.stream()
            .allMatch(table -> columns(new ColumnLists(List.of(list)), table).isEmpty())) {
          throw Failure.wrongUse(
              "No table of this load has the columns %s. Correct --key or --update."
                  .formatted(Terminal.shortened(list, 200)));
        }
      }
    }
  }

  /** A list that names no table is for those that have all its columns. */
  private static List<String> columns(ColumnLists flag, TargetTable table) {
    List<String> names = new ArrayList<>();
    for (String name : flag.of(table.name())) {
      Field field = table.field(name);
      if (field == null && flag.names(table.name())) {
        throw Failure.wrongUse(
            "%s has no column %s. Correct --key or --update."
                .formatted(table.name(), Terminal.shortened(name, 100)));
      }
      if (field == null) {
        return List.of();
      }
      names.add(field.name());
    }
    return names;
  }
}
