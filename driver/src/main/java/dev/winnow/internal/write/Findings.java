package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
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
import org.jspecify.annotations.Nullable;

/**
 * What the database says now of some suspects' keys and checks, read as the constraints would read
 * it.
 */
final class Findings {
  private final Map<UniqueKey, Set<Object>> stored = new HashMap<>();
  private final Map<Link, Set<Object>> parents = new HashMap<>();
  private final Map<CheckQuery, Set<List<@Nullable Object>>> failing = new LinkedHashMap<>();

  private Findings() {}

  /** Null if any of it cannot be read. */
  static @Nullable Findings of(List<TableRow> suspects, KeyQuery keys, List<CheckQuery> checks)
      throws DatabaseError {
    Findings findings = new Findings();
    Table table = suspects.get(0).table();
    for (UniqueKey unique : table.uniqueKeys()) {
      Set<Object> found =
          keys.present(
              unique.space(), Sought.all(suspects, row -> Sought.own(row, unique.space())));
      if (found == null) {
        return null;
      }
      findings.stored.put(unique, found);
    }
    for (Link link : table.constraints()) {
      Set<Object> missing =
          keys.absent(link.parent(), Sought.all(suspects, row -> Sought.parent(row, link)));
      if (missing == null) {
        return null;
      }
      findings.parents.put(link, missing);
    }
    for (CheckQuery check : checks) {
      List<List<@Nullable Object>> operands = new ArrayList<>();
      for (TableRow row : suspects) {
        List<@Nullable Object> own = ValueChecks.any(row) ? null : check.operands(row);
        if (own != null) {
          operands.add(own);
        }
      }
      Set<List<@Nullable Object>> failed = check.failing(operands);
      if (failed == null) {
        return null;
      }
      findings.failing.put(check, failed);
    }
    return findings;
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
