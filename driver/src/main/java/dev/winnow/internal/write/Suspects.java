package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one batch that may well be refused, and what the database says of their keys and
 * checks. It keeps the answers of the queries that picked them, so that nothing is asked twice.
 */
final class Suspects {
  /**
   * The answer to one key query.
   *
   * @param asked the indexes of the rows that it asked about
   * @param found the keys that are stored
   */
  private record KeyAnswer(BitSet asked, Set<Object> found) {}

  private final List<TableRow> rows;
  private final BitSet picked;
  // Both by unique key or by link.
  private final Map<Object, KeyAnswer> seen = new HashMap<>();
  private final Map<Object, Set<Object>> faultyKeys = new HashMap<>();
  private final Map<CheckQuery, Set<List<@Nullable Object>>> failing = new HashMap<>();
  private List<CheckQuery> checks = List.of();

  Suspects(List<TableRow> rows) {
    this.rows = rows;
    this.picked = new BitSet(rows.size());
  }

  List<TableRow> rows() {
    return rows;
  }

  void pick(int index) {
    picked.set(index);
  }

  boolean picked(int index) {
    return picked.get(index);
  }

  /** Of the picked rows, as they are now. */
  BitSet indexes() {
    return (BitSet) picked.clone();
  }

  List<TableRow> pickedRows() {
    return picked.stream().mapToObj(rows::get).toList();
  }

  /** Takes a {@link UniqueKey} or a {@link Link}. */
  void sawKeys(Object constraint, BitSet asked, Set<Object> found) {
    seen.put(constraint, new KeyAnswer(asked, found));
  }

  void sawFailing(CheckQuery check, Set<List<@Nullable Object>> operands) {
    failing.put(check, operands);
  }

  /** Reads the suspects' keys and checks as the constraints would; false if any cannot be read. */
  boolean confirm(KeyQuery keys, List<CheckQuery> all) throws DatabaseError {
    Table table = rows.get(0).table();
    for (UniqueKey unique : table.uniqueKeys()) {
      if (!confirm(unique, row -> SoughtKey.own(row, unique.space()), keys, unique.space(), true)) {
        return false;
      }
    }
    for (Link link : table.constraints()) {
      if (!confirm(link, row -> SoughtKey.parent(row, link), keys, link.parent(), false)) {
        return false;
      }
    }
    for (CheckQuery check : all) {
      Set<List<@Nullable Object>> failed =
          failing.containsKey(check) ? failing.get(check) : ask(check);
      if (failed == null) {
        return false;
      }
      failing.put(check, failed);
    }
    checks = all;
    return true;
  }

  /** Finds the suspects' keys that are sure to be stored, or else those that are sure not to be. */
  private boolean confirm(
      Object constraint,
      Function<TableRow, @Nullable SoughtKey> keyOf,
      KeyQuery keys,
      KeySpace space,
      boolean stored)
      throws DatabaseError {
    KeyAnswer answer = seen.get(constraint);
    // The filter's query misses a key that is stored in another spelling.
    boolean complete = answer != null && (!stored || space.exact() || answer.found().isEmpty());
    List<SoughtKey> unseen = new ArrayList<>();
    List<SoughtKey> likely = new ArrayList<>();
    for (int i = picked.nextSetBit(0); i >= 0; i = picked.nextSetBit(i + 1)) {
      SoughtKey sought = keyOf.apply(rows.get(i));
      if (sought == null) {
        continue;
      }
      boolean found = answer != null && answer.found().contains(sought.key());
      if (!found && !(answer != null && complete && answer.asked().get(i))) {
        unseen.add(sought);
      } else if (found == stored) {
        likely.add(sought);
      }
    }
    Set<Object> confirmed = keys.confirmed(space, unseen, likely, stored);
    if (confirmed != null) {
      faultyKeys.put(constraint, confirmed);
    }
    return confirmed != null;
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
    for (UniqueKey unique : row.table().uniqueKeys()) {
      Object key = row.key(unique.space());
      if (key != null && (faulty(unique, key) || taken.has(unique, key))) {
        faults.add(Fault.duplicate(unique, key));
      } else if (key != null && taken.hasSimilar(unique, key)) {
        return null;
      }
    }
    for (Link link : row.table().constraints()) {
      Object key = row.parentKey(link);
      if (key != null && faulty(link, key)) {
        faults.add(Fault.missingParent(link, key));
      }
    }
    return faults;
  }

  private boolean faulty(Object constraint, Object key) {
    return faultyKeys.getOrDefault(constraint, Set.of()).contains(key);
  }
}
