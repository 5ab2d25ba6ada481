package dev.winnow.internal.write;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.KeyValues;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.UniqueKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks the suspects of one table's batches, as cheaply as it can. It may miss some. */
final class SuspectFilter {
  private final Probes probes;

  private final KeyQuery keys;
  private final Table table;
  private final List<CheckQuery> checks;
  private final Map<Link, KnownParents> knownParents = new HashMap<>();
  // The highest whole-number keys that the table is thought to hold. Most loads count upwards, so
  // this spares nearly all keys a query. It is only a hint: another session may have stored higher.
  private final Map<KeySpace, Long> highestKeys = new HashMap<>();

  SuspectFilter(Probes probes, KeyQuery keys, Table table, List<CheckQuery> checks) {
    this.probes = probes;
    this.keys = keys;
    this.table = table;
    this.checks = checks;
  }

  /** Looks for bad values, and for the errors that are worth a query. */
  Suspects find(List<TableRow> rows, Set<ErrorCode> watched) throws DatabaseError {
    Suspects suspects = new Suspects(rows);
    for (int i = 0; i < rows.size(); i++) {
      if (ValueChecks.any(rows.get(i))) {
        suspects.pick(i);
      }
    }
    if (watched.contains(ErrorCode.CHECK_FAILED)) {
      BitSet badValues = suspects.indexes();
      for (CheckQuery check : checks) {
        addFailing(suspects, check, badValues);
      }
    }
    for (Link link : table.constraints()) {
      if (watched.contains(ErrorCode.MISSING_PARENT) && !link.deferred()) {
        addOrphans(suspects, link, true);
      }
    }
    for (UniqueKey unique : table.uniqueKeys()) {
      if (watched.contains(ErrorCode.DUPLICATE_KEY)
          && unique.checked() != UniqueKey.Checked.AT_COMMIT) {
        addRepeats(suspects, unique);
      }
    }
    return suspects;
  }

  /** Notes an error that it missed, perhaps for remembering what is no longer true. */
  void missed(ErrorCode code) {
    if (code == ErrorCode.MISSING_PARENT) {
      knownParents.clear();
    } else if (code == ErrorCode.DUPLICATE_KEY) {
      highestKeys.clear();
    }
  }

  private void addRepeats(Suspects suspects, UniqueKey unique) throws DatabaseError {
    List<TableRow> rows = suspects.rows();
    KeySpace space = unique.space();
    long stored = highestKey(space, rows.get(0));
    long highest = stored;
    Set<Object> seen = new HashSet<>();
    // Keys that count upwards cannot repeat each other, and a search of them needs no hashing.
    long[] rising = new long[stored == Long.MAX_VALUE ? 0 : rows.size()];
    int risen = 0;
    BitSet asked = new BitSet(rows.size());
    List<SoughtKey> sought = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Object key = rows.get(i).key(space);
      if (key == null) {
        continue;
      }
      boolean suspect = suspects.picked(i);
      if (!suspect && key instanceof Long number && number > highest) {
        highest = number;
        rising[risen++] = number;
        continue;
      }
      if (!suspect
          && ((key instanceof Long number && Arrays.binarySearch(rising, 0, risen, number) >= 0)
              || !seen.add(space.exact() ? key : KeyValues.folded(key)))) {
        suspects.pick(i);
      }
      if (suspects.picked(i) || !(key instanceof Long number && number > stored)) {
        asked.set(i);
        sought.add(new SoughtKey(rows.get(i), space, key));
      }
    }
    highestKeys.put(space, highest);
    Set<Object> found = keys.storedAsSpelled(space, sought);
    if (found == null) {
      return;
    }
    suspects.sawKeys(unique, asked, found);
    Set<Object> alike = found.stream().map(KeyValues::folded).collect(Collectors.toSet());
    for (int i = asked.nextSetBit(0), next = 0;
        i >= 0 && !found.isEmpty();
        i = asked.nextSetBit(i + 1)) {
      if (alike.contains(KeyValues.folded(sought.get(next++).key()))) {
        suspects.pick(i);
      }
    }
  }

  /** {@code Long.MAX_VALUE} if the keys are of another type, or cannot be read. */
  private long highestKey(KeySpace space, TableRow first) throws DatabaseError {
    Column column = space.columns().get(0);
    if (space.columns().size() > 1
        || column.type() != Column.Type.INTEGER
        || !(first.key(space) instanceof Long key)) {
      return Long.MAX_VALUE;
    }
    Long known = highestKeys.get(space);
    // A batch that starts lower may follow a rollback, or a stray high key that was refused.
    if (known != null && key > known) {
      return known;
    }
    var answer = probes.selectIfPossible(probes.aggregate("MAX", space.table(), column));
    if (answer.isEmpty()) {
      return Long.MAX_VALUE;
    }
    Object stored = answer.get(0).get(0);
    if (stored == null) {
      return Long.MIN_VALUE;
    }
    return first.layout().keyValues().normal(stored, column) instanceof Long number
        ? number
        : Long.MAX_VALUE;
  }

  private void addOrphans(Suspects suspects, Link link, boolean mayReadAhead) throws DatabaseError {
    KnownParents known =
        knownParents.computeIfAbsent(link, same -> new KnownParents(probes, link.parent()));
    List<TableRow> rows = suspects.rows();
    BitSet asked = new BitSet(rows.size());
    @Nullable Object[] parents = new Object[rows.size()];
    List<SoughtKey> unknown = new ArrayList<>();
    List<SoughtKey> sought = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Object key = rows.get(i).parentIsOpen(link) ? null : rows.get(i).parentKey(link);
      parents[i] = key;
      boolean repeated = i > 0 && Objects.equals(key, parents[i - 1]);
      if (repeated && asked.get(i - 1)) {
        asked.set(i);
      } else if (key != null) {
        boolean isUnknown = !repeated && !known.contains(key);
        if (isUnknown || suspects.picked(i)) {
          asked.set(i);
          sought.add(new SoughtKey(rows.get(i), link.child(), key));
          if (isUnknown) {
            unknown.add(sought.get(sought.size() - 1));
          }
        }
      }
    }
    if (mayReadAhead && known.readAhead(unknown)) {
      addOrphans(suspects, link, false);
      return;
    }
    Set<Object> found = keys.storedUnlocked(link.parent(), sought);
    if (found != null) {
      known.addAll(found);
      suspects.sawKeys(link, asked, found);
      asked.stream().filter(i -> !found.contains(parents[i])).forEach(suspects::pick);
    }
  }

  private static void addFailing(Suspects suspects, CheckQuery check, BitSet badValues)
      throws DatabaseError {
    List<TableRow> rows = suspects.rows();
    BitSet asked = new BitSet(rows.size());
    List<List<@Nullable Object>> candidates = new ArrayList<>();
    for (int i = badValues.nextClearBit(0); i < rows.size(); i = badValues.nextClearBit(i + 1)) {
      List<@Nullable Object> operands = check.operandsUnlessPassed(rows.get(i));
      if (operands != null) {
        asked.set(i);
        candidates.add(operands);
      }
    }
    Set<List<@Nullable Object>> failing = check.failing(candidates);
    if (failing == null) {
      return;
    }
    suspects.sawFailing(check, failing);
    for (int i = asked.nextSetBit(0), next = 0; i >= 0; i = asked.nextSetBit(i + 1)) {
      if (failing.contains(candidates.get(next++))) {
        suspects.pick(i);
      }
    }
  }
}
