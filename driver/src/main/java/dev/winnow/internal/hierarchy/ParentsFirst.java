package dev.winnow.internal.hierarchy;

import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Orders rows so that each comes after those of them that it points to, and otherwise as they came.
 *
 * @param cycleStart where the rows begin that point to each other, and can only be written together
 * @param cycleEnd where they end; equal to {@code cycleStart} if there are none
 */
public record ParentsFirst(List<TableRow> rows, int cycleStart, int cycleEnd) {
  private record Key(KeySpace space, Object value) {}

  public static ParentsFirst of(List<TableRow> rows) {
    List<List<Integer>> parents = parents(rows);
    List<List<Integer>> children = new ArrayList<>();
    rows.forEach(row -> children.add(new ArrayList<>(0)));
    for (int child = 0; child < rows.size(); child++) {
      for (int parent : parents.get(child)) {
        children.get(parent).add(child);
      }
    }
    BitSet placed = new BitSet();
    List<Integer> order = peel(parents, children, placed, Comparator.naturalOrder());
    List<Integer> last = peel(children, parents, placed, Comparator.reverseOrder());
    int cycleStart = order.size();
    IntStream.range(0, rows.size()).filter(row -> !placed.get(row)).forEach(order::add);
    int cycleEnd = order.size();
    Collections.reverse(last);
    order.addAll(last);
    return new ParentsFirst(order.stream().map(rows::get).toList(), cycleStart, cycleEnd);
  }

  private static List<List<Integer>> parents(List<TableRow> rows) {
    Map<Key, Integer> first = new HashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      for (Link link : rows.get(i).table().constraints()) {
        remember(rows.get(i), link.self() ? link.parent() : null, i, first);
      }
      for (KeySpace space : rows.get(i).table().linkedKeys()) {
        remember(rows.get(i), space, i, first);
      }
    }
    List<List<Integer>> parents = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      List<Integer> own = new ArrayList<>(1);
      for (Link link : rows.get(i).table().constraints()) {
        Object key = rows.get(i).parentKey(link);
        Integer parent = key == null ? null : first.get(new Key(link.parent(), key));
        if (parent != null && parent != i) {
          own.add(parent);
        }
      }
      parents.add(own);
    }
    return parents;
  }

  private static void remember(
      TableRow row, @Nullable KeySpace space, int index, Map<Key, Integer> first) {
    Object key = space == null ? null : row.key(space);
    if (space != null && key != null) {
      first.putIfAbsent(new Key(space, key), index);
    }
  }

  /** Takes out, one by one, each row that waits for no row that is left. */
  private static List<Integer> peel(
      List<List<Integer>> waitsFor,
      List<List<Integer>> frees,
      BitSet placed,
      Comparator<Integer> preference) {
    int[] waiting = new int[waitsFor.size()];
    PriorityQueue<Integer> ready = new PriorityQueue<>(preference);
    for (int row = placed.nextClearBit(0);
        row < waiting.length;
        row = placed.nextClearBit(row + 1)) {
      waiting[row] = (int) waitsFor.get(row).stream().filter(other -> !placed.get(other)).count();
      if (waiting[row] == 0) {
        ready.add(row);
      }
    }
    List<Integer> order = new ArrayList<>();
    while (!ready.isEmpty()) {
      int row = ready.remove();
      order.add(row);
      placed.set(row);
      for (int freed : frees.get(row)) {
        if (!placed.get(freed) && --waiting[freed] == 0) {
          ready.add(freed);
        }
      }
    }
    return order;
  }
}
