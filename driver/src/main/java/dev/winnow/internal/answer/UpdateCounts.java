package dev.winnow.internal.answer;

import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.engine.Call;
import java.sql.Statement;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;

/** The update counts of a call's statements. */
public final class UpdateCounts {
  private final OptionalInt skipped;

  /** Takes the option {@code skippedRowCount}. */
  public UpdateCounts(OptionalInt skipped) {
    this.skipped = skipped;
  }

  /** How many rows the call's one statement wrote. */
  public long ofStatement(Call call, int rows) {
    long count = written(call, 0, rows);
    if (count != Statement.EXECUTE_FAILED || rows > 1) {
      return Math.max(0, count);
    }
    return skipped.orElseGet(
        () ->
            !call.row(0).learned().isEmpty()
                    && call.row(0).sent().insert().returnsRows()
                    && Frameworks.callerNeedsCountForKey()
                ? 1
                : 0);
  }

  /**
   * One count for each statement of a batch.
   *
   * @param rowsOf how many rows each statement has
   * @param failed whether the call threw, so that a row which is not stored must not pass for one
   */
  public long[] ofBatch(Call call, int statements, IntUnaryOperator rowsOf, boolean failed) {
    long[] counts = new long[statements];
    int from = 0;
    for (int i = 0; i < statements; i++) {
      int to = from + rowsOf.applyAsInt(i);
      long count = written(call, from, to);
      if (count == Statement.EXECUTE_FAILED && !failed) {
        count = to - from == 1 ? skipped.orElse(Statement.SUCCESS_NO_INFO) : 0;
      }
      counts[i] = count;
      from = to;
    }
    return counts;
  }

  public static int[] narrow(long[] counts) {
    int[] narrow = new int[counts.length];
    Arrays.setAll(narrow, i -> (int) counts[i]);
    return narrow;
  }

  /** The sum for these rows; EXECUTE_FAILED if none is stored. */
  private static long written(Call call, int from, int to) {
    long sum = Statement.EXECUTE_FAILED;
    for (int i = from; i < to; i++) {
      WriteResult result = call.result(i);
      if (result != null && call.stored(i)) {
        if (result.count() < 0) {
          return Statement.SUCCESS_NO_INFO;
        }
        sum = Math.max(0, sum) + result.count();
      }
    }
    return sum;
  }
}
