package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.StatementWork;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.TextWeight;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Recognises one session's statements. Frameworks prepare the same few again and again. */
final class StatementTexts {
  private static final int MAX_KEPT = 256;
  private static final int MAX_KEPT_LENGTH = 20_000;
  private static final long MAX_WEIGHT = Runtime.getRuntime().maxMemory() / 4 * 3;

  private record Key(String sql, KeyRequest keys) {}

  private final Dialect dialect;
  private final CatalogSource catalog;

  private final Map<Key, StatementText> kept = new LinkedHashMap<>(16, 0.75f, true);
  // Standard rules stand in until the session's are read.
  private Syntax syntax = Syntax.of();
  private boolean syntaxStale = true;

  StatementTexts(Dialect dialect, CatalogSource catalog) {
    this.dialect = dialect;
    this.catalog = catalog;
  }

  StatementText recognise(String sql, KeyRequest keys, boolean prepared) throws SQLException {
    try {
      if (syntaxStale) {
        readSyntax();
      }
    } catch (DatabaseError notNow) {
      // An aborted transaction answers nothing, and its ROLLBACK must still get through.
    }
    if (TextWeight.exceeds(sql, syntax, MAX_WEIGHT)) {
      throw new SQLException(
          "Winnow would need more than %d MB, three quarters of the heap, to read this statement. Send fewer rows or simpler values at a time, or raise -Xmx."
              .formatted(MAX_WEIGHT >> 20),
          SqlStates.TOO_LARGE);
    }
    if (!prepared) {
      return read(sql, keys, false);
    }
    Key key = new Key(sql, keys);
    StatementText text = kept.get(key);
    if (text == null) {
      text = read(sql, keys, true);
      if (kept.size() == MAX_KEPT) {
        kept.remove(kept.keySet().iterator().next());
      }
      if (sql.length() <= MAX_KEPT_LENGTH) {
        kept.put(key, text);
      }
    }
    return text;
  }

  /** Forgets the statements, as their tables may have changed. */
  void invalidate() {
    kept.clear();
  }

  /** The lexical rules are read again when needed. Not at once: results may still be unread. */
  void invalidateSyntax() {
    syntaxStale = true;
  }

  void readSyntax() throws DatabaseError {
    syntax = dialect.syntax(catalog);
    syntaxStale = false;
    invalidate();
  }

  private StatementText read(String sql, KeyRequest keys, boolean prepared) {
    Recognised meaning = Recogniser.recognise(sql, syntax, prepared);
    if (!(meaning instanceof InsertText insert)) {
      return new StatementText(sql, Command.of(sql, meaning, dialect), null);
    }
    boolean bookkeeping = TolerantTables.bookkeeping(StatementWork.name(insert.table()));
    return new StatementText(
        sql,
        Command.of(insert),
        bookkeeping ? null : new InsertForm(insert, syntax, prepared, keys));
  }
}
