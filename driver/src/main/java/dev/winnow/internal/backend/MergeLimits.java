package dev.winnow.internal.backend;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Leave to put separate rows into one statement, as that means the same for their table.
 *
 * @param columns the column of each of a row's values
 * @param maxRows the most rows that Winnow should put into one itself
 * @param maxBytes the most that the server is sure to take at once
 * @param generatesKey whether the rows' identity column is left to the database
 * @param copy null unless COPY means the same too
 */
public record MergeLimits(
    List<Column> columns, int maxRows, int maxBytes, boolean generatesKey, @Nullable Copy copy) {
  /**
   * A COPY for the rows' columns.
   *
   * @param types each column's type, as the catalog names it
   * @param minRows below this an INSERT is faster
   */
  public record Copy(String sql, List<String> types, int minRows) {}
}
