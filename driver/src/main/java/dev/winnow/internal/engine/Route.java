package dev.winnow.internal.engine;

import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.hierarchy.Hierarchies;
import dev.winnow.internal.schema.TableRow;
import dev.winnow.internal.schema.TableRows;
import dev.winnow.internal.write.Offer;
import dev.winnow.internal.write.Outcomes;
import dev.winnow.internal.write.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the next rows go, and which of them are written. It stays right as long as all of those are
 * accepted.
 *
 * @param placements by row; null for roots
 * @param untried by their indexes, the rows that are not offered to the writer
 */
record Route(
    TableRows rows,
    @Nullable List<Hierarchies.Placement> placements,
    NavigableMap<Integer, Unwritten> untried,
    Offer offer) {
  /** Rows that are settled together. */
  sealed interface Step {}

  /**
   * Rows that follow each other, and are in their table.
   *
   * @param placements by row; null for roots
   */
  @SuppressWarnings("ArrayRecordComponent") // It is read for each row, several times over.
  record Written(
      TableRows rows, @Nullable List<Hierarchies.Placement> placements, WriteResult[] results)
      implements Step {
    Hierarchies.Placement placement(int index) {
      return placements == null ? Hierarchies.Placement.ROOT : placements.get(index);
    }
  }

  /**
   * A row that is not in its table.
   *
   * @param refusal null if it lies past the cut
   * @param pointsPastCut whether it needs a row that was not written, so that the cut moves up to
   *     it
   */
  record Unwritten(
      TableRow row,
      Hierarchies.Placement placement,
      @Nullable Refusal refusal,
      boolean pointsPastCut)
      implements Step {}

  /**
   * The first rows, as far as these outcomes settle them.
   *
   * @param triedSteps how many there are up to the last that has an outcome
   */
  record Steps(List<Step> all, int triedSteps, int rows) {}

  Steps steps(Outcomes outcomes) {
    List<Step> steps = new ArrayList<>();
    int tried = 0;
    int row = 0;
    int next = 0;
    while (row < rows.size()) {
      Map.Entry<Integer, Unwritten> passed = untried.ceilingEntry(row);
      int offered = (passed == null ? rows.size() : passed.getKey()) - row;
      if (passed != null && offered == 0) {
        steps.add(passed.getValue());
        row++;
        continue;
      }
      if (next == outcomes.size()) {
        break;
      }
      int count = Math.max(1, Math.min(offered, outcomes.nextRefused(next) - next));
      List<Hierarchies.Placement> own =
          placements == null ? null : placements.subList(row, row + count);
      Refusal refusal = outcomes.refusal(next);
      steps.add(
          refusal == null
              ? new Written(
                  rows.subList(row, row + count), own, outcomes.results(next, next + count))
              : new Unwritten(
                  rows.get(row),
                  own == null ? Hierarchies.Placement.ROOT : own.get(0),
                  refusal,
                  false));
      tried = steps.size();
      row += count;
      next += count;
      // A refusal may have moved the cut, or rejected a parent, so what follows is routed again.
      if (refusal != null && next == outcomes.size()) {
        break;
      }
    }
    return new Steps(steps, tried, row);
  }
}
