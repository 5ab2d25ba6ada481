package dev.winnow.internal.answer;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.DatabaseTraits;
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
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes up the returned row of a row that was not written, from its values and placeholders. */
final class PlaceholderRows {
  private PlaceholderRows() {}

  /** The columns that the statement would have returned, had the database taken any row. */
  static ResultShape shape(InsertForm form, Table table, JdbcBackend backend, Dialect dialect)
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
      return ReturnedTable.none().shape();
    }

    ResultShape shape = backend.shapeOf(text.emptyQueryOf(list));
    form.gives(shape);
    return shape;
  }

  /** The table's column behind each returned one; null where there is none. */
  static List<@Nullable Column> sources(InsertForm form, ResultShape shape, Table table) {
    return shape.identityOnly()
        ? Collections.singletonList(table.identity())
        : ReturnedColumns.of(form.text().returning(), shape.labels(), table);
  }

  static List<ReturnedValue> values(
      InsertResult result, int index, List<@Nullable Column> sources) {
    return result.placeholderRow(index, sources, PlaceholderRows::asStored).stream()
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
    } else if (dialect.traits().has(DatabaseTraits.Trait.KEYS_ARE_WHOLE_ROWS)) {
      return "*";
    } else if (dialect.traits().keyDelivery() == DatabaseTraits.KeyDelivery.ANY_COLUMN) {
      names = columns.stream().filter(table::identifies).map(Column::name);
    } else {
      names = columns.stream().filter(Column::identity).map(Column::name);
    }
    return names.map(dialect::quote).collect(Collectors.joining(", "));
  }
}
