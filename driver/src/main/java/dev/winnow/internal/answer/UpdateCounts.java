package dev.winnow.internal.answer;

import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.schema.TableRow;
import java.sql.Statement;
import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;

/** Spells the counts of a call's statements as JDBC has them. */
public final class UpdateCounts {
  private UpdateCounts() {}

  /**
   * How many rows the call's one statement wrote.
   *
   * @param skipped the option {@code skippedRowCount}
   */
  public static long ofStatement(InsertResult result, OptionalInt skipped) {
    if (result.size() > 1 || result.stored(0)) {
      return Math.max(0, result.updateCount(0, result.size(), 0));
    }
    TableRow row = result.row(0);
    boolean keyAwaited = !row.learned().isEmpty() && row.sent().insert().returnsRows();
    return skipped.orElseGet(
        () ->
            (keyAwaited && Frameworks.callerNeedsCountForKey()) || Frameworks.callerChecksCount()
                ? 1
                : 0);
  }

  /**
   * One count for each statement of a batch. After a failure, a row that is not stored must not
   * pass for one.
   *
   * @param rowsOf how many rows each statement has
   */
  public static long[] ofBatch(
      InsertResult result, int statements, IntUnaryOperator rowsOf, OptionalInt skipped) {
    long[] counts = new long[statements];
    int from = 0;
    for (int i = 0; i < statements; i++) {
      int to = from + rowsOf.applyAsInt(i);
      counts[i] =
          result.failure() != null && !result.anyStored(from, to)
              ? Statement.EXECUTE_FAILED
              : result.updateCount(from, to, skipped.orElse(Statement.SUCCESS_NO_INFO));
      from = to;
    }
    return counts;
  }

  public static int[] narrow(long[] counts) {
    int[] narrow = new int[counts.length];
    Arrays.setAll(narrow, i -> (int) counts[i]);
    return narrow;
  }
}
