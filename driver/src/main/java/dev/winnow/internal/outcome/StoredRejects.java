package dev.winnow.internal.outcome;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.reject.CommitStatus;
import dev.winnow.internal.reject.RecordIds;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The records that one sink has of the open transaction and of the load so far, and the rule for
 * their {@link CommitStatus}. A load lasts until its borrowing ends, or until a stop.
 */
final class StoredRejects {
  private final RejectSink sink;
  private RecordIds open = new RecordIds();
  private RecordIds committed = new RecordIds();
  private boolean checkpointed;
  private boolean cut;

  StoredRejects(RejectSink sink) {
    this.sink = sink;
  }

  RejectSink sink() {
    return sink;
  }

  void add(RejectRecord reject) {
    open.add(reject.origin().id());
    checkpointed = reject.origin().checkpoint() != null;
  }

  /** A stop has come in the open transaction, which may yet commit. */
  void cut() {
    cut = true;
    stopped();
  }

  /** Without a checkpoint the whole load is likely to be run again. */
  void stopped() {
    mark(committed, CommitStatus.COMMITTED, CommitStatus.ABANDONED, null);
    loadEnded();
  }

  void loadEnded() {
    committed = new RecordIds();
  }

  /**
   * Lets go of the transaction's records.
   *
   * @param undone the positions of rows that it took back before it ended; null if there are none
   */
  void transactionEnded(boolean commits, @Nullable LongPredicate undone) {
    if (commits) {
      boolean abandoned = cut && !checkpointed;
      mark(
          open,
          CommitStatus.TENTATIVE,
          abandoned ? CommitStatus.ABANDONED : CommitStatus.COMMITTED,
          undone);
      if (!cut && !checkpointed) {
        committed.addAll(open);
      }
    }
    open = open.isEmpty() ? open : new RecordIds();
    cut = false;
    sink.release();
  }

  private void mark(
      RecordIds ids, CommitStatus from, CommitStatus to, @Nullable LongPredicate spared) {
    try {
      if (!ids.isEmpty()) {
        sink.mark(ids, from, to, spared);
      }
    } catch (DatabaseError failure) {
      // The transaction's fate is settled, so the call must not fail for this.
      System.getLogger("dev.winnow")
          .log(
              System.Logger.Level.ERROR,
              "Rejects in %s could not be marked as %s, so a replay will take them for %s"
                  .formatted(sink.place(), to.word(), from.word()));
    }
  }
}
