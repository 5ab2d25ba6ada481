package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The likeliest header among an input's first rows. A title may lie above it.
 *
 * @param index that of its row
 * @param whole whether it names several columns, and has no heading that would end the load
 * @param named how many columns it names; without a table, how many cells most rows have
 */
public record HeaderSearch(List<List<String>> rows, int index, boolean whole, long named) {
  public static final int MAX_TITLE_LINES = 30;

  /** The better of two comes first. */
  public static final Comparator<HeaderSearch> ORDER =
      Comparator.comparing((HeaderSearch found) -> !found.whole)
          .thenComparingLong(found -> found.whole ? 0 : -found.named)
          .thenComparingInt(HeaderSearch::index);

  /** The first row that is a whole header, or else the one that names the most columns. */
  public static HeaderSearch in(
      List<List<String>> rows, @Nullable Columns columns, boolean headed) {
    if (columns == null) {
      int width = usualWidth(rows);
      int first =
          IntStream.range(0, rows.size())
              .filter(i -> filled(rows.get(i)) * 2 > width)
              .findFirst()
              .orElse(0);
      return new HeaderSearch(rows, headed ? first : 0, false, width);
    }
    if (!headed) {
      return new HeaderSearch(
          rows,
          0,
          rows.stream().anyMatch(row -> filled(row) > 0 && row.size() == columns.width()),
          0);
    }
    return IntStream.range(0, rows.size())
        .filter(i -> filled(rows.get(i)) > 0)
        .mapToObj(i -> at(rows, i, columns))
        .min(ORDER)
        .orElse(new HeaderSearch(rows, 0, false, 0));
  }

  /** How many of a row's cells name columns. */
  public static long named(List<String> cells, Columns columns) {
    return IntStream.range(0, cells.size()).filter(i -> columns.knows(cells.get(i), i + 1)).count();
  }

  /** Fails if rows may lie above the header, and else tells of a title. */
  public void requireOnlyTitle(String input, @Nullable Columns columns, Consumer<String> notes) {
    for (int i = 0; i < index; i++) {
      long filled = filled(rows.get(i));
      long names = columns == null ? 0 : named(rows.get(i), columns);
      // A title fills few cells, and names one column at most, beside its value.
      if (names > 1
          || (names == 1 && filled == 1)
          || (filled > 1 && filled * 2 > filled(rows.get(index)))) {
        throw Failure.fatal(
            "%s: line %d seems to be the header, but line %d above it looks like a row or another header. Put one header first, or remove the title."
                .formatted(input, index + 1, i + 1));
      }
    }
    if (index > 0) {
      notes.accept(
          "%s has its header on line %s. What lies above is passed over."
              .formatted(input, index + 1));
    }
  }

  private static HeaderSearch at(List<List<String>> rows, int index, Columns columns) {
    List<String> cells = rows.get(index);
    long named = named(cells, columns);
    boolean whole =
        named > 1
            && IntStream.range(0, cells.size())
                .allMatch(
                    i ->
                        columns.knows(cells.get(i), i + 1)
                            || cells.get(i).isBlank()
                            || columns.skips(cells.get(i), i + 1));
    return new HeaderSearch(rows, index, whole, named);
  }

  private static int usualWidth(List<List<String>> rows) {
    Map<Integer, Long> counts =
        rows.stream()
            .filter(row -> filled(row) > 0)
            .collect(Collectors.groupingBy(List::size, TreeMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  private static long filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }
}
