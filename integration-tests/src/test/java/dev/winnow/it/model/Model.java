package dev.winnow.it.model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The promised behaviour, one row at a time and in memory: no batches, savepoints or journal. The
 * tables are always worked out afresh from the rows that are kept. It uses nothing of the driver.
 */
final class Model {
  private enum Fate {
    WRITTEN,
    /** A repeat that yields to a surviving row, or replaces its values. */
    MERGED,
    REJECTED,
    UNWRITTEN,
    DROPPED
  }

  private static final class Hierarchy {
    int number;
    int rootTable;
    boolean open = true;
    boolean judged;
    boolean faulty;
    int rows;
    int errors;
  }

  private static final class Entry {
    GeneratedRow row;
    Hierarchy hierarchy;
    boolean stray;
    Fate fate = Fate.UNWRITTEN;
    // Its links are judged at commit.
    boolean waits;
    // It was written, and rejected at commit.
    boolean recalled;
  }

  private record Key(int table, Integer value) {}

  private static final class Stop extends Exception {}

  private static final int NO_CUT = Integer.MAX_VALUE;

  private final GeneratedSchema schema;
  private final ScenarioOptions options;
  private final List<String> rejects = new ArrayList<>();
  private final Set<Key> skippedKeys = new HashSet<>();
  private final boolean parentsMayComeLate;
  private final boolean autoCommit;
  private final boolean ofFiles;
  private List<GeneratedRow> committed;
  private long received;
  private long written;
  private long rolledBack;
  private int earlierErrors;
  private int judgedRows;
  private int judgedErrors;

  // The open transaction.
  private final List<Entry> entries = new ArrayList<>();
  private final List<Hierarchy> hierarchies = new ArrayList<>();
  private final List<GeneratedRow> held = new ArrayList<>();
  private final Map<Integer, Integer> owners = new HashMap<>();
  private final Set<Integer> begun = new HashSet<>();
  private final Set<Integer> childFollowed = new HashSet<>();
  private final List<GeneratedRow> sent = new ArrayList<>();
  private final Set<Integer> writtenTables = new HashSet<>();
  private final Set<Integer> repeatedRootTables = new HashSet<>();
  private Hierarchy lastChild;
  // The first hierarchy that can still get an error at commit.
  private int deferredFrom = NO_CUT;
  private boolean callWaits;
  private int cut = NO_CUT;

  private Model(Scenario scenario, boolean ofFiles, boolean parentsMayComeLate) {
    this.ofFiles = ofFiles;
    this.parentsMayComeLate = parentsMayComeLate;
    autoCommit = scenario.autoCommit();
    schema = scenario.schema();
    options = scenario.options();
    committed = scenario.stored();
  }

  /** Runs the calls up to any stop. After a stop, the application commits what is left. */
  static LoadOutcome of(Scenario scenario) {
    return of(scenario, true);
  }

  /** The same on a database that may not check its foreign keys. */
  static LoadOutcome of(Scenario scenario, boolean checksForeignKeys) {
    return run(scenario, false, scenario.schema().declared() || !checksForeignKeys);
  }

  /** The same for a load of files, in which each empty call but the last only ends a round. */
  static LoadOutcome ofFiles(Scenario scenario) {
    return run(scenario, true, false);
  }

  private static LoadOutcome run(Scenario scenario, boolean inRounds, boolean parentsMayComeLate) {
    Model model = new Model(scenario, inRounds, parentsMayComeLate);
    int calls = scenario.calls().size();
    for (int call = 0; call < calls; call++) {
      List<GeneratedRow> rows = scenario.calls().get(call);
      model.received += rows.size();
      model.sent.addAll(rows);
      try {
        for (GeneratedRow row : rows) {
          model.take(row, true, row.equals(rows.get(0)) ? rows : List.of());
        }
        if (rows.isEmpty() && inRounds && call < calls - 1) {
          model.endRound();
        } else if (rows.isEmpty() || scenario.autoCommit()) {
          model.completeAll();
          if (!model.end(true)) {
            return model.outcome(call);
          }
        }
      } catch (Stop stop) {
        model.stop(scenario.autoCommit());
        return model.outcome(call);
      }
    }
    return model.outcome(-1);
  }

