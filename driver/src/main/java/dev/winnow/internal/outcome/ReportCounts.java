package dev.winnow.internal.outcome;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.Report;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where every row is, for the report. A row leaves one count only by entering another. */
public final class ReportCounts implements OutcomeObserver {
  private long received;
  private long inFlight;
  private long written;
  private long rejected;
  private long ignored;
  private long rolledBack;
  private long unwritten;
  private long held;
  private long passedOver;
  private long updated;
  private long strictInserts;
  private long stops;
  // Of the open transaction's written rows, those from this many up to that many are in this
  // report.
  private long from;
  private long to = Long.MAX_VALUE;
  private final Map<RejectKind, Long> recorded = new EnumMap<>(RejectKind.class);

  private record Snapshot(
      long received,
      long written,
      long rejected,
      long ignored,
      long rolledBack,
      long unwritten,
      long held,
      long passedOver,
      long updated,
      Map<RejectKind, Long> recorded,
      long strictInserts,
      long stops)
      implements Report {
    @Override
    public long recorded(RejectKind kind) {
      return recorded.getOrDefault(kind, 0L);
    }

    @Override
    public String toString() {
      return "%d received: %d written%s, %d rejected, %d ignored, %d rolled back, %d unwritten, %d held, %d passed over; recorded %s; %d strict inserts; %d stops"
          .formatted(
              received,
              written,
              updated == 0 ? "" : " (" + updated + " as updates)",
              rejected,
              ignored,
              rolledBack,
              unwritten,
              held,
              passedOver,
              recorded,
              strictInserts,
              stops);
    }
  }

  public Report snapshot() {
    return new Snapshot(
        received,
        written,
        rejected,
        ignored,
        rolledBack,
        unwritten,
        held,
        passedOver,
        updated,
        new EnumMap<>(recorded),
        strictInserts,
        stops);
  }

  @Override
  public void received(long firstPosition, int rows) {
    received += rows;
    inFlight += rows;
  }

  @Override
  public void written(TableRows rows, WriteResult[] results) {
    inFlight -= rows.size();
    written += rows.size();
  }

  @Override
  public void updated(TableRow row, long hierarchy) {
    inFlight--;
    written++;
    updated++;
  }

  @Override
  public void held(TableRow row) {
    inFlight--;
    held++;
  }

  @Override
  public void released(long rows) {
    held -= rows;
    inFlight += rows;
  }

  @Override
  public void rejected(Rejection rejection, RejectRecord.Origin origin) {
    countRecord(rejection.kind(), rejection.counted(), 1);
  }

  @Override
  public void identical(Rejection unrecorded) {
    inFlight--;
    passedOver++;
  }

  @Override
  public void passedOver(
      TableRow row, Entry.Fate fate, @Nullable WriteResult result, boolean stored) {
    inFlight--;
    passedOver++;
  }

  @Override
  public void recalled(TableRow row) {
    written--;
    inFlight++;
  }

  @Override
  public void dropped(TableRow row, long hierarchy, boolean forGood) {
    rolledBack(1);
  }

  /**
   * The database has taken rows without storing them, or, if negative, they count as written again.
   */
  void notStored(long rows) {
    written -= rows;
    passedOver += rows;
  }

  /** Notes how many written rows the transaction has as a scope begins, or as it ends. */
  void beginsAt(long rows) {
    from = rows;
  }

  void endsAt(long rows) {
    to = rows;
  }

  boolean ended() {
    return to != Long.MAX_VALUE;
  }

  /** A rollback has taken the transaction from so many written rows to so many. */
  void rolledBack(long before, long after) {
    rolledBack(Math.max(0, Math.min(before, to) - Math.max(after, from)));
    from = Math.min(from, after);
    to = ended() ? Math.min(to, after) : to;
  }

  /** The record could not be stored, and its transaction is gone. */
  void unrecorded(Reject reject) {
    countRecord(reject.kind(), reject.counted(), -1);
  }

  void callEnded() {
    unwritten += inFlight;
    inFlight = 0;
  }

  void strictInserts(int statements) {
    strictInserts += statements;
  }

  void stopped() {
    stops++;
  }

  void reset() {
    received = inFlight = written = rejected = ignored = rolledBack = 0;
    unwritten = held = passedOver = updated = strictInserts = stops = 0;
    recorded.clear();
  }

  private void rolledBack(long rows) {
    written -= rows;
    rolledBack += rows;
  }

  private void countRecord(RejectKind kind, boolean counted, long rows) {
    recorded.merge(kind, rows, Long::sum);
    if (kind != RejectKind.ROLLED_BACK) {
      inFlight -= rows;
      rejected += counted ? rows : 0;
      ignored += counted ? 0 : rows;
    }
  }
}
