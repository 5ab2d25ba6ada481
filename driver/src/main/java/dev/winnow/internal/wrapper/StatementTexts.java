package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Frameworks;
import dev.winnow.internal.answer.SkippedEntities;
import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Load;
import dev.winnow.internal.engine.Tolerance;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.KeyedChange;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.Syntax;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Recognises one session's statements. Frameworks prepare the same few again and again. */
final class StatementTexts {
  private static final int MAX_KEPT = 256;
  private static final int LONGEST_KEPT = 20_000;

  private static final Recognised STRICT_INSERT =
      new Recognised.PassThrough(Recognised.Effect.WRITE, 0, List.of(List.of("INSERT")));

  private record Key(String sql, KeyRequest keys) {}

  private final Dialect dialect;
  private final CatalogSource catalog;
  private final Map<Key, StatementText> prepared = new LinkedHashMap<>(16, 0.75f, true);
  private final Tolerance tolerance;
  private final Load load;
  // Standard rules stand in until the session's are read.
  private Syntax syntax = Syntax.of();

  StatementTexts(Dialect dialect, CatalogSource catalog, TolerantTables tables, Load load) {
    this.load = load;
    this.dialect = dialect;
    this.catalog = catalog;
    this.tolerance = new Tolerance(tables, dialect, catalog);
  }

  StatementText prepared(String sql, KeyRequest keys) throws DatabaseError {
    Key key = new Key(sql, keys);
    StatementText text = prepared.get(key);
    if (text == null) {
      text = recognise(sql, keys, true);
      if (prepared.size() == MAX_KEPT) {
        prepared.remove(prepared.keySet().iterator().next());
      }
      if (sql.length() <= LONGEST_KEPT) {
        prepared.put(key, text);
      }
    }
    return text;
  }

  StatementText plain(String sql, KeyRequest keys) throws DatabaseError {
    return recognise(sql, keys, false);
  }

  /** The text with a watch, if it changes rows by key while these entities are skipped. */
  StatementText watching(StatementText text, SkippedEntities skipped) {
    KeyedChange change =
        skipped.isEmpty() || text.course() != StatementText.Course.WRITE
            ? null
            : KeyedChange.read(text.sql(), syntax);
    return change == null
        ? text
        : new StatementText(
            text.sql(),
            text.meaning(),
            null,
            text.course(),
            new ParameterCheck(
                change.parameterCount(), executions -> skipped.check(change, executions)));
  }

  /** Forgets the statements, as their tables may have changed. */
  void forget() {
    prepared.clear();
    tolerance.forget();
  }

  /** Reads the session's lexical rules again. */
  void readSyntax() throws DatabaseError {
    syntax = dialect.syntax(catalog);
    forget();
  }

  private StatementText recognise(String sql, KeyRequest keys, boolean isPrepared)
      throws DatabaseError {
    Recognised meaning = Recogniser.recognise(sql, syntax, isPrepared);
    if (!(meaning instanceof InsertText insert)) {
      return new StatementText(sql, meaning, null, course(sql, meaning), null);
    }
    if (TolerantTables.bookkeeping(insert.table().get(insert.table().size() - 1).text())) {
      return new StatementText(sql, STRICT_INSERT, null, StatementText.Course.WRITE, null);
    }
    InsertForm form = new InsertForm(insert, syntax, isPrepared, keys);
    return tolerance.covers(insert.table())
        ? new StatementText(sql, insert, form, StatementText.Course.OTHER, null)
        : new StatementText(
            sql,
            STRICT_INSERT,
            null,
            StatementText.Course.WRITE,
            ParameterCheck.ofStrictInsert(form, load));
  }

  private StatementText.Course course(String sql, Recognised meaning) {
    if (!(meaning instanceof Recognised.PassThrough other)) {
      return StatementText.Course.OTHER;
    }
    if (other.effect() == Recognised.Effect.READ) {
      return SideEffect.setsInQuery(sql) ? StatementText.Course.OTHER : StatementText.Course.READ;
    }
    boolean plain =
        other.effect() == Recognised.Effect.WRITE
            && other.openings().size() == 1
            && !dialect.commitsImplicitly(other.openings().get(0))
            && !Frameworks.endsChunk(sql);
    return plain ? StatementText.Course.WRITE : StatementText.Course.OTHER;
  }
}
