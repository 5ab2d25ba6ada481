package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.proxy.postgres.backend.Exchange;
import dev.winnow.proxy.postgres.backend.OwnStatement;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.message.Argument;
import dev.winnow.proxy.postgres.values.TextEncoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a COPY's rows by INSERT, for keys that only RETURNING tells and to give them again. */
final class InsertFallback {
  static final int MAX_PARAMETERS = 30_000;

  private final PostgresBackend backend;
  private final CopyTarget target;
  private final Dialect dialect;
  private final List<Column> readBack;

  InsertFallback(PostgresBackend backend, CopyTarget target, List<Column> readBack) {
    this.backend = backend;
    this.target = target;
    this.dialect = backend.server().dialect();
    this.readBack = readBack;
  }

  List<WriteResult> write(List<CopyRow> rows) throws DatabaseError {
    Set<String> added = new LinkedHashSet<>();
    for (CopyRow row : rows) {
      added.addAll(row.pins() == null ? Set.of() : row.pins().added().keySet());
    }
    int max = MAX_PARAMETERS / (target.slots().size() + added.size());

    List<WriteResult> results = new ArrayList<>(rows.size());
    for (int from = 0; from < rows.size(); from += max) {
      insert(rows.subList(from, Math.min(rows.size(), from + max)), added, results);
    }
    return results;
  }

  private void insert(List<CopyRow> rows, Set<String> added, List<WriteResult> results)
      throws DatabaseError {
    List<Argument> arguments = new ArrayList<>();
    StringJoiner tuples = new StringJoiner(", ");
    rows.forEach(row -> tuples.add(tuple(row, added, arguments)));
    String sql =
        "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE VALUES %s%s"
            .formatted(
                dialect.quote(target.table().target()),
                Stream.concat(target.names().stream().map(dialect::quote), added.stream())
                    .collect(Collectors.joining(", ")),
                tuples,
                readBack.isEmpty()
                    ? ""
                    : readBack.stream()
                        .map(column -> dialect.quote(column.name()))
                        .collect(Collectors.joining(", ", " RETURNING ", "")));
    Exchange.Answer result;
    try {
      result =
          backend.statements().runForClient(OwnStatement.query(sql, false, arguments), () -> {});
    } catch (DatabaseError error) {
      throw ServerError.blameParameter(error, dialect);
    }
    if (!readBack.isEmpty() && result.count() > 0 && result.count() != rows.size()) {
      throw DatabaseError.unaligned(
          "A trigger passed over some rows, so their keys cannot be told apart.");
    }
    for (int i = 0; i < rows.size(); i++) {
      results.add(
          i < result.count()
              ? new WriteResult(1, result.keys(i, readBack, backend.server().charset()), null)
              : WriteResult.NONE);
    }
  }

  private String tuple(CopyRow row, Set<String> added, List<Argument> arguments) {
    Map<Integer, @Nullable Object> replaced = row.pins() == null ? Map.of() : row.pins().replaced();
    Map<String, @Nullable Object> own = row.pins() == null ? Map.of() : row.pins().added();
    StringJoiner tuple = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < row.width(); i++) {
      if (replaced.containsKey(i)) {
        tuple.add(parameter(pinned(replaced.get(i)), arguments));
      } else {
        tuple.add(
            row.value(i) instanceof Row.Keyword
                ? "DEFAULT"
                : parameter(row.argument(i), arguments));
      }
    }
    for (String column : added) {
      tuple.add(
          own.containsKey(column) ? parameter(pinned(own.get(column)), arguments) : "DEFAULT");
    }
    return tuple.toString();
  }

  private static String parameter(Argument argument, List<Argument> arguments) {
    arguments.add(argument);
    return "$" + arguments.size();
  }

  private Argument pinned(@Nullable Object value) {
    return new Argument(
        Argument.UNTYPED,
        false,
        value == null ? null : backend.server().charset().encode(TextEncoder.text(value)));
  }
}
