package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.KeyGenerator;
import dev.winnow.internal.dialect.KeyGenerator.Keys;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.sql.Mentions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Uses up one key of a table's own generator for a skipped row. If the rows before it are written
 * by then, and those after it are not, the keys are in the order sent, as a client that sorts them
 * assumes.
 */
record DrawnKeys(Probes probes) {
  /** Whether the database would fill this column, which is one that it can fill. */
  static boolean asksFor(TableRow row, Column column, Dialect dialect) {
    Object value = row.value(column);
    if (value == null) {
      return column.identity() || column.filling() == Column.Filling.NONE;
    }
    if (value instanceof Row.Keyword || !column.identity()) {
      return value instanceof Row.Keyword;
    }
    BigDecimal number = dialect.has(Trait.ZERO_GENERATES_KEY) ? KeyValues.decimal(value) : null;
    return (number != null && number.signum() == 0)
        || (row.sent().insert().ignoresIdentityValues() && !row.learned().containsKey(column));
  }

  static boolean numeric(Column column) {
    return column.type() == Column.Type.INTEGER || column.type() == Column.Type.DECIMAL;
  }

  static KeyGenerator.Request request(List<TableRow> rows, Column identity) {
    List<Map<Column, @Nullable Object>> known = new ArrayList<>(rows.size());
    for (TableRow row : rows) {
      Map<Column, @Nullable Object> values = new HashMap<>();
      for (Column column : row.layout().columns()) {
        Object value = row.value(column);
        if (TableRow.known(value)) {
          values.put(column, value);
        }
      }
      known.add(values);
    }
    return new KeyGenerator.Request(rows.get(0).table().facts(), identity, known);
  }

  /** A key in the form that the backends give. */
  static Object narrow(BigInteger key) {
    return key.bitLength() < Long.SIZE ? (Object) key.longValue() : key;
  }

  /** The next key of an identity column; null if it cannot be had. */
  @Nullable Object one(TableRow row, Column identity) throws DatabaseError {
    Keys keys =
        probes.dialect().keyGenerator().draw(probes.backend(), request(List.of(row), identity));
    return keys == null ? null : narrow(keys.first());
  }

  /** The key to return for a skipped row; null if a made-up one does no harm. */
  @Nullable Object inPlace(TableRow row, Column column) throws DatabaseError {
    if (!numeric(column)) {
      return null;
    }
    // The session's last key has just been moved past the row, if it is the last.
    Object key = row.reportedKeys().get(column);
    key = key == null ? draw(row, column) : key;
    KeySpace named = row.table().namingKey();
    boolean alone = named != null && named.columns().equals(List.of(column));
    if (key != null && alone && !storedBetween(row.table(), column, key, key).isEmpty()) {
      throw refusal(
          row,
          column,
          "its generator gave a key that a stored row has",
          "Move the sequence past the stored keys.");
    }
    boolean sorted =
        column.identity()
            || (alone
                && row.sent().oneOfSeveral()
                && !(row.value(column) instanceof Row.Expression));
    if (key == null && sorted) {
      throw refusal(
          row,
          column,
          "it found no sequence that this user may draw on",
          "Grant USAGE on a sequence that is the column's default, or send the key with each row.");
    }
    return key;
  }

  /** The keys that rows hold in a range, as far as the user may see them. */
  List<List<@Nullable Object>> storedBetween(Table table, Column column, Object from, Object to)
      throws DatabaseError {
    String name = probes.dialect().quote(column.name());
    return probes.selectIfPossible(
        Sql.of(
                "SELECT %1$s FROM %2$s WHERE %1$s BETWEEN "
                    .formatted(name, probes.dialect().quote(table.id())))
            .parameter(from)
            .text(" AND ")
            .parameter(to));
  }

  private @Nullable Object draw(TableRow row, Column column) throws DatabaseError {
    if (row.value(column) instanceof Row.Expression expression) {
      Mentions mentions = Expressions.mentions(row, expression);
      Sql query = Sql.of("SELECT ").add(new Sql.Cell(row.sent(), row.layout().position(column)));
      return mentions.hasSequence("NEXTVAL", "(") || mentions.hasSequence("NEXT", "VALUE", "FOR")
          ? probes.optional(() -> probes.backend().select(query).get(0).get(0))
          : null;
    }
    if (column.identity()) {
      Object key = one(row, column);
      if (key != null) {
        return key;
      }
    }
    return column.filling() == Column.Filling.NONE || column.filling() == Column.Filling.COMPUTED
        ? null
        : probes.optional(
            () -> probes.dialect().invalidateSequence(probes.backend(), row.table().id(), column));
  }

  private static DatabaseError refusal(TableRow row, Column column, String cause, String remedy) {
    return DatabaseError.refused(
        "Row %d, for %s, must be left out, but Winnow cannot use up its %s in its place, as the client will assume: %s. %s"
            .formatted(row.position(), row.table().id().name(), column.name(), cause, remedy));
  }
}
