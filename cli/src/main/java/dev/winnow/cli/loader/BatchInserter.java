package dev.winnow.cli.loader;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.loader.TargetTable.RowShape;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.ValueKind;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.PreparedInsert;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Binds and sends one batch, reads its generated keys, and hands those to the rows nested in it.
 */
public final class BatchInserter {
  private static final int MAX_STATEMENTS = 50;

  private record StatementKey(String sql, List<String> keys) {}

  private final LoadConnection connection;

  // PostgreSQL converts a value to its column's type only if it is sent with no type of its own.
  private final boolean strictTypes;
  private final Map<StatementKey, PreparedInsert> statements = new HashMap<>();

  BatchInserter(LoadConnection connection) {
    this.connection = connection;

    this.strictTypes = connection.direct().dialect().has(Trait.STRICT_PARAMETER_TYPES);
  }

  /** Sends rows that share an INSERT. The result has their shape's keys, and may hold a failure. */
  public PreparedInsert.Result insert(List<InputRow> rows) throws SQLException {
    RowShape shape = rows.get(0).shape();
    List<InputRow> parents = new ArrayList<>(0);
    for (InputRow row : rows) {
      if (!row.children().isEmpty()) {
        parents.add(row);
      }
    }
    List<String> awaited = awaitedKeys(parents);
    List<String> keys =
        Stream.of(shape.keys(), awaited, unguessedKeys(rows))
            .flatMap(List::stream)
            .distinct()
            .toList();
    PreparedInsert insert = statement(shape, keys);
    boolean[] untypedText = new boolean[shape.fields().size()];
    for (int i = 0; i < untypedText.length; i++) {
      untypedText[i] = strictTypes && shape.fields().get(i).kind() != ValueKind.TEXT;
    }
    insert.begin(rows.size());
    for (InputRow row : rows) {
      add(insert, untypedText, row);
    }
    PreparedInsert.Result result = insert.execute();
    for (int i = 0; i < rows.size() && !parents.isEmpty() && !result.failed(); i++) {
      if (!rows.get(i).children().isEmpty()) {
        Map<String, PreparedInsert.Key> generated = result.keys(i);
        for (String key : awaited) {
          if (!generated.containsKey(key)) {
            throw Failure.fatal(
                "The database does not tell the %s that it gives a row of %s, which nested rows need. Put that key in the file."
                    .formatted(key, shape.target().name()));
          }
        }
        rows.get(i).handDown(generated);
      }
    }
    return result;
  }

  void close() throws SQLException {
    for (PreparedInsert statement : statements.values()) {
      statement.close();
    }
    statements.clear();
  }

  /** The keys that nested rows point to, and that the database must give. */
  private static List<String> awaitedKeys(List<InputRow> rows) {
    Set<String> names = new TreeSet<>();
    for (InputRow row : rows) {
      for (InputRow child : row.children()) {
        for (Column key : row.linkFrom(child).parent().columns()) {
          if (row.shape().position(key) < 0) {
            names.add(key.name());
          }
        }
      }
    }
    return List.copyOf(names);
  }

  /**
   * The generated keys at which no row of the load can be guessing. The driver refuses the children
   * of a table that has skipped a row whose key nobody asked for, so these are asked for too.
   */
  private List<String> unguessedKeys(List<InputRow> rows) {
    RowShape shape = rows.get(0).shape();
    TargetTable table = shape.target();
    return table.generatedKeys().stream()
        .filter(
            key -> table.table().pointedTo() && key.numeric() && shape.position(key.column()) < 0)
        .filter(key -> key.column().identity() || connection.tellsAnyKey())
        .filter(
            key ->
                table.onlyHandsDown(key.column())
                    || rows.stream().allMatch(row -> row.refusedWithout(key)))
        .map(Field::name)
        .toList();
  }

  @SuppressWarnings("NullAway") // A NULL is not plain.
  private void add(PreparedInsert insert, boolean[] untypedText, InputRow row) throws SQLException {
    @Nullable Object[] values = row.values();
    boolean plain = true;
    for (int i = 0; plain && i < values.length; i++) {
      plain = PreparedInsert.plain(values[i]) && !(untypedText[i] && values[i] instanceof String);
    }
    if (plain) {
      insert.add(values, row.source());
      return;
    }
    int index = 0;
    for (int i = 0; i < values.length; i++) {
      if (values[i] instanceof InputRow.Expression expression) {
        for (Object parameter : expression.parameters()) {
          bind(insert, ++index, parameter, false);
        }
      } else {
        bind(insert, ++index, values[i], untypedText[i]);
      }
    }
    insert.add(row.source());
  }

  /** The setters decide the values' types in a checkpoint's fingerprint, so they must stay. */
  private void bind(PreparedInsert insert, int index, @Nullable Object value, boolean untypedText)
      throws SQLException {
    if (value == null) {
      insert.parameters().setNull(index, strictTypes ? Types.OTHER : Types.NULL);
    } else if (value instanceof String text && untypedText) {
      insert.parameters().setObject(index, text, Types.OTHER);
    } else if (PreparedInsert.plain(value)) {
      insert.set(index, value);
    } else if (value instanceof InputRow.Setter setter) {
      setter.set(insert.parameters(), index);
    } else {
      insert.parameters().setObject(index, value);
    }
  }

  private PreparedInsert statement(RowShape shape, List<String> keys) throws SQLException {
    StatementKey key = new StatementKey(shape.sql(), keys);
    PreparedInsert insert = statements.get(key);
    if (insert == null) {
      if (statements.size() == MAX_STATEMENTS) {
        close();
      }
      insert = connection.prepare(shape.sql(), shape.target().table(), keys);
      statements.put(key, insert);
    }
    return insert;
  }
}
