package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the database says now of some suspects' keys and checks, read as the constraints would read
 * it.
 */
final class SuspectFindings {
  private final Map<UniqueKey, Set<Object>> stored = new HashMap<>();
  private final Map<Link, Set<Object>> parents = new HashMap<>();
  private final Map<CheckQuery, Set<List<@Nullable Object>>> failing = new LinkedHashMap<>();

  private SuspectFindings() {}

  /** Null if any of it cannot be read. */
  static @Nullable SuspectFindings of(Suspects suspects, KeyQuery keys, List<CheckQuery> checks)
      throws DatabaseError {
    SuspectFindings findings = new SuspectFindings();
    Table table = suspects.rows.get(0).table();
    for (UniqueKey unique : table.uniqueKeys()) {
      KeySpace space = unique.space();
      Set<Object> found =
          confirmed(
              suspects,
              suspects.ownKeys.get(unique),
              row -> SoughtKey.own(row, space),
              keys,
              space,
              true);
      if (found == null) {
        return null;
      }
      findings.stored.put(unique, found);
    }
    for (Link link : table.constraints()) {
      Set<Object> missing =
          confirmed(
              suspects,
              suspects.parents.get(link),
              row -> SoughtKey.parent(row, link),
              keys,
              link.parent(),
              false);
      if (missing == null) {
        return null;
      }
      findings.parents.put(link, missing);
    }
    for (CheckQuery check : checks) {
      Set<List<@Nullable Object>> failed = failing(suspects, check);
      if (failed == null) {
        return null;
      }
      findings.failing.put(check, failed);
    }
    return findings;
  }

  /** The suspects' keys that are sure to be stored, or else those that are sure not to be. */
  private static @Nullable Set<Object> confirmed(
      Suspects suspects,
      @Nullable KeyQueryResult seen,
      Function<TableRow, @Nullable SoughtKey> keyOf,
      KeyQuery keys,
      KeySpace space,
      boolean stored)
      throws DatabaseError {
    // A glimpse misses a key that is stored in another spelling.
    boolean complete = seen != null && (!stored || space.exact() || seen.found().isEmpty());
    List<SoughtKey> unseen = new ArrayList<>();
    List<SoughtKey> likely = new ArrayList<>();
    for (int i = suspects.picked.nextSetBit(0); i >= 0; i = suspects.picked.nextSetBit(i + 1)) {
      SoughtKey sought = keyOf.apply(suspects.rows.get(i));
      if (sought == null) {
        continue;
      }
      boolean found = seen != null && seen.found().contains(sought.key());
      if (!found && !(seen != null && complete && seen.asked().get(i))) {
        unseen.add(sought);
      } else if (found == stored) {
        likely.add(sought);
      }
    }
    return keys.confirmed(space, unseen, likely, stored);
  }

  private static @Nullable Set<List<@Nullable Object>> failing(Suspects suspects, CheckQuery check)
      throws DatabaseError {
    Set<List<@Nullable Object>> seen = suspects.failingOperands.get(check);
    if (seen != null) {
      return seen;
    }
    List<List<@Nullable Object>> operands = new ArrayList<>();
    for (TableRow row : suspects.pickedRows()) {
      List<@Nullable Object> own = ValueChecks.any(row) ? null : check.operandsUnlessPassed(row);
      if (own != null) {
        operands.add(own);
      }
    }
    return check.failing(operands);
  }

  /**
   * A suspect's faults, in the order in which {@link Diagnosis} lists them; null if not all are
   * known.
   *
   * @param taken the keys of the batch's earlier rows that are, or will be, in the table
   */
  @Nullable List<Fault> faults(TableRow row, TakenKeys taken) {
    List<Fault> faults = ValueChecks.faults(row);
    for (CheckQuery check :
        faults.isEmpty() ? List.copyOf(failing.keySet()) : List.<CheckQuery>of()) {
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
      if (key != null
          && (stored.getOrDefault(unique, Set.of()).contains(key) || taken.has(unique, key))) {
        faults.add(Fault.duplicate(unique, key));
      } else if (key != null && taken.hasSimilar(unique, key)) {
        return null;
      }
    }
    for (Link link : row.table().constraints()) {
      Object key = row.parentKey(link);
      if (key != null && parents.getOrDefault(link, Set.of()).contains(key)) {
        faults.add(Fault.missingParent(link, key));
      }
    }
    return faults;
  }
}
