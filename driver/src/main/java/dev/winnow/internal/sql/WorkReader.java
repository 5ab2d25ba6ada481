package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Effect;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads one statement's {@link StatementWork}. In doubt, it changes any table. */
record WorkReader(Tokens tokens, Span span) {
  // They stand before a bracket in most queries. The catalog is asked about all other words.
  private static final Set<String> STANDARD =
      Set.of(
          """
          SELECT FROM JOIN ON USING WHERE AND OR NOT IN EXISTS ANY ALL AS BY HAVING UNION VALUES \
          WHEN THEN ELSE OVER COUNT MIN MAX SUM AVG CAST COALESCE NULLIF LOWER UPPER TRIM"""
              .split(" "));

  StatementWork read(Effect effect) {
    Cursor cursor = new Cursor(tokens, span);
    if (effect == Effect.READ
        || effect == Effect.SETTING
        || (cursor.take("DECLARE") && declaresCursor())) {
      return query();
    }
    if (effect == Effect.DEFINITION) {
      return cursor.take("TRUNCATE")
          ? StatementWork.emptying(takeTable(cursor))
          : StatementWork.NONE;
    }

    return switch (tokens.word(span.from())) {
      case "INSERT" -> insert(cursor);
      case "CALL" -> drawsKey(cursor) ? StatementWork.NONE : StatementWork.ANY_WRITE;
      case "REPLACE", "MERGE" -> StatementWork.write(takeTable(cursor), true);
      case "COPY" -> copy(cursor);
      case "LOAD" -> {
        boolean replaces =
            cursor.skipUntil(i -> tokens.is(i, "INTO")).any(i -> tokens.is(i, "REPLACE"));
        yield StatementWork.write(takeTable(cursor), replaces);
      }
      case "UPDATE" -> onlyTable(cursor, "SET");
      case "DELETE" -> onlyTable(cursor, "WHERE");
      case "LOCK",
          "UNLOCK",
          "ANALYZE",
          "ANALYSE",
          "OPTIMIZE",
          "VACUUM",
          "REINDEX",
          "CLUSTER",
          "CHECK",
          "CHECKSUM",
          "REPAIR",
          "ATTACH",
          "DETACH",
          "FLUSH",
          "CHECKPOINT",
          "PREPARE",
          "DEALLOCATE",
          "FETCH",
          "MOVE",
          "CLOSE",
          "LISTEN",
          "UNLISTEN" ->
          StatementWork.NONE;
      default -> StatementWork.ANY_WRITE;
    };
  }

  private StatementWork insert(Cursor cursor) {
    StatementWork write = StatementWork.write(takeTable(cursor), readsTable() || replaces());
    int select = cursor.index();
    while (select < span.to() && !tokens.is(select, "SELECT")) {
      select++;
    }
    return StatementWork.ofAll(
        List.of(write, new WorkReader(tokens, new Span(select, span.to())).query()));
  }

  private static boolean drawsKey(Cursor cursor) {
    return cursor.take("CALL", "NEXT", "VALUE", "FOR")
        && !cursor.takeQualifiedName().isEmpty()
        && cursor.done();
  }

  private StatementWork query() {
    Set<String> calls = new HashSet<>(0);
    boolean locks = false;
    for (int i = span.from(); i < span.to(); i++) {
      if (tokens.is(i + 1, '(') && tokens.isName(i)) {
        String name = tokens.unquoted(i).toUpperCase(Locale.ROOT);
        if (name.contains("ADVISORY_XACT_LOCK")) {
          locks = true;
        } else if (!STANDARD.contains(name) || tokens.is(i - 1, '.')) {
          calls.add(name);
        }
      }
      locks |=
          (tokens.isKeyword(i, "FOR") && tokens.isAny(i + 1, "UPDATE", "SHARE", "NO", "KEY"))
              || (tokens.is(i, "SHARE") && tokens.is(i + 1, "MODE"))
              || tokens.isAny(i, "UPDLOCK", "XLOCK", "HOLDLOCK");
    }
    return calls.isEmpty() && !locks
        ? StatementWork.NONE
        : new StatementWork(Set.of(), Set.of(), Set.of(), calls, locks);
  }

