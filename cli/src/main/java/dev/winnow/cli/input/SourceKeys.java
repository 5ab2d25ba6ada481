package dev.winnow.cli.input;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.backend.TableId;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What another database declares of one of its tables.
 *
 * @param identities the columns whose numbers it generates
 */
public record SourceKeys(
    TableId table,
    Set<String> required,
    Set<String> identities,
    List<TableFacts.UniqueKey> unique,
    List<TableFacts.ForeignKey> links) {
  static SourceKeys of(TableFacts table) {
    return new SourceKeys(
        table.id(),
        table.columns().stream()
            .filter(column -> !column.nullable())
            .map(Column::name)
            .collect(Collectors.toSet()),
        table.columns().stream()
            .filter(Column::identity)
            .map(Column::name)
            .collect(Collectors.toSet()),
        table.uniqueKeys().stream().filter(TableFacts.UniqueKey::plain).toList(),
        table.foreignKeys());
  }
}
