package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Picks the rows of a batch that may well be refused, as cheaply as it can. It may miss some. */
final class Suspects {
  private static final int MOST_REMEMBERED_PARENTS = 100_000;

  private final Probes probes;
  private final KeyQuery keys;
  private final Table table;
  private final List<CheckQuery> checks;
  private final Map<Link, Set<Object>> knownParents = new HashMap<>();

  Suspects(Probes probes, KeyQuery keys, Table table, List<CheckQuery> checks) {
    this.probes = probes;
    this.keys = keys;
    this.table = table;
    this.checks = checks;
  }

  /**
   * Gives the suspects' indexes.
   *
   * @param watched the errors that are worth a query
   */
  BitSet among(List<TableRow> rows, Set<ErrorCode> watched) throws DatabaseError {
    BitSet suspects = new BitSet(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      suspects.set(i, ValueChecks.any(rows.get(i)));
    }
    for (UniqueKey unique : table.uniqueKeys()) {
      if (watched.contains(ErrorCode.DUPLICATE_KEY)
          && unique.checked() != UniqueKey.Checked.AT_COMMIT) {
        addRepeats(rows, unique.space(), suspects);
      }
    }
    for (Link link : table.constraints()) {
      if (watched.contains(ErrorCode.MISSING_PARENT) && !link.deferred()) {
        addOrphans(rows, link, suspects);
      }
    }
    for (CheckQuery check :
        watched.contains(ErrorCode.CHECK_FAILED) ? checks : List.<CheckQuery>of()) {
      addFailing(rows, check, suspects);
    }
    return suspects;
  }

  /** A parent that was thought to exist may have gone. */
  void forgetParents() {
    knownParents.clear();
  }

  private void addRepeats(List<TableRow> rows, KeySpace space, BitSet suspects)
      throws DatabaseError {
    long highest = highestStored(space, rows);
    Set<Object> seen = new HashSet<>(2 * rows.size());
    Map<Integer, Sought> asked = new LinkedHashMap<>();
    for (int i = 0; i < rows.size(); i++) {
      Object key = suspects.get(i) ? null : rows.get(i).key(space);
      if (key != null && !seen.add(space.exact() ? key : KeyValues.folded(key))) {
        suspects.set(i);
      } else if (key != null && !(key instanceof Long number && number > highest)) {
        asked.put(i, new Sought(rows.get(i), space, key));
      }
    }
    Map<Object, List<Object>> found = keys.glance(space, List.copyOf(asked.values()));
    if (found != null && !found.isEmpty()) {
      asked.forEach((index, sought) -> suspects.set(index, found.containsKey(sought.key())));
    }
  }

  /** Most loads count upwards, so this spares nearly all of their keys the query. */
  private long highestStored(KeySpace space, List<TableRow> rows) throws DatabaseError {
    Column column = space.columns().get(0);
    if (space.columns().size() > 1
        || column.type() != Column.Type.INTEGER
        || rows.get(0).key(space) == null) {
      return Long.MAX_VALUE;
    }
    Sql query =
        Sql.of(
            "SELECT MAX("
                + probes.dialect().quote(column.name())
                + ") FROM "
                + probes.dialect().quote(table.id()));
    List<List<@Nullable Object>> answer = probes.optional(() -> probes.backend().select(query));
    Object highest = answer == null ? "unknown" : answer.get(0).get(0);
    if (highest == null) {
      return Long.MIN_VALUE;
    }
    return rows.get(0).layout().keyValues().normal(highest, column) instanceof Long number
        ? number
        : Long.MAX_VALUE;
  }

  private void addOrphans(List<TableRow> rows, Link link, BitSet suspects) throws DatabaseError {
    Set<Object> known = knownParents.computeIfAbsent(link, same -> new HashSet<>());
    if (known.size() > MOST_REMEMBERED_PARENTS) {
      known.clear();
    }
    Map<Integer, Sought> asked = new LinkedHashMap<>();
    for (int i = suspects.nextClearBit(0); i < rows.size(); i = suspects.nextClearBit(i + 1)) {
      Object key = rows.get(i).parentKey(link);
      if (key != null && !known.contains(key)) {
        asked.put(i, new Sought(rows.get(i), link.child(), key));
      }
    }
    Map<Object, List<Object>> found = keys.glance(link.parent(), List.copyOf(asked.values()));
    if (found != null) {
      known.addAll(found.keySet());
      asked.forEach((index, sought) -> suspects.set(index, !found.containsKey(sought.key())));
    }
  }

  private static void addFailing(List<TableRow> rows, CheckQuery check, BitSet suspects)
      throws DatabaseError {
    Map<Integer, List<@Nullable Object>> asked = new HashMap<>();
    for (int i = suspects.nextClearBit(0); i < rows.size(); i = suspects.nextClearBit(i + 1)) {
      List<@Nullable Object> operands = check.operands(rows.get(i));
      if (operands != null && !check.passedBefore(operands)) {
        asked.put(i, operands);
      }
    }
    Set<List<@Nullable Object>> failing = check.failing(asked.values());
    if (failing != null && !failing.isEmpty()) {
      asked.forEach((index, operands) -> suspects.set(index, failing.contains(operands)));
    }
  }
}
