package dev.winnow.internal.write;

import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.schema.TableRow;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The next rows to settle: those to write together, and among them those that are sure to be
 * refused.
 */
final class WritePlan {
  private final List<TableRow> toWrite;
  // One for each row; null for a row to write.
  private final List<Outcome.@Nullable Refused> verdicts;
  private boolean trial;
  private boolean carriedOut;
  private @Nullable List<Fault> predicted;

  WritePlan(int size) {
    this.toWrite = new ArrayList<>(size);
    this.verdicts = new ArrayList<>(size);
  }

  private WritePlan(List<TableRow> rows) {
    this.toWrite = rows;
    this.verdicts = Collections.nCopies(rows.size(), null);
  }

  static WritePlan writing(List<TableRow> rows) {
    return new WritePlan(rows);
  }

  /** A suspect on its own, with the faults that the screen expects, if it knows them. */
  static WritePlan trial(TableRow suspect, @Nullable List<Fault> predicted) {
    WritePlan plan = new WritePlan(List.of(suspect));
    plan.trial = true;
    plan.predicted = predicted;
    return plan;
  }

  void write(TableRow row) {
    toWrite.add(row);
    verdicts.add(null);
  }

  void refuse(Outcome.Refused why) {
    verdicts.add(why);
  }

  List<TableRow> toWrite() {
    return toWrite;
  }

  int size() {
    return verdicts.size();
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
    int index = 0;
    for (int left = written; verdicts.get(index) != null || left-- > 0; ) {
      index++;
    }
    return index;
  }

  /** Every row's outcome, once those to write are in the table. */
  List<Outcome> outcomes(List<WriteResult> results) {
    List<Outcome> outcomes = new ArrayList<>(verdicts.size());
    int next = 0;
    for (Outcome.Refused verdict : verdicts) {
      if (verdict != null) {
        outcomes.add(verdict);
        continue;
      }
      WriteResult written = results.get(next);
      if (!written.generated().isEmpty()) {
        written.generated().forEach(toWrite.get(next)::learn);
      }
      outcomes.add(new Outcome.Accepted(written));
      next++;
    }
    return outcomes;
  }
}
