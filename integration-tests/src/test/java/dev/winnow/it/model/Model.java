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

  private static final class Family {
    int number;
    int rootTable;
    boolean open = true;
    boolean judged;
    boolean faulty;
    int rows;
    int errors;
  }

  private static final class Entry {
    Sent row;
    Family family;
    boolean stray;
    Fate fate = Fate.UNWRITTEN;
  }

  private record Key(int table, Integer value) {}

  private static final class Stop extends Exception {}

  private static final int NO_CUT = Integer.MAX_VALUE;

  private final Shape shape;
  private final Rules rules;
  private final List<String> rejects = new ArrayList<>();
  private final Set<Key> rejectedKeys = new HashSet<>();
  private final Map<Integer, Integer> rootWhenRejected = new HashMap<>();
  private final Set<Integer> hadChild = new HashSet<>();
  private List<Sent> committed;
  private long received;
  private long written;
  private long rolledBack;
  private int earlierErrors;
  private int judgedRows;
  private int judgedErrors;

  // The open transaction.
  private final List<Entry> entries = new ArrayList<>();
  private final List<Family> families = new ArrayList<>();
  private final List<Sent> held = new ArrayList<>();
  private final Map<Integer, Integer> owners = new HashMap<>();
  private final Set<Integer> begun = new HashSet<>();
  private final Set<Integer> childFollowed = new HashSet<>();
  private Family lastChild;
  private int cut = NO_CUT;

  private Model(Scenario scenario) {
    shape = scenario.shape();
    rules = scenario.rules();
    committed = scenario.stored();
  }

  /** Runs the calls up to any stop. After a stop, the application commits what is left. */
  static Outcome of(Scenario scenario) {
    Model model = new Model(scenario);
    for (int call = 0; call < scenario.calls().size(); call++) {
      List<Sent> rows = scenario.calls().get(call);
      model.received += rows.size();
      try {
        for (Sent row : rows) {
          model.take(row, true);
        }
        if (rows.isEmpty() || scenario.autoCommit()) {
          model.commit();
        }
      } catch (Stop stop) {
        model.stop();
        return model.outcome(call);
      }
    }
    return model.outcome(-1);
  }

  private void take(Sent row, boolean mayHold) throws Stop {
    int table = row.table();
    int link = owningLink(table);
    owners.put(table, link < 0 ? table : links(table).get(link));
    links(table).stream().filter(parent -> parent != table).forEach(hadChild::add);
    boolean root = link < 0 || firstOpen() == null;
    if (root) {
      newRoot(table);
    }
    Entry entry = new Entry();
    entry.row = row;
    if (!root) {
      Entry owner = openRow(parent(row, link));
      entry.stray = owner == null || owner.stray;
      entry.family =
          owner != null
              ? owner.family
              : lastChild != null && lastChild.open ? lastChild : firstOpen();
    }
    boolean tried = root ? cut == NO_CUT || mayBeLookup(table) : entry.family.number < cut;
    boolean needsUnwritten =
        tried
            && parents(row)
                .map(this::openRow)
                .anyMatch(parent -> parent != null && parent.fate == Fate.UNWRITTEN);
    String kind = tried && !needsUnwritten ? fault(row) : "";
    boolean orphaned = kind.equals("ORPHAN") || kind.equals("PARENT_REJECTED");
    if (orphaned && mayHold && rules.orphans().equals("hold")) {
      held.add(row);
      lastChild = root ? lastChild : entry.family;
      return;
    }
    place(entry, root);
    if (needsUnwritten) {
      cut = Math.min(cut, entry.family.number);
    } else if (tried) {
      settle(entry, kind, !(orphaned && rules.orphans().equals("ignore")));
    }
    entry.family.open &= !root || shape.pointedTo(table);
    stopIfDue();
  }

  private void newRoot(int table) throws Stop {
    List<Family> open =
        families.stream().filter(family -> family.open && family.rootTable == table).toList();
    boolean completes =
        childFollowed.contains(table) && !rules.endAtCommit() && !rules.orphans().equals("hold");
    if (completes) {
      complete(open);
    }
    if (begun.add(table) || completes) {
      childFollowed.remove(table);
      if (hadChild.remove(table)) {
        rejectedKeys.removeIf(key -> rootWhenRejected.get(key.table()) == table);
      }
    }
  }

  private void place(Entry entry, boolean root) {
    if (root) {
      entry.family = new Family();
      entry.family.number = families.size();
      entry.family.rootTable = entry.row.table();
      families.add(entry.family);
    } else {
      lastChild = entry.family;
      childFollowed.add(entry.stray ? rootOf(entry.row.table()) : entry.family.rootTable);
    }
    entry.family.rows++;
    entries.add(entry);
  }

  /** The row's kind of reject; empty if it is good. */
  private String fault(Sent row) {
    if (parents(row).anyMatch(key -> rejectedKeys.contains(key) && !accepted(openRow(key)))) {
      return "PARENT_REJECTED";
    }
    if (row.flaw() != Sent.Flaw.NONE) {
      return "INVALID";
    }
    boolean keyed = !shape.declared() || shape.pointedTo(row.table());
    if ((keyed && exists(key(row)))
        || (shape.unique()
            && tables().stream()
                .anyMatch(other -> other.table() == row.table() && other.other() == row.other()))) {
      return shape.pointedTo(row.table()) || links(row.table()).isEmpty()
          ? "DUPLICATE_PARENT"
          : "DUPLICATE_CHILD";
    }
    return parents(row).allMatch(this::exists) ? "" : "ORPHAN";
  }

  private void settle(Entry entry, String kind, boolean counts) {
    Sent row = entry.row;
    boolean merges =
        kind.equals("DUPLICATE_PARENT")
            && (exists(key(row)) || !shape.pointedTo(row.table()))
            && (rules.duplicates().equals("firstRow")
                || (rules.duplicates().equals("lastRow") && parents(row).allMatch(this::exists)));
    entry.fate = kind.isEmpty() ? Fate.WRITTEN : merges ? Fate.MERGED : Fate.REJECTED;
    if (entry.fate == Fate.REJECTED) {
      rejectedKeys.add(key(row));
      rootWhenRejected.put(row.table(), rootOf(row.table()));
    } else {
      rejectedKeys.remove(key(row));
    }
    if (!kind.isEmpty()) {
      rejects.add(Outcome.reject(row.serial(), kind, counts && !merges));
    }
    if (entry.fate == Fate.REJECTED && counts) {
      entry.family.errors++;
      entry.family.faulty |= rules.skipHierarchy() && !entry.stray;
    }
  }

  private void complete(List<Family> completed) throws Stop {
    completed.forEach(family -> family.open = false);
    stopIfDue();
    drop(NO_CUT, completed);
  }

  private void stopIfDue() throws Stop {
    int sum = earlierErrors;
    boolean allComplete = true;
    for (Family family : families) {
      sum += family.errors;
      allComplete &= !family.open;
      if (rules.maxErrors() >= 0 && sum > rules.maxErrors()) {
        cut = Math.min(cut, family.number);
      }
      if (rules.percent() > 0 && allComplete && !family.judged && family.number < cut) {
        family.judged = true;
        judgedRows += family.rows;
        judgedErrors += family.errors;
        if (judgedRows >= rules.minRows() && judgedErrors * 100 > judgedRows * rules.percent()) {
          cut = family.number;
        }
      }
    }
    if (cut != NO_CUT && (firstOpen() == null || firstOpen().number >= cut)) {
      throw new Stop();
    }
  }

  private void commit() throws Stop {
    boolean progress = true;
    while (!held.isEmpty()) {
      List<Sent> waiting = new ArrayList<>(held);
      Set<Key> retried = new HashSet<>();
      int before = held.size();
      held.clear();
      while (!waiting.isEmpty()) {
        Set<Key> pending =
            waiting.stream()
                .map(Model::key)
                .filter(key -> !retried.contains(key))
                .collect(Collectors.toSet());
        Sent next =
            waiting.stream()
                .filter(row -> parents(row).noneMatch(pending::contains))
                .findFirst()
                .orElseThrow();
        waiting.remove(next);
        retried.add(key(next));
        take(next, progress);
      }
      progress = held.size() < before;
    }
    complete(families.stream().filter(family -> family.open).toList());
    end(true);
  }

  private void stop() {
    drop(cut, families);
    end(!rules.onStop().equals("rollback"));
  }

  /**
   * Drops the families from the cut on, and the faulty ones among those given, and what needs them.
   */
  private void drop(int from, List<Family> ending) {
    int at = from;
    Set<Family> skipped = new HashSet<>(ending.stream().filter(family -> family.faulty).toList());
    Set<Entry> following = new HashSet<>();
    Set<Family> lookups = new HashSet<>();
    Predicate<Entry> goes;
    Entry needy;
    do {
      int cutNow = at;
      goes =
          entry ->
              following.contains(entry)
                  || (entry.family.number >= cutNow
                      ? !lookups.contains(entry.family)
                      : !entry.stray && skipped.contains(entry.family));
      needy = null;
      for (Entry entry : entries) {
        for (int link = 0;
            needy == null
                && changesTables(entry)
                && !goes.test(entry)
                && link < entry.row.parents().size();
            link++) {
          Entry parent = writtenRow(parent(entry.row, link));
          if (parent != null && goes.test(parent)) {
            needy = entry;
            if (link == owningLink(entry.row.table())
                || (entry.stray && parent.family.number < at)) {
              following.add(entry);
            } else if (parent.family.number < at) {
              skipped.add(entry.family);
            } else if (parent.row.table() == shape.lookup() && parent.family.rows == 1) {
              lookups.add(parent.family);
            } else {
              at = entry.family.number;
              lookups.clear();
            }
          }
        }
      }
    } while (needy != null);
    for (Entry entry : entries.stream().filter(goes).filter(this::changesTables).toList()) {
      rolledBack += entry.fate == Fate.WRITTEN ? 1 : 0;
      if (entry.fate == Fate.WRITTEN && entry.family.number <= at) {
        rejects.add(Outcome.reject(entry.row.serial(), "ROLLED_BACK", false));
      }
      entry.fate = Fate.DROPPED;
    }
  }

  private void end(boolean commit) {
    long kept = entries.stream().filter(entry -> entry.fate == Fate.WRITTEN).count();
    committed = commit ? tables() : committed;
    written += commit ? kept : 0;
    rolledBack += commit ? 0 : kept;
    earlierErrors += families.stream().mapToInt(family -> family.errors).sum();
    if (rules.perTransaction()) {
      earlierErrors = 0;
      judgedRows = 0;
      judgedErrors = 0;
    }
    Stream.of(entries, families, held, begun, childFollowed).forEach(Collection::clear);
    owners.clear();
    lastChild = null;
  }

  /** All rows of all tables, as the open transaction sees them. */
  private List<Sent> tables() {
    List<Sent> rows = new ArrayList<>(committed);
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
        || (entry.fate == Fate.MERGED && rules.duplicates().equals("lastRow"));
  }

  /** The open row with this key: the first that was accepted, else the last. */
  private Entry openRow(Key key) {
    List<Entry> all =
        entries.stream().filter(entry -> entry.family.open && key(entry.row).equals(key)).toList();
    return all.stream()
        .filter(Model::accepted)
        .findFirst()
        .orElse(all.isEmpty() ? null : all.get(all.size() - 1));
  }

  private Entry writtenRow(Key key) {
    return entries.stream()
        .filter(entry -> entry.fate == Fate.WRITTEN && key(entry.row).equals(key))
        .findFirst()
        .orElse(null);
  }

  private static boolean accepted(Entry entry) {
    return entry != null && (entry.fate == Fate.WRITTEN || entry.fate == Fate.MERGED);
  }

  /** After the cut, a root is still tried if rows of an earlier hierarchy may point to it. */
  private boolean mayBeLookup(int table) {
    return table == shape.lookup()
        && families.stream()
            .anyMatch(family -> family.open && family.number < cut && family.rootTable != table);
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

  private Family firstOpen() {
    return families.stream().filter(family -> family.open).findFirst().orElse(null);
  }

  private boolean exists(Key key) {
    return tables().stream().anyMatch(row -> key(row).equals(key));
  }

  private List<Integer> links(int table) {
    return shape.links().get(table);
  }

  private static Key key(Sent row) {
    return new Key(row.table(), row.key());
  }

  private Key parent(Sent row, int link) {
    return new Key(links(row.table()).get(link), row.parents().get(link));
  }

  /** The other rows that the row points to. */
  private Stream<Key> parents(Sent row) {
    return IntStream.range(0, row.parents().size())
        .mapToObj(link -> parent(row, link))
        .filter(key -> key.value() != null && !key.equals(key(row)));
  }

  private Outcome outcome(int stoppedAt) {
    long rejected = rejects.stream().filter(reject -> reject.endsWith("counted")).count();
    long ignored =
        rejects.stream().filter(reject -> !reject.contains("ROLLED_BACK")).count() - rejected;
    return new Outcome(
        committed.stream()
            .map(row -> Outcome.row(row.table(), row.serial(), row.parents()))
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
