package dev.winnow.internal.engine;

import dev.winnow.RejectKind;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.hierarchy.DropPlan;
import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.KeySpace;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.write.Fault;
import dev.winnow.internal.write.Refusal;
import dev.winnow.internal.write.RowWriter;
import dev.winnow.internal.write.SoughtKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Drops rows by rolling back to a savepoint before them, and writing the others again. Orphans that
 * show only at commit are deleted instead, where that is safe.
 */
final class PartialRollback {
  private static final int MAX_ROWS_AT_ONCE = 1_000;
  private static final int MAX_BYTES_AT_ONCE = 4 << 20;

  private final LoadContext context;
  private final Transaction transaction;
  private final Journal journal;
  private final DropPlan plan;
  private final List<TableRow> pending = new ArrayList<>();
  private final Deque<Savepoints.Mark> destroyed = new ArrayDeque<>();
  private long pendingBytes;
  private long firstDropped = -1;
  private @Nullable JournalEntry earliest;
  private RowWriter.@Nullable Difference difference;

  PartialRollback(LoadContext context, Transaction transaction, DropPlan plan) {
    this.context = context;
    this.transaction = transaction;
    this.journal = transaction.journal();
    this.plan = plan;
  }

  /** Any failure leaves the transaction half rebuilt, and so is the end of it. */
  RollbackResult run() throws DatabaseError {
    try {
      return dropRows();
    } catch (DatabaseError failure) {
      throw failure.losingTransaction();
    }
  }

  /** Records the good rows of the cut, for a stop that rolls back the whole transaction anyway. */
  void recordOnly() throws DatabaseError {
    plan.followLinks(journal);
    journal.scan(plan.journalStart(), (ordinal, entry) -> record(entry));
  }

  private RollbackResult dropRows() throws DatabaseError {
    plan.followLinks(journal);
    journal.scan(
        plan.journalStart(),
        (ordinal, entry) -> {
          if (firstDropped < 0 && plan.drops(entry)) {
            firstDropped = ordinal;
          }
        });
    if (firstDropped < 0) {
      return new RollbackResult(null, null);
    }
    Savepoints.Mark mark =
        transaction.savepoints().latest(candidate -> candidate.journalEnd() <= firstDropped);
    boolean obstructed = transaction.savepoints().obstructed(mark);
    // After a rollback to a savepoint of the application's, a second DELETE may not be possible.
    boolean deleted =
        (obstructed || !transaction.savepoints().applicationHoldsAny()) && deleteOrphans();
    RollbackResult.Loss loss =
        deleted ? null : obstructed ? RollbackResult.Loss.OTHER_WRITE : replay(mark);
    if (loss != null) {
      mark = splittingNoHierarchy(mark);
      rollBackTo(mark);
      restoreBefore(Long.MAX_VALUE);
    }
    account(mark, loss != null);
    return new RollbackResult(loss, earliest);
  }

  /** Deletes the rows in place of a rollback, if all are orphans that can go without a trace. */
  private boolean deleteOrphans() throws DatabaseError {
    if (!plan.dropsOnlyOrphans()) {
      return false;
    }
    SortedMap<Long, SoughtKey> orphans = new TreeMap<>();
    long[] roomLeft = {context.heap().journalBytes()};
    journal.scan(
        firstDropped,
        (ordinal, entry) -> {
          KeySpace columns = plan.orphanColumns(entry);
          SoughtKey orphan = columns == null ? null : SoughtKey.own(entry.row(), columns);
          roomLeft[0] -= orphan == null ? 0 : entry.row().sent().weight();
          if (orphan != null && roomLeft[0] >= 0) {
            orphans.put(ordinal, orphan);
          }
        });
    if (orphans.size() < plan.rejectedRows()
        || !transaction.savepoints().deleted().delete(orphans, context)) {
      return false;
    }
    // So that a later rollback of Winnow's need not go back past the DELETE.
    transaction.savepoints().setOwn();
    return true;
  }

  /** Rolls back, and writes again the rows that are kept. Null if all came out as before. */
  RollbackResult.@Nullable Loss replay(Savepoints.Mark mark) throws DatabaseError {
    rollBackTo(mark);
    journal.scan(
        mark.journalEnd(),
        (ordinal, entry) -> {
          if (difference == null && !plan.drops(entry)) {
            restoreBefore(ordinal);
            writeAgain(entry);
          }
        });
    flush();
    if (difference != null) {
      return RollbackResult.Loss.of(difference);
    }
    restoreBefore(Long.MAX_VALUE);
    return null;
  }

