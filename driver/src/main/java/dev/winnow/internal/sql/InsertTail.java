package dev.winnow.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT's text after its last row.
 *
 * @param clauses the row alias, the conflict clause and RETURNING
 * @param closing the semicolon and comments after them
 * @param aliasListEnd where in the clauses the row alias's column list closes; -1 if it has none
 */
record InsertTail(
    String clauses,
    String closing,
    int aliasListEnd,
    boolean conflictClause,
    @Nullable String returning,
    int parameterCount) {

  String text() {
    return clauses + closing;
  }

  /** The text for rows with more columns: a row alias's list must name each of them. */
  String textWithAddedColumns(int added) {
    StringBuilder text = new StringBuilder(text());
    for (int i = added; i > 0 && aliasListEnd >= 0; i--) {
      text.insert(aliasListEnd, ", winnow_added_" + i);
    }
    return text.toString();
  }

  InsertTail alsoReturning(List<String> columns) {
    String more = String.join(", ", columns);
    return new InsertTail(
        clauses + (returning == null ? " RETURNING " : ", ") + more,
        closing,
        aliasListEnd,
        conflictClause,
        returning == null ? more : returning + ", " + more,
        parameterCount);
  }
}
