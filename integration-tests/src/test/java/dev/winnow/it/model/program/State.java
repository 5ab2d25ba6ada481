package dev.winnow.it.model.program;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** All of the model that a rollback takes back. Only one transaction is open at a time. */
final class State {
  enum Fate {
    STORED,
    /** A repeat that the options make one with the stored row. */
    MERGED,
    /** Invalid, or an orphan. */
    BAD,
    DUPLICATE,
    PARENT_REJECTED
  }

  /**
   * A row of the open transaction, and the options that it came under. An upsert that is no load is
   * no such row, but a write like any other.
   *
   * @param stretch changes where a scope begins or ends, which completes the hierarchies
   */
  record Sent(Row row, Fate fate, boolean load, LoadOptions options, int stretch) {}

  record SkippedKey(int borrowing, Key key) {}

  /** A row as it was before a write that meant another reached it; null if that write made it. */
  record Harm(Table table, int id, Row before) {}

  final List<Row> rows = new ArrayList<>();
  final Set<SkippedKey> skipped = new HashSet<>();

  /** The claims' ids that any borrowing has skipped. */
  final Set<Key> skippedInProcess = new HashSet<>();

  /** Those of them whose stored row was sent again since. */
  final Set<Key> resent = new HashSet<>();

  /** The keys whose stored row a borrowing has itself sent again, and so takes for its own. */
  final Set<SkippedKey> ownResent = new HashSet<>();

  // Of the open transaction.
  final List<Sent> sent = new ArrayList<>();
  final Map<Key, List<Row>> watched = new HashMap<>();
  final List<Harm> harms = new ArrayList<>();
  final Set<Table> namedByWrites = EnumSet.noneOf(Table.class);
  final Set<Table> changed = EnumSet.noneOf(Table.class);
  boolean otherWork;
  boolean otherWorkFailed;

  /** A copy with the committed part alone. */
  State afterCommit() {
    State copy = new State();
    copy.rows.addAll(rows);
    copy.skipped.addAll(skipped);
    copy.skippedInProcess.addAll(skippedInProcess);
    copy.resent.addAll(resent);
    copy.ownResent.addAll(ownResent);
    return copy;
  }

  State copy() {
    State copy = afterCommit();
    copy.sent.addAll(sent);
    copy.watched.putAll(watched);
    copy.harms.addAll(harms);
    copy.namedByWrites.addAll(namedByWrites);
    copy.changed.addAll(changed);
    copy.otherWork = otherWork;
    copy.otherWorkFailed = otherWorkFailed;
    return copy;
  }

  /** The row that has this key; null if none has. */
  Row holder(Key key) {
    return rows.stream().filter(row -> row.keys().contains(key)).findFirst().orElse(null);
  }

  List<Row> rowsOf(Table table) {
    return rows.stream().filter(row -> row.table() == table).toList();
  }

  List<Row> linesOf(Row row) {
    return rows.stream().filter(line -> line.isLineOf(row)).toList();
  }

  /** The row that has this key, and those that point to it. */
  List<Row> reachedBy(Key key) {
    Row holder = holder(key);
    return rows.stream()
        .filter(row -> holder != null && (row.equals(holder) || row.isLineOf(holder)))
        .toList();
  }

  List<Sent> sentTo(Table table) {
    return sent.stream().filter(each -> each.row().table() == table).toList();
  }

  /**
   * Whether the open transaction has inserted this row, whatever it did to it since. Under {@code
   * tolerate=none} an insert is a write like any other, so a repeat of its row is that of a stored
   * one.
   */
  boolean inserted(Row row) {
    return sentTo(row.table()).stream()
        .anyMatch(
            each ->
                each.fate() == Fate.STORED
                    && each.row().id() == row.id()
                    && !each.options().strict());
  }

  /** Whether lines for this row have been sent since the open transaction inserted it. */
  boolean linesSent(Row row) {
    return sent.stream()
        .dropWhile(each -> each.fate() != Fate.STORED || !each.row().keys().equals(row.keys()))
        .anyMatch(each -> each.row().isLineOf(row));
  }

  boolean watchedRowsDiffer() {
    return watched.entrySet().stream()
        .anyMatch(each -> !each.getValue().equals(reachedBy(each.getKey())));
  }

  /** Whether a row is not as it would be without the writes that meant a skipped one. */
  boolean harmed() {
    return harms.stream()
        .anyMatch(
            harm -> !Objects.equals(harm.before(), holder(new Key(harm.table(), true, harm.id()))));
  }

  void noteHarm(Row row, Row before) {
    if (harms.stream().noneMatch(harm -> harm.table() == row.table() && harm.id() == row.id())) {
      harms.add(new Harm(row.table(), row.id(), before));
    }
  }
}
