package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Groups inputs by the hierarchies that they fill, and orders them by their links, whatever order
 * they came in.
 */
public final class LoadOrder {

  private LoadOrder() {}

  /** A group comes after those that its rows look up. */
  public static List<TableGroup> of(List<TableFile> files) throws IOException {
    List<TableInput> inputs = inputs(files);
    inputs.forEach(input -> noteStatedKeys(input, inputs));
    List<List<TableInput>> groups = new ArrayList<>();
    inputs.forEach(input -> groups.add(new ArrayList<>(List.of(input))));
    for (TableInput input : inputs) {
      for (TableInput other : inputs) {
        if (owns(other, input, inputs)
            || other.tables().anyMatch(table -> input.fills(table.table().id()))) {
          join(groups, input, other);
        }
      }
    }
    List<TableGroup> ordered = new ArrayList<>();
    while (!groups.isEmpty()) {
      List<TableInput> ready =
          groups.stream()
              .filter(
                  group ->
                      groups.stream()
                          .noneMatch(other -> !other.equals(group) && needs(group, other)))
              .findFirst()
              // Groups that look each other up can only be loaded as one.
              .orElseGet(() -> groups.stream().flatMap(List::stream).toList());
      groups.removeIf(ready::containsAll);
      ordered.add(new TableGroup(parentsFirst(ready)));
    }
    return ordered;
  }

  private static List<TableInput> inputs(List<TableFile> files) throws IOException {
    Map<TargetTable, TableInput> byTable =
        new TreeMap<>(
            Comparator.comparing(TargetTable::name)
                .thenComparing(table -> table.table().id().schema()));
    // Nested tables matter only for the order among several, and finding them costs a reading.
    boolean several = files.stream().map(TableFile::table).distinct().count() > 1;
    for (TableFile file : files) {
      TableInput input =
          byTable.computeIfAbsent(
              file.table(), table -> new TableInput(table, new ArrayList<>(), new HashSet<>()));
      input.files().add(file);
      if (several) {
        input.nested().addAll(file.nestedTables());
      }
    }
    return List.copyOf(byTable.values());
  }

  /** Only a nested row can follow a key that is generated. */
  private static void noteStatedKeys(TableInput parent, List<TableInput> all) {
    Stream<Link> own =
        parent.files().stream().anyMatch(TableFile::mayNest)
            ? Stream.of()
            : parent.table().table().constraints().stream().filter(Link::self);
    Stream.concat(own, all.stream().flatMap(child -> child.linksTo(parent)))
        .forEach(
            link ->
                parent
                    .tables()
                    .filter(table -> table.table().id().equals(link.parent().table()))
                    .forEach(table -> table.pointedToBy(link)));
  }

  /** By the first link to a table that is loaded, as the driver chooses. */
  private static boolean owns(TableInput parent, TableInput child, List<TableInput> all) {
    return child.table().table().links().stream()
        .filter(link -> !link.self())
        .map(link -> link.parent().table())
        .filter(id -> all.stream().anyMatch(input -> input.fills(id)))
        .findFirst()
        .filter(parent::fills)
        .isPresent();
  }

  private static void join(List<List<TableInput>> groups, TableInput one, TableInput other) {
    List<TableInput> into =
        groups.stream().filter(group -> group.contains(one)).findFirst().orElseThrow();
    List<TableInput> from =
        groups.stream().filter(group -> group.contains(other)).findFirst().orElseThrow();
    if (!into.equals(from)) {
      groups.remove(from);
      into.addAll(from);
    }
  }

  private static boolean needs(List<TableInput> group, List<TableInput> other) {
    return group.stream()
        .anyMatch(child -> other.stream().flatMap(child::linksTo).findAny().isPresent());
  }

  /** In a cycle, the first is one whose links can wait or be NULL. */
  private static List<TableInput> parentsFirst(List<TableInput> group) {
    List<TableInput> left = new ArrayList<>(group);
    List<TableInput> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      TableInput next =
          Collections.min(
              left,
              Comparator.comparingInt(
                      (TableInput input) ->
                          left.stream()
                              .flatMap(input::linksTo)
                              .mapToInt(LoadOrder::linkPriority)
                              .max()
                              .orElse(0))
                  .thenComparing(input -> input.table().name()));
      left.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private static int linkPriority(Link link) {
    return link.deferred() ? 1 : link.child().columns().stream().anyMatch(Column::nullable) ? 2 : 3;
  }
}
