package dev.winnow.internal.sql;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Which rows a text may change, as far as its tokens show. Emptying a whole table does not count:
 * it means every row, whatever their keys.
 *
 * @param unknown whether it runs code that may write anywhere
 * @param tables those that it writes to, and perhaps some aliases
 * @param names every name in its writes, in upper case
 * @param calls those before a bracket, which may be functions
 * @param empties whether it deletes all rows of a table
 */
public record WriteTargets(
    boolean unknown,
    Set<List<Identifier>> tables,
    Set<String> names,
    Set<String> calls,
    boolean empties) {
  private static final String[] RUN_CODE =
      "CALL DO EXEC EXECUTE BEGIN IF CASE WHILE FOR LOOP REPEAT RUNSCRIPT".split(" ", -1);
  private static final String[] WRITE_NO_ROWS =
      "CREATE ALTER DROP GRANT REVOKE DENY COMMENT PREPARE SHOW LOCK".split(" ", -1);
  private static final String[] MODIFIERS =
      "LOW_PRIORITY HIGH_PRIORITY DELAYED QUICK IGNORE ONLY OR REPLACE ROLLBACK ABORT FAIL INTO FROM TABLE"
          .split(" ", -1);

  public static WriteTargets of(String sql, Syntax syntax) {
    boolean unknown = false;
    boolean empties = false;
    Set<List<Identifier>> tables = new HashSet<>();
    Set<String> names = new HashSet<>();
    Set<String> calls = new HashSet<>();
    for (String statement : Recogniser.split(sql, syntax)) {
      Tokens tokens = Lexer.lex(statement, syntax);
      if (emptiesTable(tokens)) {
        empties = true;
      } else if (runsCode(tokens)) {
        unknown = true;
      } else if (!tokens.isAny(0, WRITE_NO_ROWS) && addTables(tokens, tables)) {
        for (int i = 0; i < tokens.size(); i++) {
          if (tokens.isName(i)) {
            String name = tokens.unquoted(i).toUpperCase(Locale.ROOT);
            names.add(name);
            if (tokens.is(i + 1, '(')
                && !tokens.is(i - 1, "INTO")
                && !tokens.isAny(i, "VALUES", "IN")) {
              calls.add(name);
            }
          }
        }
      }
    }
    return new WriteTargets(unknown, tables, names, calls, empties);
  }

  private static boolean emptiesTable(Tokens tokens) {
    Cursor cursor = new Cursor(tokens, new Span(0, tokens.size()));
    return cursor.take("DELETE", "FROM")
        && !cursor.takeQualifiedName().isEmpty()
        && (cursor.done() || cursor.sees(';'));
  }

  private static boolean runsCode(Tokens tokens) {
    if (tokens.is(0, "BEGIN")) {
      // Alone, or with its modes, it only begins a transaction.
      return tokens.size() > 1
          && !tokens.isAny(
              1, "WORK", "TRANSACTION", "ISOLATION", "READ", "IMMEDIATE", "DEFERRED", "EXCLUSIVE");
    }
    return tokens.is(0, '{')
        || tokens.isAny(0, RUN_CODE)
        || (tokens.is(0, "DECLARE") && tokens.find(0, "CURSOR") == tokens.size());
  }

  /** False if the statement holds no write. */
  private static boolean addTables(Tokens tokens, Set<List<Identifier>> into) {
    boolean writes = false;
    for (int i = 0; i < tokens.size(); i++) {
      boolean several =
          tokens.isAny(i, "UPDATE", "DELETE")
              && !tokens.isAny(i - 1, "FOR", "KEY", "DO", "THEN", "ON");
      boolean one =
          (tokens.isAny(i, "INSERT", "REPLACE", "MERGE", "UPSERT")
                  && tokens.isName(i + 1)
                  && !tokens.isAny(i - 1, "THEN", "OR"))
              || (i == 0
                  && tokens.is(i, "COPY")
                  && tokens.isName(1)
                  && tokens.find(0, "FROM") < tokens.size())
              || tokens.has(i, "INTO", "TABLE");
      if (several || one) {
        writes = true;
        addTables(new Cursor(tokens, new Span(i + 1, tokens.size())), several, into);
      }
    }
    return writes;
  }

  private static void addTables(Cursor cursor, boolean several, Set<List<Identifier>> into) {
    boolean due = true;
    while (!cursor.done()
        && !cursor.sees(')')
        && !cursor.takeAny("SET", "WHERE", "RETURNING", "ORDER")) {
      if (cursor.take(',') || cursor.takeAny("JOIN", "STRAIGHT_JOIN", "USING", "FROM")) {
        due = true;
      } else if (!due) {
        cursor.skip();
      } else if (!cursor.takeAny(MODIFIERS)) {
        List<Identifier> name = cursor.takeQualifiedName();
        if (!name.isEmpty()) {
          into.add(name);
        }
        due = false;
        if (!several) {
          return;
        }
      }
    }
  }
}
