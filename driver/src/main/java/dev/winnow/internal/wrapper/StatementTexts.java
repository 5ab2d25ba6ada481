package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.SkippedEntities;
import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.session.LoadSession;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.KeyedChange;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import java.util.LinkedHashMap;
import java.util.Map;

/** Recognises one session's statements. Frameworks prepare the same few again and again. */
final class StatementTexts {
  private static final int MAX_KEPT = 256;
  private static final int MAX_KEPT_LENGTH = 20_000;

  private record Key(String sql, KeyRequest keys) {}

  private final Dialect dialect;
  private final CatalogSource catalog;
  private final SkippedEntities skipped;
  private final Map<Key, StatementText> kept = new LinkedHashMap<>(16, 0.75f, true);
  // Standard rules stand in until the session's are read.
  private Syntax syntax = Syntax.of();
  private boolean syntaxStale = true;

  StatementTexts(Dialect dialect, CatalogSource catalog, SkippedEntities skipped) {
    this.dialect = dialect;
    this.catalog = catalog;
    this.skipped = skipped;
  }

  StatementText recognise(String sql, KeyRequest keys, boolean prepared, LoadSession session)
      throws DatabaseError {
    try {
      if (syntaxStale) {
        readSyntax();
      }
    } catch (DatabaseError notNow) {
      // An aborted transaction answers nothing, and its ROLLBACK must still get through.
    }
    if (!prepared) {
      return read(sql, keys, false, session);
    }
    Key key = new Key(sql, keys);
    StatementText text = kept.get(key);
    if (text == null) {
      text = read(sql, keys, true, session);
      if (kept.size() == MAX_KEPT) {
        kept.remove(kept.keySet().iterator().next());
      }
      if (sql.length() <= MAX_KEPT_LENGTH) {
        kept.put(key, text);
      }
    }
    return withEntityCheck(text);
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

  /** The text with a check, if it changes rows by key while a mapper's entities are skipped. */
  private StatementText withEntityCheck(StatementText text) {
    KeyedChange change =
        skipped.isEmpty() || text.form() != null || !text.command().plainWrite()
            ? null
            : KeyedChange.read(text.sql(), syntax);
    return change == null
        ? text
        : new StatementText(
            text.sql(),
            text.command(),
            null,
            new ParameterCheck(
                change.parameterCount(), executions -> skipped.check(change, executions)));
  }

  private StatementText read(String sql, KeyRequest keys, boolean prepared, LoadSession session)
      throws DatabaseError {
    Recognised meaning = Recogniser.recognise(sql, syntax, prepared);
    if (!(meaning instanceof InsertText insert)) {
      return new StatementText(sql, Command.of(sql, meaning, dialect), null, null);
    }
    if (TolerantTables.bookkeeping(insert.table().get(insert.table().size() - 1).text())) {
      return new StatementText(sql, Command.WRITE, null, null);
    }
    InsertForm form = new InsertForm(insert, syntax, prepared, keys);
    return session.tolerates(insert.table())
        ? new StatementText(sql, Command.WRITE, form, null)
        : new StatementText(sql, Command.WRITE, null, ParameterCheck.ofStrictInsert(form, session));
  }
}
