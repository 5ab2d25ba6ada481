package dev.winnow.internal.session;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.Link;
import dev.winnow.internal.schema.Table;
import java.util.List;

/**
 * One statement whose rows are too many for memory, and so come in parts: a COPY or a LOAD DATA. It
 * succeeds or fails as a whole, and its counts are final after its last part. Close it in any case.
 */
public final class RowStream implements AutoCloseable {

  private final SessionStates states;

  private final Table table;
  private final RowSource.Feed feed;
  // False inside a transaction of Winnow's that has other statements too.
  private final boolean endsOwnTransaction;
  private final List<WinnowListener> listeners;
  private final WinnowListener lateParents =
      new WinnowListener() {
        @Override
        public void onReject(Reject reject) {
          noteLateParent(reject);
        }
      };

  // What the feed's count of written rows lacks: a restart adds some, and a trigger takes some.
  private long correction;
  private long lateParentLine;
  private boolean tookAny;

  RowStream(SessionStates states, List<WinnowListener> listeners, Table table, String source) {

    this.states = states;

    this.listeners = listeners;
    this.table = table;
    this.feed = new RowSource.Feed(source);
    this.endsOwnTransaction = !states.ownsTransaction();
    listeners.add(lateParents);
  }

  /** What the source of each row must name. */
  public RowSource.Feed feed() {
    return feed;
  }

  /** Takes the next rows, at least one. After a failure, call {@link #failed}. */
  public InsertResult add(RowBatch part, boolean last) throws DatabaseError {
    try {
      return take(part, last);
    } catch (DatabaseError failure) {
      // Under auto-commit a script may go on with the children.
      if (failure.state().equals(SqlStates.STOPPED) && !last && !states.active()) {
        states.load().context().skippedKeys().leftUnread(table);
      }
      throw failure;
    }
  }

  private InsertResult take(RowBatch part, boolean last) throws DatabaseError {
    if (lateParentLine > 0 && part.row(0).oneOfSeveral()) {
      throw DatabaseError.tooLarge(
          "The row on line %d points to a row of %s that has not come yet, and this COPY is too long for Winnow to wait for it. Winnow stored none of its rows. Sort parents first, or set orphanRowHandling=hold."
              .formatted(lateParentLine, table.id().name()));
    }

    InsertResult result =
        states
            .insert(
                part,
                (last && endsOwnTransaction ? Arrival.LAST : Arrival.MORE).as(Arrival.Form.BULK))
            .orThrow();
    tookAny |= result.tookAny();
    for (int i = 0; i < result.size(); i++) {
      WriteResult written = result.result(i);
      if (written != null && result.stored(i)) {
        correction += (result.passedOver(i) ? 1 : 0) - (written.count() == 0 ? 1 : 0);
      }
    }
    // No child can come before the transaction ends, so the part's keys need not be kept.
    if (states.ownsTransaction() && endsOwnTransaction && !table.selfLinked()) {
      try (ClientCall ending = states.beginCall()) {
        states.completeOpenGroups();
      }
    }
    return result;
  }

  /** The rows that are in the table, held ones among them once they have been written. */
  public long stored() {
    return Math.max(0, feed.written() + correction);
  }

  /** Undoes the statement, which has failed in a part or between two. */
  public void failed(DatabaseError failure) throws DatabaseError {
    try (ClientCall ending = states.beginCall()) {
      close();
      if (tookAny) {
        states.statementFailed(failure);
      }
    }
  }

  /** Rolls back the stream's own transaction, if its last part has not come. */
  @Override
  public void close() throws DatabaseError {
    listeners.remove(lateParents);
    if (endsOwnTransaction) {
      try (ClientCall ending = states.beginCall()) {
        states.rollBackOwn();
      }
    }
  }

  /** A row whose parent comes later in the same statement is no orphan, but a part cannot wait. */
  private void noteLateParent(Reject reject) {
    RowSource source = reject instanceof RejectRecord record ? record.source() : null;
    if (lateParentLine == 0
        && source != null
        && reject.kind() == RejectKind.ORPHAN
        && table.constraints().stream()
            .filter(Link::self)
            .anyMatch(
                link -> reject.errorFields().contains(String.join(",", link.child().names())))) {
      lateParentLine = source.line();
    }
  }
}
