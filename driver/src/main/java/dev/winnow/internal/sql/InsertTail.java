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

  /** Reads the tokens after the last row; null if they are not understood. */
  static @Nullable InsertTail read(Tokens tokens, Span span) {
    Cursor cursor = new Cursor(tokens, span);
    int start = cursor.takenEnd();
    int aliasListEnd = -1;
    if (cursor.take("AS")) {
      if (cursor.takeName() == null) {
        return null;
      }
      if (cursor.sees('(')) {
        cursor.skip();
        aliasListEnd = cursor.takenEnd() - 1 - start;
      }
    }
    boolean conflictClause =
        cursor.take("ON", "CONFLICT") || cursor.take("ON", "DUPLICATE", "KEY", "UPDATE");
    while (conflictClause && !cursor.done() && !startsReturning(tokens, cursor.index())) {
      cursor.skip();
    }
    String returning = null;
    if (cursor.take("RETURNING")) {
      if (cursor.done()) {
        return null;
      }
      returning = tokens.text(cursor.index(), span.to());
      while (!cursor.done() && !tokens.is(cursor.index(), "INTO")) {
        cursor.skip();
      }
    }
    if (!cursor.done()) {
      return null;
    }
    return new InsertTail(
        tokens.sql().substring(start, cursor.takenEnd()),
        tokens.sql().substring(cursor.takenEnd()),
        aliasListEnd,
        conflictClause,
        returning,
        tokens.count(TokenKind.PARAMETER, span.from(), span.to()));
  }

  /** Whether this is the keyword: MySQL also allows it as a column's name. */
  static boolean startsReturning(Tokens tokens, int i) {
    if (!tokens.is(i, "RETURNING")) {
      return false;
    }
    boolean afterOperand =
        tokens.kind(i - 1) == TokenKind.SYMBOL
            ? tokens.is(i - 1, ')') || tokens.is(i - 1, ']') || tokens.is(i - 1, '}')
            : !tokens.isAny(i - 1, "UPDATE", "WHEN", "THEN", "ELSE", "AND", "OR", "CASE");
    return afterOperand && !tokens.is(i + 1, '=');
  }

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
