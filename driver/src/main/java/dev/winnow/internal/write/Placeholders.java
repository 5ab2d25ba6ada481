package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.LoginSource;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Layout;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes up keys that no row holds, and keeps a row from being stored under one. A program that
 * mends a skipped object and saves it would do just that, perhaps on another connection of its
 * pool. So the numbers that were given out are known to the whole process for a while.
 */
final class Placeholders {
  private static final int MIN_RANDOM_TEXT_LENGTH = 16;
  private static final long SHARED_NANOS = Duration.ofMinutes(10).toNanos();
  private static final Map<Place, Given> SHARED = new ConcurrentHashMap<>();

  /** Numbers below and above the real keys are kept apart, as each kind is kept as a range. */
  private record Place(String login, TableId table, String column, boolean negative) {}

  private record Given(long lowest, long highest, long nanos) {
    Given and(Given later) {
      return new Given(
          Math.min(lowest, later.lowest), Math.max(highest, later.highest), later.nanos);
    }

    boolean holds(long key) {
      return key >= lowest && key <= highest;
    }

    boolean recent() {
      return System.nanoTime() - nanos < SHARED_NANOS;
    }
  }

  private final Probes probes;
  private final LoginSource login;
  private final Map<Place, Given> own = new HashMap<>();
  // For the running call: the lowest key that is stored or about to be, and at most 1.
  private final Map<Place, Long> lowestKeys = new HashMap<>();
  private List<TableRow> call = List.of();

  Placeholders(Probes probes, LoginSource login) {
    this.probes = probes;
    this.login = login;
  }

  void beginCall(List<TableRow> rows) {
    call = rows;
    lowestKeys.clear();
  }

  /** Whether numbers may have been given out for a table of this name. It costs no query. */
  boolean anyFor(String table) {
    return !(own.isEmpty() && SHARED.isEmpty())
        && Stream.concat(own.keySet().stream(), SHARED.keySet().stream().filter(this::recent))
            .anyMatch(place -> place.table().name().equalsIgnoreCase(table));
  }

  /** Fails if a row states, as its own key, a number that was given out. */
  void refuseAsOwnKeys(List<TableRow> rows) throws DatabaseError {
    if (own.isEmpty() && SHARED.isEmpty()) {
      return;
    }
    Layout layout = null;
    Map<Given, Column> ranges = Map.of();
    for (TableRow row : rows) {
      if (!row.layout().equals(layout)) {
        layout = row.layout();
        ranges = givenFor(layout);
      }
      if (!ranges.isEmpty()) {
        refuseAsOwnKey(row, ranges);
      }
    }
  }

  /**
   * Fails if the database has generated, for a row that is written, a number that was given out.
   */
  void refuseAsGenerated(TableRow row, Map<Column, Object> generated) throws DatabaseError {
    if (own.isEmpty()) {
      return;
    }
    for (Map.Entry<Column, Object> key : generated.entrySet()) {
      if (key.getValue() instanceof Number number && number.longValue() < 0) {
        Given given = own.get(place(row.table(), key.getKey(), true));
        if (given != null && given.holds(number.longValue())) {
          throw DatabaseError.refused(
                  "Row %d, for %s, was given as its %s the stand-in key of a row that was left out, because that key counts down. Winnow has rolled back the transaction. Send the key with each row."
                      .formatted(row.position(), row.table().id().name(), key.getKey().name()))
              .losingTransaction();
        }
      }
    }
  }

  /** A new one; null if the column's type has none. */
  @Nullable Object make(Table table, Column column) throws DatabaseError {
    if (column.type() == Column.Type.INTEGER || column.type() == Column.Type.DECIMAL) {
      return negative(table, column);
    }
    UUID random = UUID.randomUUID();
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

  /** Notes made-up numbers, of one sign, that the application has been told. */
  void given(Table table, Column column, long lowest, long highest) throws DatabaseError {
    Place place = place(table, column, lowest < 0);
    Given given = new Given(lowest, highest, System.nanoTime());
    if (own.put(place, own.getOrDefault(place, given).and(given)) == null) {
      SHARED.values().removeIf(earlier -> !earlier.recent());
    }
    SHARED.merge(place, given, (earlier, later) -> earlier.recent() ? earlier.and(later) : later);
  }

  /** Whether all of the table's keys are known to be above zero. */
  boolean allPositive(Table table, Column column) throws DatabaseError {
    return lowestKey(table, column) > 0;
  }

  private @Nullable Long negative(Table table, Column column) throws DatabaseError {
    Given given = own.get(place(table, column, true));
    long last = Math.min(lowestKey(table, column), given == null ? 0 : given.lowest());
    Column.Range range = column.range();
    boolean signed = range != null && range.min().signum() < 0;
    if (given == null && last < 0 && range != null) {
      // The table's generator may count down.
      last = Math.min(last, range.min().longValue() / 2);
    }
    if (last == Long.MIN_VALUE || (range != null && signed && last <= range.min().longValue())) {
      return null;
    }
    given(table, column, last - 1, last - 1);
    return last - 1;
  }

  private long lowestKey(Table table, Column column) throws DatabaseError {
    Place place = place(table, column, true);
    Long known = lowestKeys.get(place);
    if (known != null) {
      return known;
    }
    long lowest = 1;
    var rows = probes.selectIfPossible(probes.aggregate("MIN", table.id(), column));
    if (!rows.isEmpty() && rows.get(0).get(0) instanceof Number stored) {
      lowest = Math.min(lowest, stored.longValue());
    }
    for (TableRow row : call) {
      Long stated = row.table().id().equals(table.id()) ? statedKey(row, column) : null;
      if (stated != null && stated < 0) {
        lowest = Math.min(lowest, stated);
      }
    }
    lowestKeys.put(place, lowest);
    return lowest;
  }

  private Map<Given, Column> givenFor(Layout layout) throws DatabaseError {
    Map<Given, Column> ranges = new HashMap<>(0);
    if (!anyFor(layout.table().id().name())) {
      return ranges;
    }
    for (Column column : layout.columns()) {
      if (layout.table().identifies(column)) {
        for (boolean negative : new boolean[] {true, false}) {
          Place place = place(layout.table(), column, negative);
          Stream.concat(
                  Stream.ofNullable(own.get(place)),
                  Stream.ofNullable(SHARED.get(place)).filter(Given::recent))
              .forEach(given -> ranges.put(given, column));
        }
      }
    }
    return ranges;
  }

  private static void refuseAsOwnKey(TableRow row, Map<Given, Column> ranges) throws DatabaseError {
    for (Map.Entry<Given, Column> range : ranges.entrySet()) {
      Long key = statedKey(row, range.getValue());
      if (key != null && range.getKey().holds(key)) {
        throw DatabaseError.refused(
            "Row %d, for %s, states as its %s the stand-in key of a row that was left out, so nothing was run. Send the row without that key, to have one generated. If the key is meant, set dependentWrites=allow."
                .formatted(row.position(), row.table().id().name(), range.getValue().name()));
      }
    }
  }

  private static @Nullable Long statedKey(TableRow row, Column column) {
    int at = row.layout().position(column);
    Object value = at < 0 ? null : row.sent().value(at);
    BigDecimal number = value == null ? null : KeyValues.decimal(value);
    BigInteger whole = number == null ? null : number.toBigInteger();
    return whole != null && whole.bitLength() < Long.SIZE ? whole.longValue() : null;
  }

  private boolean recent(Place place) {
    Given given = SHARED.get(place);
    return given != null && given.recent();
  }

  private Place place(Table table, Column column, boolean negative) throws DatabaseError {
    return new Place(login.key(), table.id(), column.name(), negative);
  }
}
