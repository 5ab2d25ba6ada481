package dev.winnow.proxy.postgres.execution;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import dev.winnow.internal.sql.Tuple;
import dev.winnow.internal.sql.ValueText;
import dev.winnow.proxy.postgres.backend.Exchange;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.message.RowDescription;
import dev.winnow.proxy.postgres.statement.ClientStatement;
import dev.winnow.proxy.postgres.values.BaseTypes;
import dev.winnow.proxy.postgres.values.Oids;
import dev.winnow.proxy.rows.TextRules;
import dev.winnow.proxy.text.WireCharset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What the server says of the inserts that it is never sent as they are. */
public final class StatementDescriber {
  /** The types of a statement's parameters, and its result's shape if it has one. */
  public record Description(List<Integer> types, @Nullable RowDescription shape) {}

  private final PostgresBackend backend;
  private final Map<Integer, Integer> baseTypes = new HashMap<>();

  public StatementDescriber(PostgresBackend backend) {
    this.backend = backend;
  }

  /** Describes an insert. A bad literal in it is left for the row's own attempt to show. */
  Description of(ClientStatement.Insertion insertion, List<Integer> declared) throws DatabaseError {
    try {
      return of(insertion.sql(), declared);
    } catch (DatabaseError error) {
      Dialect dialect = backend.server().dialect();
      if (insertion.insert().text().bindsArrays()) {
        throw error;
      }
      if (dialect.rowError(error) != null) {
        return withoutLiterals(insertion, declared);
      }
      if (dialect.suspectedError(error) == null) {
        throw error;
      }
      try {
        return withoutLiterals(insertion, declared);
      } catch (DatabaseError ofTheStatement) {
        // Only the first error has its position in the client's text.
        throw ofTheStatement.state().equals(error.state()) ? error : ofTheStatement;
      }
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
    Exchange.Answer answer = backend.describe(sql, declared);
    return new Description(answer.parameterTypes(), answer.shape());
  }

  WireCharset charset() {
    return backend.server().charset();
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
                sql,
                textRules.syntax(),
                i -> "$" + (insertion.sources().get(text.parameterAsWritten(i)) + 1))
            : sql,
        declared);
  }
}
