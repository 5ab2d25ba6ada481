package dev.winnow.proxy.postgres.copy;

import dev.winnow.internal.backend.CatalogSource;
import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.TableInsertTraits;
import dev.winnow.internal.dialect.TableInsertTraits.TableTrait;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * COPY returns no keys. Where the key is a sequence's next number, Winnow draws the numbers itself
 * and sends them with the rows.
 */
final class SequenceKeys {
  /** Not if another default may depend on when the sequence is used. */
  private static final String SEQUENCE =
      """
      SELECT s::oid::text, attlen::text
      FROM pg_catalog.pg_attribute
      LEFT JOIN pg_catalog.pg_attrdef d ON d.adrelid = attrelid AND d.adnum = attnum,
        pg_catalog.to_regclass(pg_catalog.pg_get_serial_sequence(attrelid::regclass::text, attname)) s
      WHERE attrelid = pg_catalog.to_regclass(?) AND attname = ?::text::name
        AND atttypid IN (20, 21, 23)
        AND (attidentity <> '' OR pg_catalog.pg_get_expr(adbin, adrelid)
          = pg_catalog.format('nextval(%L::regclass)', s))
        AND pg_catalog.has_sequence_privilege(s, 'USAGE')
        AND pg_catalog.has_column_privilege(attrelid, attnum, 'INSERT')
        AND NOT EXISTS (SELECT FROM pg_catalog.pg_attrdef o
          WHERE o.adrelid = attrelid AND o.adnum <> attnum
            AND pg_catalog.pg_get_expr(o.adbin, o.adrelid) LIKE '%val(%')
      """;

  private static final String DRAW =
      """
      SELECT pg_catalog.array_to_string(ARRAY(
        SELECT pg_catalog.nextval(s) FROM (SELECT ?::text::oid::regclass OFFSET 0) AS given(s),
          pg_catalog.generate_series(1, ?::text::int)), ',')
      """;

  /**
   * A number for each row.
   *
   * @param bytes the size of the column's type
   */
  record Numbers(Column column, int bytes, List<Long> values) {}

  private final CatalogSource catalog;
  private final CopyTarget target;
  private final Dialect dialect;
  private @Nullable List<List<@Nullable String>> sequence;

  SequenceKeys(CatalogSource catalog, CopyTarget target, Dialect dialect) {
    this.catalog = catalog;
    this.target = target;
    this.dialect = dialect;
  }

  /** Whether numbers will do for these generated keys. */
  boolean give(List<Column> readBack) throws DatabaseError {
    Column column = target.table().identity();
    TableInsertTraits insertTraits = target.table().insertTraits();
    if (column == null
        || target.names().contains(column.name())
        || target.rowTriggers()
        || (insertTraits.has(TableTrait.TRIGGERS) && insertTraits.has(TableTrait.HAS_PARTS))
        || !readBack.stream().allMatch(column::equals)) {
      return false;
    }
    if (sequence == null) {
      sequence = catalog.query(SEQUENCE, dialect.quote(target.table().id()), column.name());
    }
    return !sequence.isEmpty();
  }

  /** New numbers, or those that the rows were given before; null if numbers will not do. */
  @Nullable Numbers of(List<CopyRow> rows, List<Column> readBack) throws DatabaseError {
    Column column = target.table().identity();
    if (!give(readBack) || column == null || sequence == null) {
      return null;
    }
    String oid = Objects.requireNonNull(sequence.get(0).get(0));
    int bytes = Integer.parseInt(Objects.requireNonNull(sequence.get(0).get(1)));
    List<Long> values =
        rows.stream().allMatch(row -> row.pins() == null)
            ? draw(oid, rows.size())
            : pinned(rows, dialect.quote(column.name()));
    return values == null ? null : new Numbers(column, bytes, values);
  }

  private List<Long> draw(String oid, int count) throws DatabaseError {
    String drawn = catalog.query(DRAW, oid, Integer.toString(count)).get(0).get(0);
    return Arrays.stream(Objects.requireNonNull(drawn).split(",", -1)).map(Long::valueOf).toList();
  }

  private static @Nullable List<Long> pinned(List<CopyRow> rows, String column) {
    List<Long> values = new ArrayList<>(rows.size());
    for (CopyRow row : rows) {
      Row.Pins pins = row.pins();
      if (pins == null
          || !pins.replaced().isEmpty()
          || pins.added().size() != 1
          || !(pins.added().get(column) instanceof Number number)) {
        return null;
      }
      values.add(number.longValue());
    }
    return values;
  }
}
