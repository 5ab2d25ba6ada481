package dev.winnow.cli.order;

import dev.winnow.cli.loader.InputRow;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.KeySpace;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The keys in the nested records of a round. The driver finds a parent by its key, so two records
 * with one key must not share a round: the children of the one would join the other. A key that the
 * database has yet to generate may turn out to be any that the file states.
 */
final class NestedKeys {
  private final boolean folded;
  // Each says whether such a row had children.
  private final Map<Long, Boolean> keys = new HashMap<>();
  private final Map<KeySpace, Boolean> stated = new HashMap<>();
  private final Map<KeySpace, Boolean> generated = new HashMap<>();

  /**
   * Starts with no keys.
   *
   * @param folded true to take as one key all spellings that any collation may; false to ask the
   *     database
   */
  NestedKeys(boolean folded) {
    this.folded = folded;
  }

  boolean repeatedBy(InputRow row) {
    return clashes(row) || row.children().stream().anyMatch(this::repeatedBy);
  }

  /** Notes a record, and says how many of its rows may be parents. */
  int add(InputRow row) {
    note(row);
    return (spaces(row).isEmpty() ? 0 : 1) + row.children().stream().mapToInt(this::add).sum();
  }

  /** Notes a record that cannot start a new round, and refuses the rows that would need one. */
  InputRow admit(InputRow row) {
    if (clashes(row)) {
      return row.flawed(
          ErrorCode.BAD_VALUE,
          "its key may be an earlier row's, so their nested rows could be mixed up. Give all such rows keys of their own, or none");
    }
    note(row);
    return row.children().isEmpty()
        ? row
        : row.holding(row.children().stream().map(this::admit).toList());
  }

  void clear() {
    keys.clear();
    stated.clear();
    generated.clear();
  }

  private boolean clashes(InputRow row) {
    boolean parent = !row.children().isEmpty();
    for (KeySpace space : spaces(row)) {
      long key = hash(row, space);
      if (key != KeyHash.NONE
          ? matters(keys.get(key), parent)
              || matters(generated.get(space), parent)
              || respells(row, space)
          : awaits(row, space) && matters(stated.get(space), parent)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the database takes its key for an earlier one that is spelled otherwise. */
  private boolean respells(InputRow row, KeySpace space) {
    return !folded
        && !space.exact()
        && matters(keys.get(KeyHash.folded(row, space, space)), !row.children().isEmpty())
        && row.shape().target().folds(space);
  }

  private void note(InputRow row) {
    boolean parent = !row.children().isEmpty();
    for (KeySpace space : spaces(row)) {
      long key = hash(row, space);
      if (key != KeyHash.NONE) {
        keys.merge(key, parent, Boolean::logicalOr);
        stated.merge(space, parent, Boolean::logicalOr);
        if (!folded && !space.exact()) {
          keys.merge(KeyHash.folded(row, space, space), parent, Boolean::logicalOr);
        }
      } else if (awaits(row, space)) {
        generated.merge(space, parent, Boolean::logicalOr);
      }
    }
  }

  private long hash(InputRow row, KeySpace space) {
    return folded ? KeyHash.folded(row, space, space) : KeyHash.exact(row, space, space);
  }

  private static boolean matters(@Nullable Boolean hadChildren, boolean hasChildren) {
    return hadChildren != null && (hadChildren || hasChildren);
  }

  private static boolean awaits(InputRow row, KeySpace space) {
    return space.columns().stream().anyMatch(row::awaits);
  }

  private static List<KeySpace> spaces(InputRow row) {
    return row.shape().target().table().linkedKeys();
  }
}
