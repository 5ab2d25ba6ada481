package dev.winnow.internal.checkpoint;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.Checkpoint;
import dev.winnow.internal.ledger.Receipts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Notices rows that a procedure has committed without their progress, and that would load again.
 * Before a procedure runs, a mark goes into the transaction, and saving the progress takes it out.
 * So a mark that outlasts its transaction shows such a commit.
 */
final class UnseenCommits {
  private static final String MARK = "unseen-";
  private static final Pattern MAY_CALL = Pattern.compile("(?i)\\b(call|exec|execute)\\b");

  private final Checkpoint checkpoint;
  private final Backend session;
  private final List<String> marks = new ArrayList<>();
  private boolean marked;
  private boolean mustLook = true;

  UnseenCommits(Checkpoint checkpoint, Backend session) {
    this.checkpoint = checkpoint;
    this.session = session;
  }

  /** Comes before a statement in a transaction that holds rows. */
  void beforeStatement(String sql) throws DatabaseError {
    if (!marked && MAY_CALL.matcher(sql).find()) {
      String id = MARK + UUID.randomUUID().toString().substring(MARK.length());
      checkpoint.add(session, new Receipts.Receipt(id, Set.of(), Set.of(), null, 0, 0));
      marks.add(id);
      marked = true;
    }
  }

  /** A rollback to a savepoint may have taken the mark. */
  void rolledBackTo() {
    marked = false;
  }

  void progressSaved() throws DatabaseError {
    for (String id : marks) {
      checkpoint.removeReceipt(session, id);
    }
  }

  void transactionEnded(boolean committed) {
    mustLook |= !committed && !marks.isEmpty();
    marks.clear();
    marked = false;
  }

  /** Comes before rows, which may be ones that were committed so. */
  void requireNone() throws DatabaseError {
    if (mustLook
        && checkpoint.receipts(session).all().stream().anyMatch(r -> r.id().startsWith(MARK))) {
      throw checkpoint.refusal(
          "lacks rows that a procedure has committed, so they would load twice. Remove the loaded rows, reset it with 'winnow runs reset', and commit before calling the procedure.");
    }
    mustLook = false;
  }
}
