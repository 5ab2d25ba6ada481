package dev.winnow.internal.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE or DELETE of the rows whose columns equal its parameters, as a mapper writes it.
 *
 * @param assigned for each column that is set to a bare parameter, that parameter's index; by name
 *     in lower case
 * @param compared the same for the conditions
 */
public record KeyedChange(
    String table,
    Map<String, Integer> assigned,
    Map<String, Integer> compared,
    int parameterCount) {
  /** Null for any other prepared text. */
  public static @Nullable KeyedChange read(String sql, Syntax syntax) {
    Tokens tokens = Lexer.lex(sql, syntax, true);
    Cursor cursor = new Cursor(tokens, new Span(0, tokens.size()));
    boolean update = cursor.take("UPDATE");
    List<Identifier> table =
        !tokens.malformed() && (update || cursor.take("DELETE", "FROM"))
            ? cursor.takeQualifiedName()
            : List.of();
    if (table.isEmpty() || (update && !cursor.take("SET"))) {
      return null;
    }
    ValueReader values = new ValueReader(tokens);
    Map<String, Integer> assigned = new HashMap<>();
    for (boolean more = update; more; more = cursor.take(',')) {
      term(tokens, cursor, values, assigned);
    }
    Map<String, Integer> compared = new HashMap<>();
    for (boolean more = cursor.take("WHERE"); more; more = cursor.take("AND")) {
      term(tokens, cursor, values, compared);
    }
    return cursor.done() && !compared.isEmpty()
        ? new KeyedChange(
            table.get(table.size() - 1).text(), assigned, compared, values.parameters())
        : null;
  }

  /** Steps over one assignment or condition, and notes it if it is {@code column = ?}. */
  private static void term(
      Tokens tokens, Cursor cursor, ValueReader values, Map<String, Integer> into) {
    List<Identifier> column = cursor.takeQualifiedName();
    boolean equals = !column.isEmpty() && cursor.take('=');
    Span rest = cursor.skipUntil(i -> tokens.is(i, ',') || tokens.isAny(i, "WHERE", "AND"));
    ValueText value = rest.from() == rest.to() ? null : values.read(rest);
    if (equals && value != null && value.form() == ValueText.Form.PARAMETER) {
      into.put(
          column.get(column.size() - 1).text().toLowerCase(Locale.ROOT), value.firstParameter());
    }
  }
}
