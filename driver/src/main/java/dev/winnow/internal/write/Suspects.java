package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.KeyColumn;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one batch that may well be refused, and what is known of their values, checks and
 * keys. It may miss some.
 */
final class Suspects {
  private static final Set<ErrorCode> OF_KEYS =
      Set.of(ErrorCode.DUPLICATE_KEY, ErrorCode.MISSING_PARENT);

  private final TableRows rows;
  private final Table table;
  private final List<CheckQuery> checks;
  private final BitSet picked;
  // By unique key or by link.
  private final Map<Object, KeyLookup> lookups = new LinkedHashMap<>();
  private final Map<CheckQuery, Set<List<@Nullable Object>>> failing = new HashMap<>();

  /**
   * Picks the rows with bad values or repeated keys, and leaves the stored keys to its {@link
   * #lookups}.
   *
   * @param watched the errors that are worth a query for every row
   */
  Suspects(TableRows rows, List<CheckQuery> checks, Set<ErrorCode> watched, KeyGuesses guesses)
      throws DatabaseError {
    this.rows = rows;
    this.table = rows.get(0).table();
    this.checks = checks;
    // While only keys are at fault, other values go unchecked, and the proxy need not decode them.
    this.picked = OF_KEYS.containsAll(watched) ? new BitSet() : ValueChecks.faultyRows(rows);
    if (watched.contains(ErrorCode.CHECK_FAILED)) {
      BitSet badValues = indexes();
      for (CheckQuery check : checks) {
        pickFailing(check, badValues);
      }
    }

    if (watched.contains(ErrorCode.BAD_VALUE)) {
      rows.get(0).layout().columns().forEach(this::pickOddDates);
    }
    // A suspect's record lists all its faults, so its keys are asked for in any case.
    BitSet asked = indexes();
    if (watched.contains(ErrorCode.DUPLICATE_KEY) || watched.contains(ErrorCode.MISSING_PARENT)) {
      asked.set(0, rows.size());
    }
    for (UniqueKey unique : table.uniqueKeys()) {
      if (unique.checked() != UniqueKey.Checked.AT_COMMIT) {
        KeyLookup lookup = KeyLookup.of(unique, rows, asked);
        pickRepeats(lookup);
        lookups.put(unique, lookup);
      }
    }
    for (Link link : table.constraints()) {
      if (!link.deferred()) {
        lookups.put(link, KeyLookup.of(link, rows, asked));
      }
    }
    guesses.choose(lookups.values(), picked);
    lookups.values().removeIf(KeyLookup::empty);
  }

  TableRows rows() {
    return rows;
  }

  /** Of the picked rows, as they are now. */
  BitSet indexes() {
    return (BitSet) picked.clone();
  }

  List<TableRow> pickedRows() {
    return picked.stream().mapToObj(rows::get).toList();
  }

  TableRows otherRows() {
    return rows.without(picked);
  }

  List<KeyLookup> lookups() {
    return List.copyOf(lookups.values());
  }

  /** Whether every row either has its parent by this link looked up, or is sure to need none. */
  boolean covers(Link link) {
    KeyLookup lookup = lookups.get(link);
    for (int i = picked.nextClearBit(0); i < rows.size(); i = picked.nextClearBit(i + 1)) {
      if ((lookup == null || !lookup.keys().has(i)) && !allNull(rows.get(i), link.child())) {
        return false;
      }
    }
    return true;
  }

  /** Picks the rows whose keys the lookups have found fault with. */
  void pickFaulty() {
    lookups.values().forEach(lookup -> picked.or(lookup.faultyRows()));
  }

  /** Reads the suspects' keys and checks as the constraints would; false if any cannot be read. */
  boolean confirm(KeyQuery keys) throws DatabaseError {
    for (KeyLookup lookup : lookups.values()) {
      if (!lookup.confirm(keys, picked)) {
        return false;
      }
    }
    for (CheckQuery check : checks) {
      Set<List<@Nullable Object>> failed =
          failing.containsKey(check) ? failing.get(check) : ask(check);
      if (failed == null) {
        return false;
      }
      failing.put(check, failed);
    }
    return true;
  }

