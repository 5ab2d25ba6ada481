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
 * @param binary null unless COPY and arrays mean the same too
 */
public record MergeLimits(
    List<Column> columns,
    int maxRows,
    int maxBytes,
    boolean generatesKey,
    @Nullable Binary binary) {
  /**
   * PostgreSQL's ways to take values in binary.
   *
   * @param table its name in SQL
   * @param names each column's name in SQL
   * @param types each column's type, as the catalog names it
   * @param minRowsForArrays from here on an array for each column is faster than a list of rows
   * @param minRowsToCopy from here on COPY is faster still
   */
  public record Binary(
      String table,
      List<String> names,
      List<String> types,
      int minRowsForArrays,
      int minRowsToCopy) {
    /** The table, with the rows' columns in brackets. */
    public String into() {
      return table + " (" + String.join(", ", names) + ")";
    }
  }
}
