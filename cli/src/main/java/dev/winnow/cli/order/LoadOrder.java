package dev.winnow.cli.order;

import dev.winnow.cli.file.TableFile;
import dev.winnow.cli.loader.TargetTable;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.Link;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Groups inputs into families, and orders them by their links, whatever order they came in. */
public final class LoadOrder {
  /** The files of one table, and all the tables that they give rows to. */
  record Member(TargetTable table, List<TableFile> files, Set<TargetTable> nested) {
    boolean fills(TableId id) {
      return tables().anyMatch(own -> own.table().id().equals(id));
    }

    Stream<TargetTable> tables() {
      return Stream.concat(Stream.of(table), nested.stream());
    }

    /** The links that need rows of the other. */
    Stream<Link> linksTo(Member other) {
      return tables()
          .flatMap(own -> own.table().constraints().stream())
          .filter(link -> !equals(other) && !link.self() && other.fills(link.parent().table()))
          .filter(
              link ->
                  !(fills(link.parent().table())
                      && !link.child().table().equals(table.table().id())));
    }
  }

  private LoadOrder() {}

  /** A family comes after those that its rows look up. */
  public static List<TableGroup> of(List<TableFile> files) throws IOException {
    List<Member> members = members(files);
    members.forEach(member -> noteStatedKeys(member, members));
    List<List<Member>> groups = new ArrayList<>();
    members.forEach(member -> groups.add(new ArrayList<>(List.of(member))));
    for (Member member : members) {
      for (Member other : members) {
        if (owns(other, member, members)
            || other.tables().anyMatch(table -> member.fills(table.table().id()))) {
          join(groups, member, other);
        }
      }
    }
    List<TableGroup> families = new ArrayList<>();
    while (!groups.isEmpty()) {
      List<Member> ready =
          groups.stream()
              .filter(
                  group ->
                      groups.stream()
                          .noneMatch(other -> !other.equals(group) && needs(group, other)))
              .findFirst()
              // Families that look each other up can only be loaded as one.
              .orElseGet(() -> groups.stream().flatMap(List::stream).toList());
      groups.removeIf(ready::containsAll);
      families.add(new TableGroup(parentsFirst(ready)));
    }
    return families;
  }

  private static List<Member> members(List<TableFile> files) throws IOException {
    Map<TargetTable, Member> byTable =
        new TreeMap<>(
            Comparator.comparing(TargetTable::name)
                .thenComparing(table -> table.table().id().schema()));
    for (TableFile file : files) {
      byTable
          .computeIfAbsent(
              file.table(), table -> new Member(table, new ArrayList<>(), new HashSet<>()))
          .files()
          .add(file);
    }
    // Nested tables matter only for the order among several, and finding them costs a reading.
    if (byTable.size() > 1) {
      for (TableFile file : files) {
        Objects.requireNonNull(byTable.get(file.table())).nested().addAll(file.nestedTables());
      }
    }
    return List.copyOf(byTable.values());
  }

  /** Only a nested row can follow a key that is generated. */
  private static void noteStatedKeys(Member parent, List<Member> all) {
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
  private static boolean owns(Member parent, Member child, List<Member> all) {
    return child.table().table().links().stream()
        .filter(link -> !link.self())
        .map(link -> link.parent().table())
        .filter(id -> all.stream().anyMatch(member -> member.fills(id)))
        .findFirst()
        .filter(parent::fills)
        .isPresent();
  }

  private static void join(List<List<Member>> groups, Member one, Member other) {
    List<Member> into =
        groups.stream().filter(group -> group.contains(one)).findFirst().orElseThrow();
    List<Member> from =
        groups.stream().filter(group -> group.contains(other)).findFirst().orElseThrow();
    if (!into.equals(from)) {
      groups.remove(from);
      into.addAll(from);
    }
  }

  private static boolean needs(List<Member> group, List<Member> other) {
    return group.stream()
        .anyMatch(child -> other.stream().flatMap(child::linksTo).findAny().isPresent());
  }

  /** In a cycle, the first is one whose links can wait or be NULL. */
  private static List<Member> parentsFirst(List<Member> group) {
    List<Member> left = new ArrayList<>(group);
    List<Member> ordered = new ArrayList<>();
    while (!left.isEmpty()) {
      Member next =
          Collections.min(
              left,
              Comparator.comparingInt(
                      (Member member) ->
                          left.stream()
                              .flatMap(member::linksTo)
                              .mapToInt(LoadOrder::linkPriority)
                              .max()
                              .orElse(0))
                  .thenComparing(member -> member.table().name()));
      left.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  private static int linkPriority(Link link) {
    return link.deferred() ? 1 : link.child().columns().stream().anyMatch(Column::nullable) ? 2 : 3;
  }
}
