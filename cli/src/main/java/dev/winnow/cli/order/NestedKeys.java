package dev.winnow.cli.order;

import dev.winnow.cli.files.FileRow;
import dev.winnow.internal.schema.KeySpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The keys in the nested records of a round. The driver finds a parent by its key, so two records
 * with one key must not share a round: the children of the one would join the other.
 */
final class NestedKeys {
  // Whether a row with the key had children.
  private final Map<Long, Boolean> keys = new HashMap<>();

  boolean repeatedBy(FileRow row) {
    for (KeySpace space : row.shape().destination().table().linkedKeys()) {
      Boolean hadChildren = keys.get(KeyHash.folded(row, space, space));
      if (hadChildren != null && (hadChildren || !row.children().isEmpty())) {
        return true;
      }
    }
    return row.children().stream().anyMatch(this::repeatedBy);
  }

  /** Notes a record, and says how many of its rows may be parents. */
  int add(FileRow row) {
    List<KeySpace> spaces = row.shape().destination().table().linkedKeys();
    for (KeySpace space : spaces) {
      long key = KeyHash.folded(row, space, space);
      if (key != KeyHash.NONE) {
        keys.merge(key, !row.children().isEmpty(), Boolean::logicalOr);
      }
    }
    return (spaces.isEmpty() ? 0 : 1) + row.children().stream().mapToInt(this::add).sum();
  }

  void clear() {
    keys.clear();
  }
}
