package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.hierarchy.ParentsFirst;
import dev.winnow.internal.outcome.RowOutcomes;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries the orphans that were held again, at commit, for as long as that gets any of them in. */
public final class HeldRowRetry {
  private static final int MAX_ROWS_AT_ONCE = 10_000;
  private static final int MAX_BYTES_AT_ONCE = 8 << 20;

  private final RowOutcomes outcomes;
  private final HeldRows heldRows;
  private final RowPipeline pipeline;
  private final List<TableRow> pending = new ArrayList<>();
  private long pendingBytes;
  private @Nullable StopDue stopDue;

  public HeldRowRetry(RowOutcomes outcomes, HeldRows heldRows, RowPipeline pipeline) {
    this.outcomes = outcomes;
    this.heldRows = heldRows;
    this.pipeline = pipeline;
  }

  public void run() throws DatabaseError, StopDue {
    boolean progress = true;
    while (outcomes.progress().held() > 0) {
      long before = outcomes.progress().held();
      pass(progress);
      progress = outcomes.progress().held() < before;
    }
  }

  private void pass(boolean mayHold) throws DatabaseError, StopDue {
    outcomes.recordReleased();
    try (Journal rows = heldRows.takeAll()) {
      rows.scan(
          0,
          (ordinal, entry) -> {
            pending.add(entry.row());
            pendingBytes += entry.row().sent().weight();
            if (pending.size() == MAX_ROWS_AT_ONCE || pendingBytes > MAX_BYTES_AT_ONCE) {
              take(mayHold);
            }
          });
      take(mayHold);
    } catch (DatabaseError failure) {
      // The rows not yet tried are gone, and a second commit must not succeed without them.
      throw failure.losingTransaction();
    }
    if (stopDue != null) {
      throw stopDue;
    }
  }

  private void take(boolean mayHold) throws DatabaseError {
    try {
      if (stopDue == null) {
        pipeline.take(ParentsFirst.of(pending).rows(), mayHold);
      }
    } catch (StopDue due) {
      stopDue = due;
    }
    pending.clear();
    pendingBytes = 0;
  }
}
