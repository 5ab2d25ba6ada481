package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.hierarchy.Journal;
import dev.winnow.internal.hierarchy.ParentsFirst;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.List;

/** Tries the orphans that were held again, at commit, for as long as that gets any of them in. */
final class HeldRows {
  private static final int MAX_ROWS_AT_ONCE = 10_000;
  private static final int MAX_BYTES_AT_ONCE = 8 << 20;

  private final Session session;
  private final Transaction transaction;
  private final List<TableRow> pending = new ArrayList<>();
  private long pendingBytes;
  private boolean stopDue;

  HeldRows(Session session, Transaction transaction) {
    this.session = session;
    this.transaction = transaction;
  }

  void retry() throws DatabaseError, StopDue {
    boolean progress = true;
    while (transaction.held > 0) {
      long before = transaction.held;
      pass(progress);
      progress = transaction.held < before;
    }
  }

  private void pass(boolean mayHold) throws DatabaseError, StopDue {
    Journal rows = transaction.heldRows;
    transaction.heldRows = new Journal(session.backend::newCodec, session.heap);
    session.counts().unheld(transaction.held);
    transaction.held = 0;
    try (rows) {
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
    if (stopDue) {
      throw new StopDue();
    }
  }

  private void take(boolean mayHold) throws DatabaseError {
    try {
      if (!stopDue) {
        new RowPipeline(session, transaction).take(ParentsFirst.of(pending).rows(), mayHold);
      }
    } catch (StopDue due) {
      stopDue = true;
    }
    pending.clear();
    pendingBytes = 0;
  }
}
