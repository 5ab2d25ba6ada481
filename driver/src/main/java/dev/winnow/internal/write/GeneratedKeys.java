package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.TableRow;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Knows which keys the database generates for a row, and stands in for those of a skipped one. */
public final class GeneratedKeys {
  private static final int MIN_RANDOM_TEXT_LENGTH = 16;

  private final Probes probes;
  private final Dialect dialect;
  private final Set<KeySpace> surveyed = new HashSet<>();
  private final Map<KeySpace, Long> lowest = new HashMap<>();

  public GeneratedKeys(Probes probes) {
    this.probes = probes;
    this.dialect = probes.dialect();
  }

  /** The identifying columns that the database will fill for this row. */
  public List<Column> of(TableRow row) {
    List<Column> candidates = row.layout().generatedKeys();
    if (candidates.isEmpty()) {
      return candidates;
    }
    List<Column> generated = new ArrayList<>(candidates.size());
    for (Column column : candidates) {
      Object value = row.value(column);
      if (value instanceof Row.Keyword
          || (value == null && column.filling() == Column.Filling.NONE)
          || (column.identity()
              && (asksForNext(value) || row.sent().insert().ignoresIdentityValues()))) {
        generated.add(column);
      }
    }
    return generated;
  }

  /** Gives a skipped row a placeholder for each key that the application will ask for. */
  public void assignPlaceholders(TableRow row) throws DatabaseError {
    if (!row.sent().insert().returnsRows()) {
      return;
    }
    List<Column> generated = of(row);
    for (Column column : row.table().facts().columns()) {
      boolean unknown = generated.contains(column) || row.value(column) instanceof Row.Expression;
      if (unknown && row.table().identifies(column) && row.sent().insert().mayReturn(column)) {
        Object placeholder = placeholder(row.table().id(), column);
        if (placeholder == null) {
          throw DatabaseError.refused(
              "A row for %s must be left out, but Winnow has no placeholder to return for its key %s, and a missing key would shift the others. Send the key with the row, or do not ask for it."
                  .formatted(row.table().id().name(), column.name()));
        }
        row.learn(column, placeholder);
      }
    }
  }

  /**
   * Keeps the session from reporting an earlier row's key as that of a skipped one.
   *
   * @return the key that the session now reports; null if it reports none
   */
  public @Nullable Object invalidateLastKey(TableRow row, Column column) throws DatabaseError {
    TableId table = row.table().id();
    if (column.identity()) {
      return probes.optional(
          () ->
              dialect.invalidateLastKey(
                  probes.backend(),
                  table,
                  column.name(),
                  row.sent().oneOfSeveral(),
                  () -> placeholder(table, column)));
    }
    return row.table().pointedTo() && column.filling() != Column.Filling.COMPUTED
        ? probes.optional(() -> dialect.invalidateSequence(probes.backend(), table, column))
        : null;
  }

  /**
   * Makes the session report the key of a row that an earlier session wrote.
   *
   * @param key null if it is not known
   */
  public void restoreLastKey(TableRow row, Column column, @Nullable Object key)
      throws DatabaseError {
    if (key == null || !column.identity()) {
      invalidateLastKey(row, column);
      return;
    }
    probes.optional(
        () -> {
          dialect.setLastKey(probes.backend(), key);
          return key;
        });
  }

  /** Notes a key that an earlier session gave, so that no placeholder repeats it. */
  public void given(TableRow row, Column column, @Nullable Object key) {
    if (key instanceof Long number && number < 0) {
      lowest.merge(new KeySpace(row.table().id(), List.of(column)), number, Math::min);
    }
  }

  /** Notes that other transactions may have stored lower keys by now. */
  public void transactionEnded() {
    surveyed.clear();
  }

  private boolean asksForNext(@Nullable Object value) {
    if (value == null) {
      return true;
    }
    BigDecimal number = dialect.has(Trait.ZERO_GENERATES_KEY) ? KeyValues.decimal(value) : null;
    return number != null && number.signum() == 0;
  }

  private @Nullable Object placeholder(TableId table, Column column) throws DatabaseError {
    UUID random = column.type() == Column.Type.INTEGER ? null : UUID.randomUUID();
    if (random == null || column.type() == Column.Type.DECIMAL) {
      return negative(new KeySpace(table, List.of(column)), column);
    }
    String digits = random.toString().replace("-", "");
    long size = column.size() == 0 ? Long.MAX_VALUE : column.size();
    return switch (column.type()) {
      case UUID -> random;
      case TEXT, PADDED_TEXT -> {
        if (size < MIN_RANDOM_TEXT_LENGTH) {
          yield null;
        }
        yield size >= 36 ? random.toString() : digits.substring(0, (int) Math.min(size, 32));
      }
      case BINARY -> size >= 16 ? HexFormat.of().parseHex(digits) : null;
      default -> null;
    };
  }

  private @Nullable Long negative(KeySpace space, Column column) throws DatabaseError {
    if (surveyed.add(space)) {
      var rows = probes.selectIfPossible(probes.aggregate("MIN", space.table(), column));
      if (!rows.isEmpty() && rows.get(0).get(0) instanceof Number stored) {
        lowest.merge(space, Math.min(0, stored.longValue()), Math::min);
      }
    }
    long last = lowest.getOrDefault(space, 0L);
    Column.Range range = column.range();
    boolean signed = range != null && range.min().signum() < 0;
    if (last == Long.MIN_VALUE || (range != null && signed && last <= range.min().longValue())) {
      return null;
    }
    lowest.put(space, last - 1);
    return last - 1;
  }
}
