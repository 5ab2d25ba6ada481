package dev.winnow.internal.outcome;

import dev.winnow.Report;
import dev.winnow.WinnowListener;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.ledger.Entry;
import dev.winnow.internal.reject.RejectRecord;
import dev.winnow.internal.reject.RejectSink;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one record of what becomes of each row. The engine says each fact here once, and the report,
 * the rejects, the call's answer, the limits and a checkpoint all observe it.
 *
 * <p>A row is received, and then written, held, rejected or passed over. A held row is released,
 * and a written one may be recalled, dropped or rolled back. A row that has none of these when its
 * call ends is unwritten. Each has a position, counted from 1 for each borrower.
 */
public final class RowOutcomes {
  /** How far the open transaction has come, for a rollback to go back to. */
  public record Progress(long nextPosition, long written, long held) {
    /** The same, now that one of the written rows is gone. */
    public Progress lessOne() {
      return new Progress(nextPosition, written - 1, held);
    }
  }

  private final ReportCounts counts = new ReportCounts();
  // The borrowing's, then those of the scopes that are open or have rows in the transaction.
  private final List<ReportCounts> reports = new ArrayList<>(List.of(counts));
  private final InsertResult.Builder call = new InsertResult.Builder();
  private final RejectRecorder rejects;
  private final UnstoredRows unstored = new UnstoredRows();
  // The counts come first, as the others may report them.
  private OutcomeObserver[] observers;
  private UnaryOperator<RejectRecord.Origin> originStamp = UnaryOperator.identity();
  private @Nullable UUID loadId;
  private String load = "";
  private long rejectsEver;
  private long nextPosition = 1;
  private boolean skipped;
  private long written;
  private long held;

  public RowOutcomes(RejectSink sink, List<WinnowListener> listeners) {
    this.rejects = new RejectRecorder(sink, listeners, counts);
    this.observers = new OutcomeObserver[] {counts, call, rejects};
  }

  public void addObserver(OutcomeObserver observer) {
    observers = Arrays.copyOf(observers, observers.length + 1);
    observers[observers.length - 1] = observer;
  }

  public void removeObserver(OutcomeObserver observer) {
    observers =
        Arrays.stream(observers)
            .filter(other -> !other.equals(observer))
            .toArray(OutcomeObserver[]::new);
  }

  /** Whether the borrowing has left out a row, in this pass or before a restart. */
  public boolean hasSkipped() {
    return skipped;
  }

  /** Lets a checkpoint say which of its commits each reject belongs to. */
  public void stampOrigins(UnaryOperator<RejectRecord.Origin> stamp) {
    originStamp = stamp;
  }

  public RejectRecorder rejects() {
    return rejects;
  }

  public InsertResult.Builder call() {
    return call;
  }

  public Report report() {
    return counts.snapshot();
  }

  /** Begins a report of the rows from now on. */
  public ReportCounts beginReport() {
    ReportCounts report = new ReportCounts();
    report.beginsAt(written);
    reports.add(report);
    addObserver(report);
    return report;
  }

  /** Later rows are not in it, but a rollback of its own still is. */
  public void endReport(ReportCounts report) {
    report.callEnded();
    report.endsAt(written);
    removeObserver(report);
    if (written == 0) {
      reports.remove(report);
    }
  }

  public Progress progress() {
    return new Progress(nextPosition, written, held);
  }

  /** Gives the position of the first of the rows. */
  public long recordReceived(int rows) {
    long first = nextPosition;
    nextPosition += rows;
    tell(observer -> observer.received(first, rows));
    return first;
  }

  public void recordWritten(TableRows rows, WriteResult[] results) {
    if (rows.alike()) {
      countWritten(rows.first(), rows.size());
    } else {
      rows.forEach(row -> countWritten(row, 1));
    }
    for (OutcomeObserver observer : observers) {
      observer.written(rows, results);
    }
    for (int i = 0; i < results.length; i++) {
      if (unstored.add(rows.get(i), results[i])) {
        countUnstored(1);
      }
    }
  }

  /** Whether a row that the database took is in the counts of written rows. */
  public boolean countsAsWritten(TableRow row) {
    return !unstored.contains(row);
  }

