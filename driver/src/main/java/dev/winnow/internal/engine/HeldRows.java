package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.hierarchy.JournalEntry;
import dev.winnow.internal.hierarchy.ParentsFirst;
import dev.winnow.internal.outcome.RowOutcomes;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The orphans that wait for their parents until the commit. */
public final class HeldRows {
  private static final int MAX_ROWS_AT_ONCE = 10_000;
  private static final int MAX_BYTES_AT_ONCE = 8 << 20;

  /** Tries rows again. */
  public interface Retry {
    void take(List<TableRow> rows, boolean mayHold) throws DatabaseError, StopDue;
  }

  private final RowOutcomes outcomes;
  private final Supplier<Journal> journals;
  private final List<TableRow> pending = new ArrayList<>(0);
  private Journal journal;
  private long pendingBytes;
  private @Nullable StopDue stopDue;

  HeldRows(RowOutcomes outcomes, Supplier<Journal> journals) {
    this.outcomes = outcomes;
    this.journals = journals;
    this.journal = journals.get();
  }

  Journal journal() {
    return journal;
  }

  void add(TableRow row) {
    journal.append(new JournalEntry(row, 0, () -> "", false, null));
    outcomes.recordHeld(row);
  }

  /** Tries them all again, for as long as that gets any of them in. */
  public void retry(Retry retry) throws DatabaseError, StopDue {
    boolean progress = true;
    for (long before = outcomes.progress().held(); before > 0; ) {
      pass(retry, progress);
      long after = outcomes.progress().held();
      progress = after < before;
      before = after;
    }
  }

  private void pass(Retry retry, boolean mayHold) throws DatabaseError, StopDue {
    outcomes.recordReleased();
    stopDue = null;
    try (Journal rows = journal) {
      journal = journals.get();
      rows.scan(
          0,
          (ordinal, entry) -> {
            pending.add(entry.row());
            pendingBytes += entry.row().sent().weight();
            if (pending.size() == MAX_ROWS_AT_ONCE || pendingBytes > MAX_BYTES_AT_ONCE) {
              flush(retry, mayHold);
            }
          });
      flush(retry, mayHold);
    } catch (DatabaseError failure) {
      // The rows not yet tried are gone, and a second commit must not succeed without them.
      throw failure.losingTransaction();
    }
    if (stopDue != null) {
      throw stopDue;
    }
  }

  private void flush(Retry retry, boolean mayHold) throws DatabaseError {
    try {
      if (stopDue == null) {
        retry.take(ParentsFirst.of(pending).rows(), mayHold);
      }
    } catch (StopDue due) {
      stopDue = due;
    }
    pending.clear();
    pendingBytes = 0;
  }
}