  /**
   * A confirmed suspect's faults, in the order in which {@link Diagnosis} lists them; null if not
   * all are known.
   *
   * @param taken the keys of the batch's earlier rows that are, or will be, in the table
   */
  @Nullable List<Fault> faults(TableRow row, TakenKeys taken) {
    List<Fault> faults = ValueChecks.faults(row);
    for (CheckQuery check : faults.isEmpty() ? checks : List.<CheckQuery>of()) {
      List<@Nullable Object> operands = check.operands(row);
      if (operands == null) {
        return null;
      }
      if (failing.getOrDefault(check, Set.of()).contains(operands)) {
        faults.add(check.fault());
      }
    }
    for (UniqueKey unique : table.uniqueKeys()) {
      Object key = row.key(unique.space());
      if (key != null && (faulty(unique, key) || taken.has(unique, key))) {
        faults.add(Fault.duplicate(unique, key));
      } else if (key != null && taken.hasSimilar(unique, key)) {
        return null;
      }
    }
    for (Link link : table.constraints()) {
      Object key = row.parentKey(link);
      if (key != null && faulty(link, key)) {
        faults.add(Fault.missingParent(link, key));
      }
    }
    return faults;
  }

  private boolean faulty(Object constraint, Object key) {
    KeyLookup lookup = lookups.get(constraint);
    return lookup != null && lookup.faulty(key);
  }

  private static boolean allNull(TableRow row, KeySpace space) {
    for (Column column : space.columns()) {
      Object value = row.value(column);
      if (value == null
          ? column.identity()
          : !(value instanceof Row.Keyword) || column.filling() != Column.Filling.NONE) {
        return false;
      }
    }
    return true;
  }

  /** Only the database knows all spellings of a date, but one among ISO dates is likely wrong. */
  private void pickOddDates(Column column) {
    if (column.type() != Column.Type.DATE && column.type() != Column.Type.TIMESTAMP) {
      return;
    }
    BitSet odd = new BitSet();
    int count = 0;
    int position = rows.first().layout().position(column);
    for (int i = 0; i < rows.size(); i++) {
      TableRow row = rows.get(i);
      if (row.valueAt(position) instanceof String text
          && row.layout().keyValues().normal(text, column) instanceof String) {
        odd.set(i);
        if (++count > Math.max(2, rows.size() / 4)) {
          return;
        }
      }
    }
    picked.or(odd);
  }

  private void pickRepeats(KeyLookup lookup) {
    boolean exact =
        lookup.space().exact()
            || lookup.space().columns().stream()
                .allMatch(column -> column.type() == Column.Type.UUID);
    Set<Object> seen = new HashSet<>(2 * lookup.scattered().cardinality());
    // Keys that count upwards cannot repeat each other, and a search of them needs no hashing.
    long[] rising = new long[rows.size()];
    int risen = 0;
    KeyColumn keys = lookup.keys();
    for (int i = 0; i < rows.size(); i++) {
      if (picked.get(i)) {
        continue;
      }
      if (keys.isNumber(i) && (risen == 0 || keys.number(i) > rising[risen - 1])) {
        rising[risen++] = keys.number(i);
        continue;
      }
      Object key = keys.get(i);
      if ((key instanceof Long number && Arrays.binarySearch(rising, 0, risen, number) >= 0)
          || (key != null && !seen.add(exact ? key : KeyValues.folded(key)))) {
        picked.set(i);
      }
    }
  }

  private void pickFailing(CheckQuery check, BitSet badValues) throws DatabaseError {
    BitSet asked = new BitSet(rows.size());
    List<List<@Nullable Object>> candidates = new ArrayList<>();
    BitSet doubted = check.mayFail(rows);
    doubted.andNot(badValues);
    for (int i = doubted.nextSetBit(0); i >= 0; i = doubted.nextSetBit(i + 1)) {
      List<@Nullable Object> operands = check.operandsUnlessPassed(rows.get(i));
      if (operands != null) {
        asked.set(i);
        candidates.add(operands);
      }
    }
    Set<List<@Nullable Object>> failed = check.failing(candidates);
    if (failed == null) {
      return;
    }
    failing.put(check, failed);
    for (int i = asked.nextSetBit(0), next = 0; i >= 0; i = asked.nextSetBit(i + 1)) {
      if (failed.contains(candidates.get(next++))) {
        picked.set(i);
      }
    }
  }

  private @Nullable Set<List<@Nullable Object>> ask(CheckQuery check) throws DatabaseError {
    List<List<@Nullable Object>> operands = new ArrayList<>();
    for (TableRow row : pickedRows()) {
      List<@Nullable Object> own = ValueChecks.any(row) ? null : check.operandsUnlessPassed(row);
      if (own != null) {
        operands.add(own);
      }
    }
    return check.failing(operands);
  }
}