  /** Elsewhere DECLARE begins a block, which may do anything. */
  private boolean declaresCursor() {
    return span.any(i -> tokens.is(i, "CURSOR")) && !span.any(i -> tokens.is(i, "BEGIN"));
  }

  private StatementWork copy(Cursor cursor) {
    List<Identifier> table = takeTable(cursor);
    cursor.skipUntil(i -> tokens.isKeyword(i, "FROM", "TO"));
    if (!cursor.take("TO")) {
      return StatementWork.write(table, false);
    }
    return new Effects(tokens, span).holdsWrite() ? StatementWork.ANY_WRITE : query();
  }

  /** For an UPDATE or a DELETE, which may join other tables to its own, and change them too. */
  private StatementWork onlyTable(Cursor cursor, String nextClause) {
    List<Identifier> table = takeTable(cursor);
    Span alias = cursor.skipUntil(i -> tokens.isKeyword(i, nextClause));
    if (alias.any(i -> tokens.is(i, ',') || tokens.isAny(i, "JOIN", "FROM", "USING"))) {
      return StatementWork.ANY_WRITE;
    }
    boolean some =
        !cursor.done()
            || alias.any(i -> tokens.isAny(i, "LIMIT", "FETCH", "PARTITION") || !tokens.isName(i));
    return some ? StatementWork.write(table, true) : StatementWork.emptying(table);
  }

  /** Takes the verb, the words that may follow it, and the table's name. */
  private List<Identifier> takeTable(Cursor cursor) {
    cursor.takeAny("INSERT", "REPLACE", "MERGE", "UPDATE", "DELETE", "COPY");
    if (cursor.take("OR")) {
      cursor.skip();
    }
    for (String word :
        List.of(
            "LOW_PRIORITY",
            "HIGH_PRIORITY",
            "DELAYED",
            "QUICK",
            "IGNORE",
            "INTO",
            "FROM",
            "TABLE",
            "ONLY")) {
      // Some of them may name the table, and then no other name follows.
      int next = cursor.index() + 1;
      if (next < span.to()
          && tokens.isName(next)
          && !tokens.isAny(next, "SET", "WHERE", "VALUES", "SELECT", "AS")) {
        cursor.take(word);
      }
    }
    return cursor.takeQualifiedName();
  }

  /** Whether a list after FROM or the like has a table, beside functions and subqueries. */
  private boolean readsTable() {
    // For each depth of brackets, whether a list of tables is open there.
    BitSet listing = new BitSet();
    int depth = 0;
    boolean startsItem = false;
    for (int i = span.from(); i < span.to(); i++) {
      if (tokens.isKeyword(i, "WHERE", "GROUP", "ORDER", "UNION", "RETURNING")) {
        listing.clear(depth);
      } else if (startsItem
          && tokens.isName(i)
          && !tokens.is(i, "DUAL")
          && !tokens.is(i + 1, '(')) {
        return true;
      } else if (tokens.is(i, '(')) {
        depth++;
      } else if (tokens.is(i, ')')) {
        listing.clear(depth);
        depth = Math.max(0, depth - 1);
      }
      boolean opens = tokens.isKeyword(i, "FROM", "JOIN", "TABLE");
      listing.set(depth, opens || listing.get(depth));
      startsItem = opens || (listing.get(depth) && tokens.is(i, ','));
    }
    return false;
  }

  private boolean replaces() {
    return span.any(
        i ->
            (tokens.is(i, "ON") && tokens.isAny(i + 1, "CONFLICT", "DUPLICATE"))
                || (tokens.is(i, "OR") && tokens.is(i + 1, "REPLACE")));
  }
}
