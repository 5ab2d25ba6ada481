package dev.winnow.internal.write;

import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The next rows to settle: those to write together, and among them those that are sure to be
 * refused.
 */
final class WritePlan {
  private final int size;
  private final TableRows toWrite;
  private final BitSet refused;
  private final List<Refusal> verdicts;
  private boolean trial;
  private boolean carriedOut;
  private @Nullable List<Fault> predicted;

  /** Takes a verdict for each of the refused rows, in their order. */
  WritePlan(TableRows rows, BitSet refused, List<Refusal> verdicts) {
    this.size = rows.size();
    this.toWrite = rows.without(refused);
    this.refused = refused;
    this.verdicts = verdicts;
  }

  static WritePlan writing(TableRows rows) {
    return new WritePlan(rows, new BitSet(0), List.of());
  }

  /** A suspect on its own, with the faults that the screen expects, if it knows them. */
  static WritePlan trial(TableRow suspect, @Nullable List<Fault> predicted) {
    WritePlan plan = writing(TableRows.of(suspect));
    plan.trial = true;
    plan.predicted = predicted;
    return plan;
  }

  TableRows toWrite() {
    return toWrite;
  }

  List<Refusal> verdicts() {
    return verdicts;
  }

  /** Whether it refuses just these of its rows. */
  boolean refuses(BitSet indexes) {
    return refused.equals(indexes);
  }

  int size() {
    return size;
  }

  /** Notes that the rows to write are in the table already. */
  WritePlan carriedOut() {
    carriedOut = true;
    return this;
  }

  boolean isCarriedOut() {
    return carriedOut;
  }

  boolean trial() {
    return trial;
  }

  @Nullable List<Fault> predicted() {
    return predicted;
  }

  /** How many of the plan's rows come before one of those to write. */
  int rowsBefore(int written) {
    int index = refused.nextClearBit(0);
    for (int i = 0; i < written; i++) {
      index = refused.nextClearBit(index + 1);
    }
    return index;
  }

  /** Adds every row's outcome, once those to write are in the table. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  void addOutcomes(List<WriteResult> written, Outcomes outcomes) {
    WriteResult[] results = written.toArray(new WriteResult[0]);
    for (int i = 0; i < toWrite.size(); i++) {
      if (results[i] != WriteResult.ONE) {
        results[i].generated().forEach(toWrite.get(i)::learn);
      }
    }
    int next = 0;
    for (int i = 0, at = -1; i < verdicts.size(); i++) {
      at = refused.nextSetBit(at + 1);
      outcomes.accepted(results, next, at - i);
      outcomes.refused(verdicts.get(i));
      next = at - i;
    }
    outcomes.accepted(results, next, toWrite.size());
  }
}
