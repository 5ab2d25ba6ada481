package dev.winnow.internal.ledger;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One connection's way through a checkpoint's input. The entries must come again in their order.
 * Other rows may come after the last entry, and in a transaction that has met a gap. There they may
 * be changed rows, and so commit only if something shows that they are not.
 */
public final class CheckpointPass {
  private static final int MAX_OPENERS = 10_000;

  private final Checkpoint checkpoint;
  private final ProgressParts parts;
  private final Set<Long> openers = new LinkedHashSet<>();
  private EntryPosition start = EntryPosition.START;
  private EntryCursor cursor;
  private @Nullable EntryCursor saved;
  private long lastDone;
  private boolean metGap;

  /** Takes the checkpoint's hold, and starts at its first entry. */
  public CheckpointPass(Checkpoint checkpoint, Backend session, SideSessions sessions)
      throws DatabaseError {
    this.checkpoint = checkpoint;
    this.parts = checkpoint.begin(session, sessions);
    this.cursor = new EntryCursor(parts, start, parts.end());
  }

  /** Whether all that was committed before has come again. */
  public boolean caughtUp() {
    return cursor.exhausted();
  }

  /** Whether the stored rows, as far as it looks ahead from the first, are one row many times. */
  public boolean rowsAreAllAlike() throws DatabaseError {
    return cursor.at(EntryPosition.START).comingSoon().size() == 1;
  }

  /** The entry of a row that is done; null for a row to load. */
  public @Nullable Entry match(long fingerprint, long position) throws DatabaseError {
    Entry entry = cursor.peek();
    if (entry == null) {
      return null;
    }
    // Rows that will be rolled back again may match the entries after their gap, and go past it.
    metGap |= entry.gap().present();
    if (entry.fingerprint() == fingerprint) {
      cursor.advance();
      return entry;
    }
    if (!metGap) {
      throw changed(
          "row " + position + " of this connection is not the one that came at that place");
    }
    return null;
  }

  /**
   * Whether the transaction ends with new rows that may be changed ones. They are not if they begin
   * as a transaction did that failed at this place, and include no entry that is still to come.
   */
  public boolean unconfirmed(TransactionProgress progress) throws DatabaseError {
    Entry next = progress.endsWithProgress() ? cursor.peek() : null;
    if (next == null) {
      return false;
    }
    long from = progress.afterLastPassed();
    Long opener = progress.fingerprint(from);
    if (opener == null || !next.gap().openers().contains(opener)) {
      return true;
    }
    Set<Long> toCome = cursor.comingSoon();
    boolean[] repeats = {false};
    progress.scanDone(
        (position, fingerprint, fate, answer) ->
            repeats[0] |= position >= from && toCome.contains(fingerprint));
    return repeats[0];
  }

  /** Writes the progress into the transaction, which must commit next. */
  public void save(TransactionProgress progress) throws DatabaseError {
    if (unconfirmed(progress)) {
      throw changed(
          "this transaction has new rows, and the committed row that follows them has not come again");
    }
    try {
      saved =
          new ProgressUpdate(parts, lastDone, List.copyOf(openers)).write(progress, start, cursor);
    } catch (DatabaseError failure) {
      throw checkpoint.notSaved(failure);
    }
  }

  /** What {@link #save} wrote has been rolled back, and the transaction goes on. */
  public void unsaved() {
    saved = null;
  }

  public EntryPosition place() {
    return cursor.place();
  }

  /** Goes back to a place of this transaction, as the application has. */
  public void backTo(EntryPosition place) {
    if (!place.equals(cursor.place())) {
      cursor = cursor.at(place);
    }
  }

  public void transactionEnded(TransactionProgress progress, boolean committed) {
    if (!committed) {
      backTo(start);
    } else if (saved != null) {
      cursor = saved;
    }
    if (committed && progress.lastDone() > 0) {
      lastDone = progress.lastDone();
      openers.clear();
    }
    noteOpener(
        progress,
        committed
            ? Math.max(progress.first(), progress.lastDone() + 1)
            : progress.afterLastPassed());
    start = cursor.place();
    saved = null;
    metGap = false;
  }

  private void noteOpener(TransactionProgress progress, long position) {
    try {
      Long fingerprint = progress.fingerprint(position);
      if (fingerprint != null && openers.size() < MAX_OPENERS) {
        openers.add(fingerprint);
      }
    } catch (DatabaseError unreadable) {
      // Without it a restart refuses these rows, which is the safe side.
    }
  }

  private DatabaseError changed(String sign) {
    return checkpoint.refusal(
        "does not fit this input: %s. The rows that were committed must come again unchanged and in order, on one connection and before it goes back to its pool; mend their rejects with 'winnow rejects replay'. For a new input use another name, or 'winnow runs reset'."
            .formatted(sign));
  }
}
