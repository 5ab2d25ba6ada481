package dev.winnow.internal.checkpoint;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.engine.LoadContext;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.CheckpointPass;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.schema.TableRow;
import java.util.HashSet;
import java.util.Set;

/** Makes sure that the rows which one pass takes for loaded are neither lost nor new. */
final class RepeatChecks {
  private final LoadContext context;
  private final Checkpoint checkpoint;
  private final Set<TableId> filled = new HashSet<>();
  private boolean followsSuccess;

  /**
   * Starts before the pass's first row.
   *
   * @param followsSuccess whether an earlier borrowing from the same pool has ended well, so that
   *     this one may be its job's next part, and not its next try
   */
  RepeatChecks(LoadContext context, Checkpoint checkpoint, boolean followsSuccess) {
    this.context = context;
    this.checkpoint = checkpoint;
    this.followsSuccess = followsSuccess;
  }

  /** Comes before a row is passed over. */
  void check(TableRow row, Entry entry, CheckpointPass pass) throws DatabaseError {
    if (followsSuccess) {
      requireRetry(row, pass);
      followsSuccess = false;
    }
    TableId table = row.table().id();
    if (!filled.contains(table) && StoredAnswers.addedRow(entry)) {
      requireRows(row);
      filled.add(table);
    }
  }

  /**
   * A job's next part fails to fit the checkpoint as soon as a row differs. Where all rows are
   * alike, none ever does.
   */
  private void requireRetry(TableRow row, CheckpointPass pass) throws DatabaseError {
    boolean statesKey =
        row.table().uniqueKeys().stream().anyMatch(key -> row.key(key.space()) != null);
    if (!statesKey && pass.rowsAreAllAlike()) {
      throw checkpoint.refusal(
          "has row %d of %s from an earlier use of the connection, which ended well. Its rows are all alike and state no key, so Winnow cannot tell whether these repeat them or are new. Send the whole input before the connection goes back to its pool, or give each part a checkpoint of its own. To try it again, remove its rows and use 'winnow runs reset'."
              .formatted(row.position(), row.table().id().name()));
    }
    System.getLogger("dev.winnow")
        .log(
            System.Logger.Level.WARNING,
            "Checkpoint %s has the rows of an earlier use of the connection, and passes over those that come again. New rows need a new checkpoint."
                .formatted(checkpoint.name()));
  }

  private void requireRows(TableRow row) throws DatabaseError {
    TableId table = row.table().id();
    // A user who may only insert gets no answer.
    Boolean any = context.probes().optional(() -> checkpoint.seesRowsIn(context.backend(), table));
    if (Boolean.FALSE.equals(any)) {
      throw checkpoint.refusal(
          "has loaded row %d into %s, but that table is empty now, so the rows that it would pass over are lost. To load them again, remove any that are left in its other tables, and use a new name or 'winnow runs reset --checkpoint %s'."
              .formatted(row.position(), table.name(), checkpoint.name()));
    }
  }
}
