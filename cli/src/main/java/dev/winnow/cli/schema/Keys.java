package dev.winnow.cli.schema;

import dev.winnow.cli.input.SourceKeys;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.cli.schema.TableDesign.Constraint;
import dev.winnow.cli.schema.TableDesign.Part;
import dev.winnow.internal.backend.TableFacts;
import dev.winnow.internal.dialect.ValueKind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Gives new tables their keys and links: those that another database declares, or else likely ones.
 */
final class Keys {
  // Dirty data has duplicates and orphans.
  private static final double DISTINCT_IF_NAMED = 0.75;
  private static final double FOUND_IF_NAMED = 0.5;
  private static final double FOUND_IF_UNNAMED = 0.9;
  private static final int MAX_KEY_LENGTH = 255;

  private Keys() {}

  static void add(List<TableDesign> tables) {
    for (TableDesign table : tables) {
      table.sources.forEach(
          (input, columns) -> copyKeys(table, Objects.requireNonNull(input.keys()), columns));
      if (table.sources.isEmpty() && table.primaryKey() == null) {
        suggestKey(table);
      }
    }
    for (TableDesign table : tables) {
      table.sources.forEach(
          (input, columns) ->
              copyLinks(table, Objects.requireNonNull(input.keys()), columns, tables));
      for (Part column : table.sources.isEmpty() ? table.columns.values() : List.<Part>of()) {
        suggestLink(table, column, tables);
      }
    }
  }

  private static void copyKeys(TableDesign table, SourceKeys source, Map<String, String> columns) {
    columns.forEach(
        (heading, column) -> table.column(column).required = source.required().contains(heading));
    for (TableFacts.UniqueKey key : source.unique()) {
      List<String> own = names(key.columns(), columns);
      if (!own.isEmpty()
          && table.constraints.stream().noneMatch(other -> other.columns().equals(own))) {
        boolean primary = key.primary() && table.primaryKey() == null;
        table.constraints.add(Constraint.key(own, primary, false));
        Part first = table.column(own.get(0));
        first.identity |=
            primary
                && own.size() == 1
                && source.identities().contains(key.columns().get(0))
                && first.type().kind() == ValueKind.INTEGER;
      }
    }
  }

  /** Only those between the new tables. */
  private static void copyLinks(
      TableDesign table, SourceKeys source, Map<String, String> columns, List<TableDesign> tables) {
    for (TableFacts.ForeignKey link : source.links()) {
      for (TableDesign parent : tables) {
        parent.sources.forEach(
            (input, theirs) -> {
              List<String> own = names(link.childColumns(), columns);
              List<String> key = names(link.parentColumns(), theirs);
              if (Objects.requireNonNull(input.keys()).table().equals(link.parent())
                  && !own.isEmpty()
                  && parent.constraints.stream()
                      .anyMatch(
                          other ->
                              other.parent() == null
                                  && Set.copyOf(other.columns()).equals(Set.copyOf(key)))) {
                table.constraints.add(new Constraint(own, false, parent, key, false));
              }
            });
      }
    }
  }

  /** Empty if any is not loaded. */
  private static List<String> names(List<String> headings, Map<String, String> columns) {
    return columns.keySet().containsAll(headings)
        ? headings.stream().map(columns::get).toList()
        : List.of();
  }

  private static void suggestKey(TableDesign table) {
    table.columns.values().stream()
        .filter(column -> mayBeKey(column) && column.keys.distinct() > 0)
        .filter(
            column ->
                column.keys.distinct()
                    >= (table.namesKey(column.name) ? DISTINCT_IF_NAMED : 1)
                        * (column.values.values() + column.values.nulls()))
        .min(Comparator.comparing(column -> !table.namesKey(column.name)))
        .ifPresent(
            column -> table.constraints.add(Constraint.key(List.of(column.name), true, true)));
  }

  /** Any small numbers lie among a table's keys, so for those the column's name must tell too. */
  private static void suggestLink(TableDesign table, Part column, List<TableDesign> tables) {
    Constraint own = table.primaryKey();
    TableDesign best = null;
    double bestShare = 0;
    for (TableDesign parent : tables) {
      Constraint key = parent.primaryKey();
      Part target =
          key == null || key.columns().size() > 1 ? null : parent.column(key.columns().get(0));
      if (target == null
          || target.equals(column)
          || !mayBeKey(column)
          || target.type().kind() != column.type().kind()) {
        continue;
      }
      boolean named =
          TargetTable.letters(column.name).contains(parent.stem())
              || (column.name.equals(target.name) && !target.name.matches("id|key|code|no|number"))
              || (parent.equals(table) && column.name.startsWith("parent"));
      boolean isOwnKey = own != null && own.columns().contains(column.name);
      double share = column.keys.shareIn(target.keys);
      boolean likely =
          named
              ? share >= FOUND_IF_NAMED && (!isOwnKey || !table.namesKey(column.name))
              : !isOwnKey && column.type().kind() != ValueKind.INTEGER && share >= FOUND_IF_UNNAMED;
      if (likely && share + (named ? 1 : 0) > bestShare) {
        best = parent;
        bestShare = share + (named ? 1 : 0);
      }
    }
    if (best != null) {
      table.constraints.add(
          new Constraint(
              List.of(column.name),
              false,
              best,
              Objects.requireNonNull(best.primaryKey()).columns(),
              true));
    }
  }

  private static boolean mayBeKey(Part column) {
    ValueKind kind = column.type().kind();
    return kind == ValueKind.INTEGER
        || kind == ValueKind.UUID
        || (kind == ValueKind.TEXT && column.values.longest() <= MAX_KEY_LENGTH);
  }
}