  /** The call is given with its first row. */
  private void take(GeneratedRow row, boolean mayHold, List<GeneratedRow> call) throws Stop {
    int table = row.table();
    int link = owningLink(table);
    owners.put(table, link < 0 ? table : links(table).get(link));

    boolean root = link < 0 || firstOpen() == null;
    if (root) {
      newRoot(table);
    }
    if (!call.isEmpty()) {
      callWaits = waits(call);
    }
    if (callWaits && deferredFrom == NO_CUT) {
      deferredFrom = firstOpen() == null ? hierarchies.size() : firstOpen().number;
    }
    Entry entry = new Entry();
    entry.row = row;
    entry.waits = callWaits;
    if (!root) {
      Entry owner = openRow(parent(row, link));
      entry.stray = owner == null || owner.stray;
      entry.hierarchy =
          owner != null
              ? owner.hierarchy
              : lastChild != null && lastChild.open ? lastChild : firstOpen();
    }
    boolean tried = root ? cut == NO_CUT || mayBeLookup(table) : entry.hierarchy.number < cut;
    boolean needsUnwritten =
        tried
            && parents(row)
                .map(this::openRow)
                .anyMatch(parent -> parent != null && parent.fate == Fate.UNWRITTEN);
    String kind = tried && !needsUnwritten ? fault(row) : "";
    boolean orphaned = kind.equals("ORPHAN") || kind.equals("PARENT_REJECTED");
    if (orphaned && mayHold && options.orphans().equals("hold")) {
      held.add(row);
      lastChild = root ? lastChild : entry.hierarchy;
      return;
    }
    place(entry, root);
    if (needsUnwritten) {
      cut = Math.min(cut, entry.hierarchy.number);
    } else if (tried) {
      settle(entry, kind, !(orphaned && options.orphans().equals("ignore")));
    }
    entry.hierarchy.open &= !root || schema.pointedTo(table);
    stopIfDue();
  }

  /** Whether a call's links are judged at commit: from the first on that lacks a parent. */
  private boolean waits(List<GeneratedRow> call) {
    int table = call.get(0).table();
    if (!parentsMayComeLate
        || options.orphans().equals("hold")
        || (options.duplicates().equals("lastRow") && schema.pointedTo(table))
        || links(table).stream().noneMatch(parent -> !autoCommit || parent == table)) {
      return false;
    }
    Set<Key> earlier = new HashSet<>();
    boolean lacks = false;
    for (GeneratedRow row : call) {
      earlier.add(key(row));
      lacks |=
          parents(row)
              .anyMatch(
                  key ->
                      (!autoCommit || key.table() == table)
                          && !earlier.contains(key)
                          && isMissing(key));
    }
    return lacks || deferredFrom != NO_CUT;
  }

  private boolean isMissing(Key key) {
    return openRow(key) == null && !exists(key);
  }

  /** Rejects the rows whose parents never came, and then those whose parents were rejected. */
  private void judgeWaitingRows() {
    if (deferredFrom == NO_CUT) {
      return;
    }
    List<Entry> orphans =
        entries.stream()
            .filter(entry -> entry.waits && parents(entry.row).anyMatch(this::isMissing))
            .toList();
    orphans.forEach(entry -> recall(entry, "ORPHAN"));
    for (boolean any = true; any; ) {
      any = false;
      for (Entry entry : entries) {
        if (entry.waits
            && parents(entry.row)
                .map(this::openRow)
                .anyMatch(
                    parent ->
                        parent != null
                            && parent.fate == Fate.REJECTED
                            && writtenRow(key(parent.row)) == null)) {
          any |= recall(entry, "PARENT_REJECTED");
        }
      }
    }
    deferredFrom = NO_CUT;
  }

  private boolean recall(Entry entry, String kind) {
    if (entry.fate != Fate.WRITTEN || entry.hierarchy.number > cut) {
      return false;
    }
    entry.recalled = true;
    settle(entry, kind, !options.orphans().equals("ignore"));
    countErrors();
    return true;
  }

  private void countErrors() {
    int sum = earlierErrors;
    for (Hierarchy hierarchy : hierarchies) {
      sum += hierarchy.errors;
      if (options.maxErrors() >= 0 && sum > options.maxErrors()) {
        cut = Math.min(cut, hierarchy.number);
      }
    }
  }

