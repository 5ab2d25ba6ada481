package dev.winnow.cli.load;

import dev.winnow.cli.loader.TargetTable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values of a flag that lists columns with commas, each list perhaps after a table and a dot.
 */
record ColumnLists(List<String> given) {
  /** The table's own list, or else the last one that names no table; empty if there is neither. */
  List<String> of(String table) {
    List<String> own = lists(table);
    List<String> chosen =
        own.isEmpty() ? given.stream().filter(list -> !list.contains(".")).toList() : own;
    return chosen.isEmpty()
        ? List.of()
        : Stream.of(chosen.get(chosen.size() - 1).split(",", -1))
            .map(name -> name.substring(name.lastIndexOf('.') + 1).strip())
            .toList();
  }

  /** Whether the table has a list of its own. */
  boolean names(String table) {
    return !lists(table).isEmpty();
  }

  private List<String> lists(String table) {
    return given.stream()
        .filter(
            list ->
                list.contains(".")
                    && TargetTable.loose(list.substring(0, list.indexOf('.')))
                        .equals(TargetTable.loose(table)))
        .toList();
  }
}
