package dev.winnow.internal.answer;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.KeyRequest;
import dev.winnow.internal.jdbc.ResultShape;
import dev.winnow.internal.jdbc.ReturnedValue;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.ReturnedColumns;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.ParameterMarks;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.rowset.RowSetMetaDataImpl;
import org.jspecify.annotations.Nullable;

/**
 * The generated keys or RETURNING rows of one call: one for each row sent, in order.
 *
 * @param rows each row's values
 */
public record ReturnedTable(ResultShape shape, List<List<ReturnedValue>> rows) {
  /** Gathers what the database gave, and stands in for the rows that it did not take. */
  @SuppressWarnings("unchecked") // That is what this backend puts into a result.
  public static ReturnedTable of(
      InsertResult call, InsertForm form, JdbcBackend backend, Dialect dialect)
      throws SQLException, DatabaseError {
    ResultShape shape = form.shape();
    if (shape == null) {
      shape = shapeWithoutRows(form, call.row(0).table(), backend, dialect);
    }
    List<List<ReturnedValue>> rows = new ArrayList<>(call.size());
    List<@Nullable Column> sources = null;
    for (int i = 0; i < call.size(); i++) {
      WriteResult result = call.result(i);
      boolean restored = result != null && result.returned() instanceof WriteResult.Restored;
      if (result != null && result.returned() != null && !restored) {
        rows.add((List<ReturnedValue>) result.returned());
      } else if (result == null || restored || !result.generated().isEmpty()) {
        sources = sources == null ? sources(form, shape, call.row(i).table()) : sources;
        // A table that generates no key gives the application none to count on.
        if (!shape.identityOnly() || sources.get(0) != null) {
          rows.add(placeholderRow(call, i, sources));
        }
      }
    }
    return new ReturnedTable(shape, rows);
  }

  /** SQLite's client offers this after any insert, whether or not keys were asked for. */
  public static ReturnedTable ofLastRowId(JdbcBackend backend, Dialect dialect)
      throws SQLException, DatabaseError {
    String function = Objects.requireNonNull(dialect.generatedKeyLabel());
    Object key = backend.select(Sql.of("SELECT " + function)).get(0).get(0);
    return new ReturnedTable(
        ResultShape.ofIdentity(function), List.of(List.of(new ReturnedValue(key, null))));
  }

  public static ReturnedTable none() {
    return new ReturnedTable(
        new ResultShape(new RowSetMetaDataImpl(), List.of(), new BitSet(), false), List.of());
  }

  /** The columns that the statement would have returned, had the database taken any row. */
  private static ResultShape shapeWithoutRows(
      InsertForm form, Table table, JdbcBackend backend, Dialect dialect)
      throws SQLException, DatabaseError {
    InsertText text = form.text();
    String list = text.returning();
    String label = dialect.generatedKeyLabel();
    if (list == null && label != null) {
      return ResultShape.ofIdentity(label);
    }
    if (list == null) {
      list = keyList(form.keys(), table, dialect);
    }
    if (list.isEmpty()) {
      return none().shape();
    }

    ResultShape shape = backend.shapeOf(text.emptyQueryOf(withoutParameters(list, text)));
    form.gives(shape);
    return shape;
  }

  /** Only the columns' names and types are wanted, so any value will do. */
  private static String withoutParameters(String list, InsertText text) {
    return text.tailParameterCount() == 0
        ? list
        : ParameterMarks.filled(list, text.syntax(), at -> "NULL");
  }

  /** The table's column behind each returned one; null where there is none. */
  private static List<@Nullable Column> sources(InsertForm form, ResultShape shape, Table table) {
    return shape.identityOnly()
        ? Collections.singletonList(table.identity())
        : ReturnedColumns.of(form.text().returning(), shape.labels(), table);
  }

  /** Makes up the returned row of a row that was not written, from its values and placeholders. */
  private static List<ReturnedValue> placeholderRow(
      InsertResult result, int index, List<@Nullable Column> sources) {
    return result.placeholderRow(index, sources, ReturnedTable::asStored).stream()
        .map(value -> new ReturnedValue(value, null))
        .toList();
  }

  /** A placeholder in the class that the client would give for its column. */
  private static Object asStored(Object value, Column column) {
    Column.Range range = column.range();
    if (value instanceof Long number
        && range != null
        && range.max().bitLength() < Integer.SIZE
        && number == number.intValue()) {
      return number.intValue();
    }
    return value instanceof Long number && column.type() == Column.Type.DECIMAL
        ? BigDecimal.valueOf(number)
        : value;
  }

  private static String keyList(KeyRequest keys, Table table, Dialect dialect) {
    List<Column> columns = table.facts().columns();
    Stream<String> names;
    if (keys.byName()) {
      names =
          keys.names().stream()
              .map(
                  name ->
                      Optional.ofNullable(table.column(new Identifier(name, true)))
                          .map(Column::name)
                          .orElse(name));
    } else if (keys.kind() == KeyRequest.Kind.INDEXES) {
      names =
          keys.indexes().stream()
              .filter(index -> index <= columns.size())
              .map(index -> columns.get(index - 1).name());
    } else if (dialect.has(Trait.KEYS_ARE_WHOLE_ROWS)) {
      return "*";
    } else if (dialect.traits().keyDelivery() == DatabaseTraits.KeyDelivery.ANY_COLUMN) {
      names = columns.stream().filter(table::identifies).map(Column::name);
    } else {
      names = columns.stream().filter(Column::identity).map(Column::name);
    }
    return names.map(dialect::quote).collect(Collectors.joining(", "));
  }
}