  /** The savepoints that this destroys are set again by a replay. */
  void rollBackTo(Savepoints.Mark mark) throws DatabaseError {
    List<Savepoints.Mark> later = transaction.savepoints().rollBackTo(mark);
    for (int i = later.size() - 1; i >= 0; i--) {
      destroyed.addFirst(later.get(i));
    }
    difference = null;
  }

  /** Sets the destroyed savepoints again, each after the rows that came before it. */
  private void restoreBefore(long ordinal) throws DatabaseError {
    while (!destroyed.isEmpty() && destroyed.getFirst().journalEnd() <= ordinal) {
      flush();
      if (difference != null) {
        return;
      }
      transaction.savepoints().restore(destroyed.removeFirst());
    }
  }

  private void writeAgain(JournalEntry entry) throws DatabaseError {
    TableRow row = entry.row();
    boolean full = pending.size() == MAX_ROWS_AT_ONCE || pendingBytes > MAX_BYTES_AT_ONCE;
    if (full || entry.replaces() != null || (!pending.isEmpty() && !alike(pending.get(0), row))) {
      flush();
    }
    if (entry.replaces() == null) {
      pending.add(row);
      pendingBytes += row.sent().weight();
    } else if (difference == null) {
      boolean refused = context.writer().replace(row, entry.replaces()) != null;
      difference =
          refused ? new RowWriter.Difference(row, RowWriter.Difference.Kind.OUTCOME) : null;
    }
  }

  private static boolean alike(TableRow one, TableRow other) {
    return one.layout().equals(other.layout())
        && (one.returned() == null) == (other.returned() == null);
  }

  private void flush() throws DatabaseError {
    if (!pending.isEmpty() && difference == null) {
      difference = context.writer().writeAgain(pending);
    }
    pending.clear();
    pendingBytes = 0;
  }

  /** The latest savepoint, from this one back, after which only later hierarchies have rows. */
  private Savepoints.Mark splittingNoHierarchy(Savepoints.Mark from) throws DatabaseError {
    Savepoints.Mark mark = from;
    while (true) {
      long[] lowest = {Long.MAX_VALUE};
      journal.scan(
          mark.journalEnd(),
          (ordinal, entry) -> lowest[0] = Math.min(lowest[0], entry.hierarchy()));
      Savepoints.Mark earlier =
          transaction.savepoints().latest(candidate -> candidate.nextHierarchy() <= lowest[0]);
      if (mark.nextHierarchy() <= lowest[0] || earlier.equals(mark)) {
        return mark;
      }
      mark = earlier;
    }
  }

  private void account(Savepoints.Mark mark, boolean all) throws DatabaseError {
    journal.scan(
        mark.journalEnd(),
        (ordinal, entry) -> {
          if (!all && !plan.drops(entry)) {
            return;
          }
          journal.remove(ordinal);
          record(entry);
          if (earliest == null || entry.hierarchy() < earliest.hierarchy()) {
            earliest = entry;
          }
          if (entry.replaces() == null) {
            context.retiredKeys().retire(entry.row());
          }
          if (context.outcomes().countsAsWritten(entry.row())) {
            transaction.savepoints().dropped(ordinal);
          }
          if (!plan.rejects(entry)) {
            context.outcomes().recordDropped(entry.row(), entry.hierarchy(), plan.skips(entry));
          }
        });
  }

  private void record(JournalEntry entry) {
    if (plan.records(entry) && !plan.rejects(entry)) {
      String description = "a good row, rolled back with hierarchy " + entry.label().text();
      Fault fault = new Fault(ErrorCode.ROLLED_BACK, List.of(), description, "", null);
      Rejection rejection =
          new Rejection(
              entry.row(),
              RejectKind.ROLLED_BACK,
              false,
              new Refusal(List.of(fault), null),
              Entry.Fate.WRITTEN,
              entry.hierarchy(),
              entry.label(),
              entry.stray());
      context.outcomes().recordRejected(rejection);
    }
  }
}
