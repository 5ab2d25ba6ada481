package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import dev.winnow.proxy.postgres.backend.Exchange;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.StatementCache;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.values.BaseTypes;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.rows.TextRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What the server says of the inserts that it is never sent as they are. */
public final class StatementDescriber {

  private static final int MAX_CACHED = 64;
  private static final int MAX_CACHED_LENGTH = 8_000;
  // Other sessions alter tables unseen.
  private static final long LIFE_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** The types of a statement's parameters, and its result's shape if it has one. */
  public record Description(List<Integer> types, @Nullable RowDescription shape) {}

  private final PostgresBackend backend;

  private final Map<StatementCache.Key, Description> cache = new HashMap<>();
  private final Map<Integer, Integer> baseTypes = new HashMap<>();
  private int generation;
  private long since = System.nanoTime();

  public StatementDescriber(PostgresBackend backend) {
    this.backend = backend;
  }

  /** Describes an insert. A bad literal in it is left for the row's own attempt to show. */
  Description of(ClientStatement.Insertion insertion, List<Integer> declared) throws DatabaseError {
    try {
      return of(insertion.sql(), declared);
    } catch (DatabaseError error) {
      if (backend.server().dialect().rowError(error) == null) {
        throw error;
      }
      return withoutLiterals(insertion, declared);
    }
  }

  /** The columns that an insert returns; null if it returns none. */
  @Nullable RowDescription shape(ClientStatement.Insertion insertion, List<Integer> declared)
      throws DatabaseError {
    InsertText text = insertion.insert().text();
    if (text.returning() == null) {
      return null;
    }
    if (insertion.sources().isEmpty()) {
      try {
        // Unlike the statement, this recurs.
        return of(text.emptyQueryOf(Objects.requireNonNull(text.returning())), List.of()).shape();
      } catch (DatabaseError unlikeAQuery) {
        if (!unlikeAQuery.state().startsWith("42")) {
          throw unlikeAQuery;
        }
      }
    }
    return of(insertion, declared).shape();
  }

  private Description of(String sql, List<Integer> declared) throws DatabaseError {
    invalidateIfOld();
    StatementCache.Key key = new StatementCache.Key(sql, declared);
    Description description = cache.get(key);
    if (description == null) {
      Exchange.Answer answer = backend.describe(sql, declared);
      description = new Description(answer.parameterTypes(), answer.shape());
      if (sql.length() <= MAX_CACHED_LENGTH) {
        cache.put(key, description);
      }
    }
    return description;
  }

  /** The built-in type whose binary form a type shares. */
  int baseType(int type) throws DatabaseError {
    if (Oids.builtIn(type)) {
      return type;
    }
    Integer base = baseTypes.get(type);
    if (base == null) {
      base = BaseTypes.of(backend, type);
      baseTypes.put(type, base);
    }
    return base;
  }

  private void invalidateIfOld() {
    if (generation != backend.generation()
        || cache.size() == MAX_CACHED
        || System.nanoTime() - since > LIFE_NANOS) {
      cache.clear();
      generation = backend.generation();
      since = System.nanoTime();
    }
  }

  /** The same statement with NULL for each literal that the server would read at once. */
  private Description withoutLiterals(ClientStatement.Insertion insertion, List<Integer> declared)
      throws DatabaseError {
    InsertText text = insertion.insert().text();
    List<Tuple> blanked = new ArrayList<>();
    for (Tuple tuple : text.tuples()) {
      StringJoiner values = new StringJoiner(", ", "(", ")");
      for (ValueText value : tuple.values()) {
        boolean stays = value.parameterCount() > 0 || value.form() == ValueText.Form.DEFAULT;
        values.add(stays ? value.text() : "NULL");
      }
      blanked.add(
          new Tuple(
              values.toString(), tuple.values(), tuple.firstParameter(), tuple.parameterCount()));
    }
    TextRules textRules = insertion.insert().spelling();
    String sql = text.takesManyRows() ? text.sqlFor(blanked) : text.sql();
    return of(
        textRules.prepared()
            ? ParameterMarks.filled(
                sql, textRules.syntax(), i -> "$" + (insertion.sources().get(i) + 1))
            : sql,
        declared);
  }
}
