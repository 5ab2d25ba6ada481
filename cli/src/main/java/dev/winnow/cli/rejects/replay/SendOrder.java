package dev.winnow.cli.rejects.replay;

import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.Table;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts entries into waves, each of which points only to earlier ones, as far as cycles allow. */
final class SendOrder {
  private SendOrder() {}

  static List<List<ReplayEntry>> waves(List<ReplayEntry> entries) {
    Map<TableId, Table> tables = new LinkedHashMap<>();
    Map<String, Integer> loads = new HashMap<>();
    for (ReplayEntry entry : entries) {
      tables.putIfAbsent(entry.target().table().id(), entry.target().table());
      loads.putIfAbsent(entry.origin().load(), loads.size());
    }
    // Also by table, since the database may equate keys that look different here.
    Map<TableId, Integer> tableDepths =
        depths(
            tables.keySet(),
            id ->
                Objects.requireNonNull(tables.get(id)).constraints().stream()
                    .map(link -> link.parent().table()),
            id -> 0);
    Map<ReplayEntry, Integer> depths =
        depths(
            entries,
            entry -> entry.parents().stream().map(ReplayEntry.Parent::entry),
            entry -> tableDepths.getOrDefault(entry.target().table().id(), 0));
    List<TableId> tableOrder = List.copyOf(tables.keySet());
    // Of two rows with one key, the one that was first sent first wins again.
    Comparator<ReplayEntry> order =
        Comparator.comparingInt(
                (ReplayEntry entry) -> tableOrder.indexOf(entry.target().table().id()))
            .thenComparing(entry -> loads.getOrDefault(entry.origin().load(), 0))
            .thenComparingLong(entry -> entry.origin().position());
    return List.copyOf(
        entries.stream()
            .sorted(order)
            .collect(Collectors.groupingBy(depths::get, TreeMap::new, Collectors.toList()))
            .values());
  }

  /**
   * Each node's depth below those of its parents that are among the nodes. It keeps its own stack,
   * as a chain of rows may be long.
   */
  private static <T> Map<T, Integer> depths(
      Collection<T> nodes, Function<T, Stream<T>> parents, Function<T, Integer> least) {
    Map<T, Integer> depths = new HashMap<>();
    Set<T> all = new HashSet<>(nodes);
    Set<T> seen = new HashSet<>();
    Deque<T> path = new ArrayDeque<>();
    for (T start : nodes) {
      if (seen.add(start)) {
        path.push(start);
      }
      while (!path.isEmpty()) {
        T node = path.element();
        List<T> above = parents.apply(node).filter(all::contains).toList();
        Optional<T> unseen = above.stream().filter(parent -> !seen.contains(parent)).findFirst();
        if (unseen.isPresent()) {
          seen.add(unseen.get());
          path.push(unseen.get());
        } else {
          // A parent that has no depth yet is on the path: that link closes a cycle.
          IntStream below = above.stream().mapToInt(parent -> depths.getOrDefault(parent, -1) + 1);
          depths.put(path.pop(), below.reduce(least.apply(node), Math::max));
        }
      }
    }
    return depths;
  }
}