  public void recordUpdated(TableRow row, long hierarchy) {
    countWritten(row, 1);
    tell(observer -> observer.updated(row, hierarchy));
  }

  public void recordHeld(TableRow row) {
    held++;
    tell(observer -> observer.held(row));
  }

  /** All held rows are about to be tried again, or given up. */
  public void recordReleased() {
    release(held);
  }

  public void recordRejected(Rejection rejection) {
    skipped = true;
    RejectRecord.Origin origin = nextOrigin();
    tell(observer -> observer.rejected(rejection, origin));
  }

  public void recordIdentical(Rejection unrecorded) {
    skipped = true;
    tell(observer -> observer.identical(unrecorded));
  }

  public void recordPassedOver(
      TableRow row, Entry.Fate fate, @Nullable WriteResult result, boolean stored) {

    skipped |= !stored;
    tell(observer -> observer.passedOver(row, fate, result, stored));
  }

  public void recordRecalled(TableRow row) {
    countWritten(row, -1);
    tell(observer -> observer.recalled(row));
  }

  public void recordDropped(TableRow row, long hierarchy, boolean forGood) {
    countWritten(row, -1);
    tell(observer -> observer.dropped(row, hierarchy, forGood));
  }

  /** The errors since then stay counted and recorded. */
  public void recordRolledBackTo(Progress earlier) {
    long rows = written - earlier.written();
    reports.forEach(report -> report.rolledBack(written, earlier.written()));
    written = earlier.written();
    tell(observer -> observer.rolledBackTo(earlier.nextPosition(), rows));
    release(Math.max(0, held - earlier.held()));
  }

  public void recordSettled() {
    tell(OutcomeObserver::settled);
  }

  public void recordCut(long hierarchy) {
    tell(observer -> observer.cutAt(hierarchy));
    release(held);
  }

  public void recordTransactionEnd(boolean committed) {
    release(held);
    long rows = written;
    written = 0;
    unstored.clear();
    reports.forEach(report -> report.rolledBack(committed ? 0 : rows, 0));
    reports.removeIf(ReportCounts::ended);
    tell(observer -> observer.transactionEnded(committed, rows));
  }

  /** A stop has been raised. */
  public void recordStop() {
    tellReports(ReportCounts::stopped);
    rejects.stopped();
  }

  public void recordStrictInserts(int statements) {
    tellReports(report -> report.strictInserts(statements));
  }

  /** The rows that the call did not get to are unwritten. The listeners hear of it all now. */
  public void endCall() {
    tellReports(ReportCounts::callEnded);
    rejects.notifyListeners();
  }

  public void restartReport() {
    counts.reset();
  }

  /** Starts the report and the positions anew, between transactions. */
  public void reset() {
    restartReport();
    nextPosition = 1;
    skipped = false;
  }

  private void release(long rows) {
    if (rows > 0) {
      held -= rows;
      tell(observer -> observer.released(rows));
    }
  }

  private void countWritten(TableRow row, int change) {
    if (change < 0 && unstored.contains(row)) {
      countUnstored(-1);
    }
    written += change;
    RowSource source = row.sent().source();
    if (source != null) {
      source.feed().countWritten(change);
    }
  }

  private void countUnstored(int change) {
    written -= change;
    tellReports(report -> report.notStored(change));
  }

  private void tellReports(Consumer<ReportCounts> event) {
    for (ReportCounts report : reports) {
      if (!report.ended()) {
        event.accept(report);
      }
    }
  }

  private void tell(Consumer<OutcomeObserver> event) {
    for (OutcomeObserver observer : observers) {
      event.accept(observer);
    }
  }

  private RejectRecord.Origin nextOrigin() {
    if (loadId == null) {
      loadId = UUID.randomUUID();
      load = loadId.toString();
    }
    // Counted on from a random one, so that the reject table's index grows at one place.
    UUID id =
        new UUID(loadId.getMostSignificantBits(), loadId.getLeastSignificantBits() + ++rejectsEver);
    return originStamp.apply(
        new RejectRecord.Origin(id.toString(), load, ZoneId.systemDefault().getId(), null, null));
  }
}