  private void newRoot(int table) throws Stop {
    List<Hierarchy> open =
        hierarchies.stream()
            .filter(hierarchy -> hierarchy.open && hierarchy.rootTable == table)
            .toList();
    boolean completes =
        childFollowed.contains(table)
            && !options.endAtCommit()
            && deferredFrom == NO_CUT
            && !options.orphans().equals("hold");
    if (completes) {
      complete(open);
    }
    if (begun.add(table) || completes) {
      childFollowed.remove(table);
    }
  }

  private void place(Entry entry, boolean root) {
    if (root) {
      entry.hierarchy = new Hierarchy();
      entry.hierarchy.number = hierarchies.size();
      entry.hierarchy.rootTable = entry.row.table();
      hierarchies.add(entry.hierarchy);
    } else {
      lastChild = entry.hierarchy;
      childFollowed.add(entry.stray ? rootOf(entry.row.table()) : entry.hierarchy.rootTable);
    }
    entry.hierarchy.rows++;
    entries.add(entry);
  }

  /** The row's kind of reject; empty if it is good. */
  private String fault(GeneratedRow row) {
    if (parents(row).anyMatch(skippedKeys::contains)) {
      return "PARENT_REJECTED";
    }
    if (row.flaw() != GeneratedRow.Flaw.NONE) {
      return "INVALID";
    }
    boolean keyed = !schema.declared() || schema.pointedTo(row.table());
    if ((keyed && exists(key(row)))
        || (schema.unique()
            && tables().stream()
                .anyMatch(other -> other.table() == row.table() && other.other() == row.other()))) {
      return schema.pointedTo(row.table()) || links(row.table()).isEmpty()
          ? "DUPLICATE_PARENT"
          : "DUPLICATE_CHILD";
    }
    return callWaits || parents(row).allMatch(this::exists) ? "" : "ORPHAN";
  }

  private void settle(Entry entry, String kind, boolean counts) {
    GeneratedRow row = entry.row;
    boolean merges =
        kind.equals("DUPLICATE_PARENT")
            && (exists(key(row)) || !schema.pointedTo(row.table()))
            && (options.duplicates().equals("firstRow")
                || (options.duplicates().equals("lastRow") && parents(row).allMatch(this::exists)));
    entry.fate = kind.isEmpty() ? Fate.WRITTEN : merges ? Fate.MERGED : Fate.REJECTED;
    if (entry.fate != Fate.REJECTED) {
      skippedKeys.remove(key(row));
    } else if (writtenRow(key(row)) == null || childrenSent(key(row))) {
      skippedKeys.add(key(row));
    }
    if (entry.fate == Fate.REJECTED
        && kind.startsWith("DUPLICATE")
        && rootOf(row.table()) == row.table()) {
      repeatedRootTables.add(row.table());
    }
    if (changesTables(entry)) {
      writtenTables.add(row.table());
    } else {
      rejects.add(LoadOutcome.reject(row.serial(), kind, counts && !merges));
    }
    if (entry.fate == Fate.REJECTED && counts) {
      entry.hierarchy.errors++;
      entry.hierarchy.faulty |= options.skipHierarchy() && !entry.stray;
    }
  }

  /** Later children are then those of a repeat, since every repeat here differs from the first. */
  private boolean childrenSent(Key key) {
    return entries.stream().anyMatch(entry -> parents(entry.row).anyMatch(key::equals));
  }

  private void complete(List<Hierarchy> completed) throws Stop {
    completed.forEach(hierarchy -> hierarchy.open = false);
    stopIfDue();
    drop(NO_CUT, completed);
  }

  private void stopIfDue() throws Stop {
    countErrors();
    boolean allComplete = true;
    for (Hierarchy hierarchy : hierarchies) {
      allComplete &= !hierarchy.open && hierarchy.number < deferredFrom;
      if (options.percent() > 0 && allComplete && !hierarchy.judged && hierarchy.number < cut) {
        hierarchy.judged = true;
        judgedRows += hierarchy.rows;
        judgedErrors += hierarchy.errors;
        if (judgedRows >= options.minRows()
            && judgedErrors * 100 > judgedRows * options.percent()) {
          cut = hierarchy.number;
        }
      }
    }
    if (cut != NO_CUT
        && deferredFrom >= cut
        && (firstOpen() == null || firstOpen().number >= cut)) {
      throw new Stop();
    }
  }

  /** Later rows are placed as in a new transaction. */
  private void endRound() throws Stop {
    completeAll();
    owners.clear();
  }

