package dev.winnow.internal.engine;

import dev.winnow.Reject;
import dev.winnow.RejectKind;
import dev.winnow.Report;
import java.util.EnumMap;
import java.util.Map;

/** Where every row is. A row leaves one count only by entering another. */
final class Counts {
  private long received;
  private long inFlight;
  private long written;
  private long rejected;
  private long ignored;
  private long rolledBack;
  private long unwritten;
  private long held;
  private long passedOver;
  private long strictInserts;
  private long stops;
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
      return "%d received: %d written, %d rejected, %d ignored, %d rolled back, %d unwritten, %d held, %d passed over; recorded %s; %d strict inserts; %d stops"
          .formatted(
              received,
              written,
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

  Report snapshot() {
    return new Snapshot(
        received,
        written,
        rejected,
        ignored,
        rolledBack,
        unwritten,
        held,
        passedOver,
        new EnumMap<>(recorded),
        strictInserts,
        stops);
  }

  void received(int rows) {
    received += rows;
    inFlight += rows;
  }

  void written() {
    inFlight--;
    written++;
  }

  /** A written row turned out to be bad, and is to be judged again. */
  void recalled() {
    written--;
    inFlight++;
  }

  void rolledBack(long rows) {
    written -= rows;
    rolledBack += rows;
  }

  void held() {
    inFlight--;
    held++;
  }

  void passedOver() {
    inFlight--;
    passedOver++;
  }

  /** Held rows are to be tried again, or given up when the call ends. */
  void unheld(long rows) {
    held -= rows;
    inFlight += rows;
  }

  void recorded(Reject reject) {
    move(reject, 1);
  }

  /** The record could not be stored, and its transaction is gone. */
  void unrecorded(Reject reject) {
    move(reject, -1);
  }

  /** The rows that a call did not get to, or did not try, are unwritten. */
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

  private void move(Reject reject, long rows) {
    recorded.merge(reject.kind(), rows, Long::sum);
    if (reject.kind() != RejectKind.ROLLED_BACK) {
      inFlight -= rows;
      rejected += reject.counted() ? rows : 0;
      ignored += reject.counted() ? 0 : rows;
    }
  }
}
