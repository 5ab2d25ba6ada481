package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import java.util.LinkedHashMap;
import java.util.Map;

/** Recognises one session's statements. Frameworks prepare the same few again and again. */
final class Texts {
  private static final int MOST_KEPT = 256;
  private static final int LONGEST_KEPT = 20_000;

  private record Key(String sql, KeyRequest keys) {}

  private final Dialect dialect;
  private final CatalogSource catalog;
  private final Map<Key, Text> prepared = new LinkedHashMap<>(16, 0.75f, true);
  private Syntax syntax;

  Texts(Dialect dialect, CatalogSource catalog) throws DatabaseError {
    this.dialect = dialect;
    this.catalog = catalog;
    this.syntax = dialect.syntax(catalog);
  }

  Text prepared(String sql, KeyRequest keys) {
    Key key = new Key(sql, keys);
    Text text = prepared.get(key);
    if (text == null) {
      text = recognise(sql, keys, true);
      if (prepared.size() == MOST_KEPT) {
        prepared.remove(prepared.keySet().iterator().next());
      }
      if (sql.length() <= LONGEST_KEPT) {
        prepared.put(key, text);
      }
    }
    return text;
  }

  Text plain(String sql, KeyRequest keys) {
    return recognise(sql, keys, false);
  }

  /** Forgets the statements, as their tables may have changed. */
  void forget() {
    prepared.clear();
  }

  /** Reads the session's lexical rules again. */
  void readSyntax() throws DatabaseError {
    syntax = dialect.syntax(catalog);
    forget();
  }

  private Text recognise(String sql, KeyRequest keys, boolean isPrepared) {
    Recognised meaning = Recogniser.recognise(sql, syntax, isPrepared);
    return new Text(
        sql,
        meaning,
        meaning instanceof InsertText insert
            ? new InsertForm(insert, syntax, isPrepared, keys)
            : null,
        course(sql, meaning));
  }

  private Text.Course course(String sql, Recognised meaning) {
    if (!(meaning instanceof Recognised.PassThrough other)) {
      return Text.Course.OTHER;
    }
    if (other.effect() == Recognised.Effect.READ) {
      return sql.contains("set_config") || sql.contains("SET_CONFIG")
          ? Text.Course.OTHER
          : Text.Course.READ;
    }
    boolean plain =
        other.effect() == Recognised.Effect.WRITE
            && other.openings().size() == 1
            && !dialect.commitsImplicitly(other.openings().get(0));
    return plain ? Text.Course.WRITE : Text.Course.OTHER;
  }
}