  private void completeAll() throws Stop {
    boolean progress = true;
    while (!held.isEmpty()) {
      List<GeneratedRow> waiting = new ArrayList<>(held);
      Set<Key> retried = new HashSet<>();
      int before = held.size();
      held.clear();
      while (!waiting.isEmpty()) {
        Set<Key> pending =
            waiting.stream()
                .map(Model::key)
                .filter(key -> !retried.contains(key))
                .collect(Collectors.toSet());
        GeneratedRow next =
            waiting.stream()
                .filter(row -> parents(row).noneMatch(pending::contains))
                .findFirst()
                .orElseThrow();
        waiting.remove(next);
        retried.add(key(next));
        take(next, progress, List.of());
      }
      progress = held.size() < before;
    }
    judgeWaitingRows();
    complete(hierarchies.stream().filter(hierarchy -> hierarchy.open).toList());
  }

  private void stop(boolean autoCommit) {
    judgeWaitingRows();
    drop(cut, hierarchies);
    // The tests commit what a stop leaves. Under auto-commit it can leave nothing.
    end(options.onStop().equals("commit") || (options.onStop().equals("leave") && !autoCommit));
  }

  /**
   * Drops the hierarchies from the cut on, and the faulty ones among those given, and what needs
   * them.
   */
  private void drop(int from, List<Hierarchy> ending) {
    int at = from;
    Set<Hierarchy> skipped =
        new HashSet<>(ending.stream().filter(hierarchy -> hierarchy.faulty).toList());
    Set<Entry> following = new HashSet<>();
    Set<Hierarchy> lookups = new HashSet<>();
    Predicate<Entry> goes;
    Entry needy;
    do {
      int cutNow = at;
      goes =
          entry ->
              following.contains(entry)
                  || (entry.hierarchy.number >= cutNow
                      ? !lookups.contains(entry.hierarchy)
                      : !entry.stray && skipped.contains(entry.hierarchy));
      needy = null;
      for (Entry entry : entries) {
        for (int link = 0;
            needy == null
                && changesTables(entry)
                && !goes.test(entry)
                && link < entry.row.parents().size();
            link++) {
          Entry parent = writtenRow(parent(entry.row, link));
          parent = parent == null && entry.waits ? unwrittenRow(parent(entry.row, link)) : parent;
          if (parent != null && (parent.fate == Fate.UNWRITTEN || goes.test(parent))) {
            needy = entry;
            if (link == owningLink(entry.row.table())
                || (entry.stray && parent.hierarchy.number < at)) {
              following.add(entry);
            } else if (parent.hierarchy.number < at) {
              skipped.add(entry.hierarchy);
            } else if (parent.fate == Fate.WRITTEN
                && parent.row.table() == schema.lookup()
                && parent.hierarchy.rows == 1) {
              lookups.add(parent.hierarchy);
            } else {
              at = entry.hierarchy.number;
              lookups.clear();
            }
          }
        }
      }
    } while (needy != null);
    for (Entry entry : entries.stream().filter(goes).filter(this::changesTables).toList()) {
      rolledBack++;
      if (entry.hierarchy.number <= at) {
        rejects.add(LoadOutcome.reject(entry.row.serial(), "ROLLED_BACK", false));
      }
      entry.fate = Fate.DROPPED;
    }
  }

  /** Whether a root table's only row was a duplicate, beside a write to another table. */
  private boolean mayHoldIdempotencyKey() {
    return !ofFiles
        && repeatedRootTables.stream()
            .anyMatch(
                table ->
                    sent.stream().filter(row -> row.table() == table).count() == 1
                        && writtenTables.stream().anyMatch(other -> !other.equals(table)));
  }

  /** Says whether the transaction has committed. */
  private boolean end(boolean wantsCommit) {
    boolean commit = wantsCommit && !mayHoldIdempotencyKey();
    long kept = entries.stream().filter(this::changesTables).count();
    committed = commit ? tables() : committed;
    written += commit ? kept : 0;
    rolledBack += commit ? 0 : kept;
    earlierErrors += hierarchies.stream().mapToInt(hierarchy -> hierarchy.errors).sum();
    if (options.perTransaction()) {
      earlierErrors = 0;
      judgedRows = 0;
      judgedErrors = 0;
    }
    Stream.of(
            entries,
            hierarchies,
            held,
            begun,
            childFollowed,
            sent,
            writtenTables,
            repeatedRootTables)
        .forEach(Collection::clear);
    owners.clear();
    lastChild = null;
    return commit;
  }

