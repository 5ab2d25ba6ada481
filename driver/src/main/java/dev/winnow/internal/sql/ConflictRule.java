package dev.winnow.internal.sql;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The parts of an INSERT's text that make it an upsert. One that it lacks is empty.
 *
 * @param modifier IGNORE, OR IGNORE or OR REPLACE
 * @param alias the name that the statement gives its table
 * @param clause the row alias and the conflict clause, as a prepared statement spells them
 * @param parameterCount how many {@code ?} the clause holds. They are the first after the rows.
 */
public record ConflictRule(String modifier, String alias, String clause, int parameterCount) {
  /** Keywords, types and harmless functions, which may stand before a bracket. */
  private static final Set<String> PLAIN_WORDS =
      Set.of(
          """
          ABS AND ANY BETWEEN CASE CAST CEIL CHAR COALESCE CONCAT CONCAT_WS CONFLICT
          CURRENT_TIMESTAMP DATE DATETIME DECIMAL ELSE FLOOR FROM GREATEST IF IFNULL IIF IN
          LAST_INSERT_ID LEAST LENGTH LOWER MAX MIN NOT NOW NULLIF NUMERIC OR ROUND ROW SET
          SUBSTR SUBSTRING THEN TIMESTAMP TRIM UPPER UTC_TIMESTAMP VALUE VALUES VARCHAR WHEN WHERE
          """
              .split("\\s"));

  /**
   * Takes them from a statement's pieces.
   *
   * @param target all up to the end of the table's name
   * @param clauses all after the last row, ready to be prepared
   * @param returning the end of those, after the word RETURNING
   */
  static ConflictRule of(
      String target,
      @Nullable String alias,
      String clauses,
      @Nullable String returning,
      Syntax syntax) {
    int end = clauses.length() - (returning == null ? 0 : returning.length());
    Tokens tail = Lexer.lex(clauses.substring(0, end), syntax, true);
    int size = tail.size() - (returning == null ? 0 : 1);
    return new ConflictRule(
        modifier(Lexer.lex(target, syntax)),
        Objects.requireNonNullElse(alias, ""),
        size == 0 ? "" : clauses.substring(tail.start(0), tail.end(size - 1)),
        tail.count(TokenKind.PARAMETER, 0, size));
  }

  /** Whether a clause only works out values: it has no query, and calls only common functions. */
  public static boolean plain(String clause, Syntax syntax) {
    Tokens tokens = Lexer.lex(clause, syntax, true);
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.isAny(i, "SELECT", "TABLE")) {
        return false;
      }
      boolean rowAlias = i == 1 && tokens.is(0, "AS");
      if (tokens.isName(i) && tokens.is(i + 1, '(') && !rowAlias) {
        if (tokens.is(i - 1, '.') || !PLAIN_WORDS.contains(tokens.upperCase(i))) {
          return false;
        }
      }
    }
    return true;
  }

  private static String modifier(Tokens target) {
    for (int i = 1; i < target.size() && !target.is(i, "INTO"); i++) {
      for (String word : List.of("IGNORE", "REPLACE")) {
        if (target.is(i, word) && !target.is(i - 1, '.')) {
          return target.is(i - 1, "OR") ? "OR " + word : word;
        }
      }
    }
    return "";
  }
}
