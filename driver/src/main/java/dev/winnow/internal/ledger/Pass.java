package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way through a checkpoint's input. The entries must come again in their order.
 * Other rows may come only in a gap, and after the last entry.
 */
public final class Pass {
  private final Checkpoint checkpoint;
  private final Parts parts;
  private final EntryCursor cursor;
  private Place start = Place.START;
  private Splice.@Nullable Result saved;
  private long lastDone;

  Pass(Checkpoint checkpoint, Parts parts) throws DatabaseError {
    this.checkpoint = checkpoint;
    this.parts = parts;
    this.cursor = new EntryCursor(parts, start, parts.end());
  }

  /** Whether all that was committed before has come again. */
  public boolean caughtUp() {
    return cursor.exhausted();
  }

  /** The entry of a row that is done; null for a row to load. */
  public @Nullable Entry match(long fingerprint, long position) throws DatabaseError {
    Entry entry = cursor.peek();
    if (entry == null) {
      return null;
    }
    if (entry.fingerprint() == fingerprint) {
      cursor.advance();
      return entry;
    }
    // Nothing will confirm the rows of such a gap before they commit, as the next entry would.
    if (entry.gap() == Entry.Gap.NONE
        || (entry.gap() == Entry.Gap.BETWEEN_COMMITS && cursor.comesSoon(fingerprint))) {
      throw changed(
          "row " + position + " of this connection is not the one that came at that place");
    }
    return null;
  }

  /**
   * Whether the trail ends with new rows that may be changed ones, since an entry that was in their
   * transaction has not followed them.
   */
  public boolean unconfirmed(Trail trail) throws DatabaseError {
    Entry next = trail.endsWithProgress() ? cursor.peek() : null;
    return next != null && next.gap() != Entry.Gap.BETWEEN_COMMITS;
  }

  /** Writes the trail into the transaction, which must commit next. */
  public void save(Trail trail) throws DatabaseError {
    if (unconfirmed(trail)) {
      throw changed(
          "a row that was committed with this transaction's earlier ones has not come again");
    }
    try {
      saved = new Splice(parts, lastDone).write(trail, start, cursor.place(), cursor.end());
    } catch (DatabaseError failure) {
      RowError refusal = checkpoint.tables().progress().dialect().rowError(failure);
      boolean overtaken = refusal != null && refusal.code() == ErrorCode.DUPLICATE_KEY;
      throw (overtaken ? checkpoint.inUse() : failure).losingTransaction();
    }
  }

  public Place place() {
    return cursor.place();
  }

  /** Goes back to a place of this transaction, as the application has. */
  public void backTo(Place place) {
    if (!place.equals(cursor.place())) {
      cursor.reset(place, cursor.end());
    }
  }

  public void transactionEnded(Trail trail, boolean committed) {
    if (!committed) {
      backTo(start);
    } else if (saved != null) {
      cursor.reset(saved.place(), saved.end());
    }
    lastDone = committed ? Math.max(lastDone, trail.lastDone()) : lastDone;
    start = cursor.place();
    saved = null;
  }

  private DatabaseError changed(String sign) {
    return checkpoint.refusal(
        "does not fit this input: "
            + sign
            + ". The rows that were committed must come again unchanged and in order, on one connection; mend their rejects with 'winnow rejects replay'. For a new input use another name, or 'winnow runs reset'.");
  }
}