  /** All rows of all tables, as the open transaction sees them. */
  private List<GeneratedRow> tables() {
    List<GeneratedRow> rows = new ArrayList<>(committed);
    for (Entry entry : entries) {
      if (entry.fate == Fate.WRITTEN) {
        rows.add(entry.row);
      } else if (changesTables(entry)) {
        rows.replaceAll(row -> key(row).equals(key(entry.row)) ? entry.row : row);
      }
    }
    return rows;
  }

  private boolean changesTables(Entry entry) {
    return entry.fate == Fate.WRITTEN
        || (entry.fate == Fate.MERGED && options.duplicates().equals("lastRow"));
  }

  /** The open row with this key: the first that was accepted, else the last. */
  private Entry openRow(Key key) {
    List<Entry> all =
        entries.stream()
            .filter(entry -> entry.hierarchy.open && key(entry.row).equals(key))
            .toList();
    return all.stream()
        .filter(entry -> accepted(entry) || entry.recalled)
        .findFirst()
        .orElse(all.isEmpty() ? null : all.get(all.size() - 1));
  }

  private Entry writtenRow(Key key) {
    return entries.stream()
        .filter(entry -> entry.fate == Fate.WRITTEN && key(entry.row).equals(key))
        .findFirst()
        .orElse(null);
  }

  /** The last row with this key, if the cut left it unwritten and no other was accepted. */
  private Entry unwrittenRow(Key key) {
    List<Entry> all = entries.stream().filter(entry -> key(entry.row).equals(key)).toList();
    boolean none =
        all.isEmpty() || all.stream().anyMatch(entry -> accepted(entry) || entry.recalled);
    return none || all.get(all.size() - 1).fate != Fate.UNWRITTEN ? null : all.get(all.size() - 1);
  }

  private static boolean accepted(Entry entry) {
    return entry != null && (entry.fate == Fate.WRITTEN || entry.fate == Fate.MERGED);
  }

  /** After the cut, a root is still tried if rows of an earlier hierarchy may point to it. */
  private boolean mayBeLookup(int table) {
    return table == schema.lookup()
        && hierarchies.stream()
            .anyMatch(
                hierarchy ->
                    hierarchy.open && hierarchy.number < cut && hierarchy.rootTable != table);
  }

  private int owningLink(int table) {
    List<Integer> links = links(table);
    return IntStream.range(0, links.size())
        .filter(link -> links.get(link) != table && owners.containsKey(links.get(link)))
        .findFirst()
        .orElse(-1);
  }

  private int rootOf(int table) {
    return owners.get(table) == table ? table : rootOf(owners.get(table));
  }

  private Hierarchy firstOpen() {
    return hierarchies.stream().filter(hierarchy -> hierarchy.open).findFirst().orElse(null);
  }

  private boolean exists(Key key) {
    return tables().stream().anyMatch(row -> key(row).equals(key));
  }

  private List<Integer> links(int table) {
    return schema.links().get(table);
  }

  private static Key key(GeneratedRow row) {
    return new Key(row.table(), row.key());
  }

  private Key parent(GeneratedRow row, int link) {
    return new Key(links(row.table()).get(link), row.parents().get(link));
  }

  /** The other rows that the row points to. */
  private Stream<Key> parents(GeneratedRow row) {
    return IntStream.range(0, row.parents().size())
        .mapToObj(link -> parent(row, link))
        .filter(key -> key.value() != null && !key.equals(key(row)));
  }

  private LoadOutcome outcome(int stoppedAt) {
    long rejected = rejects.stream().filter(reject -> reject.endsWith("counted")).count();
    long ignored =
        rejects.stream().filter(reject -> !reject.contains("ROLLED_BACK")).count() - rejected;
    return new LoadOutcome(
        committed.stream()
            .map(row -> LoadOutcome.row(row.table(), row.serial(), row.parents()))
            .sorted()
            .toList(),
        rejects.stream().sorted().toList(),
        stoppedAt,
        written,
        rejected,
        ignored,
        rolledBack,
        received - written - rejected - ignored - rolledBack);
  }
}
