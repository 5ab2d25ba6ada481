package dev.winnow.internal.guard;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.engine.Savepoints;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.Fault;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fails a commit whose rows are mostly bad, unless a limit is named: that is a wrong file or a
 * wrong order of columns, and the few rows that fit do so by chance. Duplicates are not bad here,
 * since one feed may overlap the last.
 *
 * <p>It judges a transaction's rows. For the command line, which chooses itself where to commit, it
 * judges all rows so far.
 */
final class WholeLoadGuard implements Guard {
  /** Fewer rows than this say little about a whole load. */
  static final int MIN_ROWS = 20;

  /** One table's rows. */
  private static final class Tally {
    long rows;
    long bad;
    // Children of rejected rows, where the command line sends them.
    long withParent;
    final Map<String, Long> faults = new HashMap<>();

    Tally copy() {
      Tally copy = new Tally();
      copy.rows = rows;
      copy.bad = bad;
      copy.withParent = withParent;
      copy.faults.putAll(faults);
      return copy;
    }
  }

  /** How things stood at a savepoint of the client's, before the row at this position. */
  private record Saved(
      Savepoints.Mark mark, long position, Map<TableId, Tally> tables, boolean otherRows) {}

  private final Subject load;
  private final Map<TableId, Tally> tables = new LinkedHashMap<>();
  // Latest first.
  private final Deque<Saved> saved = new ArrayDeque<>(0);
  private @Nullable DatabaseError firstError;

  private String place = "";
  // Whether the transaction has any row that is not judged.
  private boolean otherRows;

  WholeLoadGuard(Subject load) {
    this.load = load;
  }

  /** Whether the row's own values are to blame. */
  static boolean bad(Rejection rejection) {
    return rejection.counted()
        && (rejection.kind() == RejectKind.INVALID || rejection.kind() == RejectKind.ORPHAN);
  }

  @Override
  public void beforeRows(TableRows rows) {
    if (TableRun.strict(rows)) {
      return;
    }
    if (load.context().options().limitNamed()) {
      otherRows = true;
      return;
    }
    for (TableRun run : TableRun.of(rows)) {
      tables.computeIfAbsent(run.table(), table -> new Tally()).rows += run.size();
    }
  }

  @Override
  public void afterRows(TableRows rows) {
    otherRows |= TableRun.strict(rows);
  }

  @Override
  public void rejected(Rejection rejection) {
    Tally tally = tables.get(rejection.row().table().id());
    if (tally != null && rejection.kind() == RejectKind.PARENT_REJECTED && load.seesOutcomes()) {
      tally.withParent++;
    }
    if (tally == null || !bad(rejection) || load.context().options().limitNamed()) {
      return;
    }
    tally.bad++;
    Fault fault = rejection.why().faults().get(0);
    String columns = String.join(", ", fault.columns());
    tally.faults.merge(fault.code() + (columns.isEmpty() ? "" : " in " + columns), 1L, Long::sum);
    if (firstError == null) {
      firstError = rejection.why().error() != null ? rejection.why().error() : errorFor(fault);

      place = load.context().outcomes().rejects().place();
    }
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    if (firstError == null) {
      return;
    }
    boolean allBad =
        !anyOtherRows()
            && tables.values().stream()
                .allMatch(tally -> tally.bad + tally.withParent == tally.rows);
    if (allBad && !load.seesOutcomes()) {
      throw firstError.losingTransaction();
    }
    for (Map.Entry<TableId, Tally> table : tables.entrySet()) {
      Tally tally = table.getValue();
      if (tally.bad * 2 > tally.rows && (allBad || tally.rows >= MIN_ROWS)) {
        load.context().outcomes().recordStop();
        throw stop(table.getKey(), tally).losingTransaction();
      }
    }
  }

  @Override
  public void savepointSet(Savepoints.Mark mark) {
    Savepoints savepoints = load.transaction().savepoints();
    while (!saved.isEmpty() && !savepoints.heldByApplication(saved.element().mark())) {
      saved.pop();
    }
    Map<TableId, Tally> copies = new LinkedHashMap<>();
    tables.forEach((table, tally) -> copies.put(table, tally.copy()));
    saved.push(
        new Saved(
            mark, load.context().outcomes().progress().nextPosition(), copies, anyOtherRows()));
  }

  @Override
  public void rolledBackTo(long position) {
    while (!saved.isEmpty() && saved.element().position() > position) {
      saved.pop();
    }
    Saved earlier = saved.peek();
    if (earlier != null) {
      tables.clear();
      earlier.tables().forEach((table, tally) -> tables.put(table, tally.copy()));
      otherRows = earlier.otherRows();
      firstError = tables.values().stream().anyMatch(tally -> tally.bad > 0) ? firstError : null;
    }
  }

  @Override
  public void transactionEnded(boolean committed) {
    saved.clear();
    if (!load.seesOutcomes()) {
      borrowingEnded();
    }
  }

  @Override
  public void borrowingEnded() {
    tables.clear();
    firstError = null;
    otherRows = false;
  }

  private boolean anyOtherRows() {
    return otherRows || load.transaction().directRows().anyStored();
  }

  private DatabaseError stop(TableId table, Tally tally) {
    Map.Entry<String, Long> commonest =
        Collections.max(tally.faults.entrySet(), Map.Entry.comparingByValue());
    String event =
        "table %s: %d of its %d rows are bad, %d of them with %s"
            .formatted(
                table.name(), tally.bad, tally.rows, commonest.getValue(), commonest.getKey());
    String remedy =
        "Check the input and the order of its columns. If so many bad rows are expected, name a limit, or stopOnErrors=0 for none";
    return DatabaseError.of(
            SqlStates.STOPPED,
            0,
            "Winnow stopped the load at %s. The whole transaction was rolled back. %s. Rejects are in %s."
                .formatted(event, remedy, place),
            firstError)
        .withParts(event, remedy);
  }

  /** For a row that Winnow refused without asking the database. */
  private static DatabaseError errorFor(Fault fault) {
    return DatabaseError.own(
        fault.code() == ErrorCode.MISSING_PARENT ? "23503" : "22000",
        "No row of this transaction can be stored. In the first, " + fault.description() + ".");
  }
}
