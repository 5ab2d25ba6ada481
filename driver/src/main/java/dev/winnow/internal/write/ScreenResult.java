package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the screen found for one batch. It is used up from the front, as the rows are settled. */
final class ScreenResult {
  private final TableRows rows;
  private final BitSet suspects;
  private @Nullable Suspects findings;
  private final TakenKeys taken;
  // The suspects, and the rows that may take their keys. No other bears on a plan.
  private final BitSet concerned;
  private final List<Runnable> undo = new ArrayList<>();
  private int next;

  /** Unless they are confirmed, every suspect is left to its insert. */
  ScreenResult(Suspects batch, boolean confirmed) {
    this.rows = batch.rows();
    this.suspects = batch.indexes();
    this.findings = confirmed ? batch : null;
    this.taken = new TakenKeys(confirmed ? batch.pickedRows() : List.of());
    this.concerned = taken.rivals(rows);
    concerned.or(suspects);
  }

  /** How many of these rows, from the first, are the next ones that it knows of. */
  int covers(TableRows offered) {
    int count = 0;
    while (count < offered.size()
        && next + count < rows.size()
        && offered.get(count).position() == rows.get(next + count).position()) {
      count++;
    }
    return count;
  }

  /** Leaves the remaining suspects to their inserts. */
  void dropFindings() {
    findings = null;
  }

  int left() {
    return rows.size() - next;
  }

  /** How many of the next rows can be settled in one go, at the most. */
  int rowsWanted() {
    int suspect = findings == null ? suspects.nextSetBit(next) : -1;
    return suspect < 0 ? left() : suspect - next + 1;
  }

  /**
   * Plans the next rows, up to a suspect that only its insert can judge.
   *
   * @param headroom how many refusals may lie before the plan's last row
   */
  WritePlan plan(int most, long headroom, ConfirmedFaults confirmedFaults) throws DatabaseError {
    undo.forEach(Runnable::run);
    undo.clear();
    BitSet refused = new BitSet();
    List<Refusal> verdicts = new ArrayList<>();
    int end = next + most;
    for (int i = concerned.nextSetBit(next); i >= 0 && i < end; i = concerned.nextSetBit(i + 1)) {
      TableRow row = rows.get(i);
      if (suspects.get(i)) {
        List<Fault> faults =
            findings == null || !ScreenCoverage.ofRow(row) ? null : findings.faults(row, taken);
        Refusal certain = faults == null ? null : confirmedFaults.verdict(faults);
        if (certain != null) {
          refused.set(i - next);
          verdicts.add(certain);
          end = verdicts.size() > headroom ? i + 1 : end;
          continue;
        }
        if (faults == null || !faults.isEmpty()) {
          if (i == next) {
            return alone(row, faults);
          }
          end = i;
          break;
        }
      }
      taken.take(row, undo);
    }
    return new WritePlan(rows.subList(next, end), refused, verdicts);
  }

  private WritePlan alone(TableRow suspect, @Nullable List<Fault> faults) {
    taken.take(suspect, undo);
    return WritePlan.trial(suspect, faults);
  }

  /**
   * Notes that the last plan's rows are settled.
   *
   * @param asPlanned false if its one row to write was refused, and so took no key
   */
  void settled(int count, boolean asPlanned) {
    if (!asPlanned) {
      undo.forEach(Runnable::run);
    }
    undo.clear();
    next += count;
  }
}
