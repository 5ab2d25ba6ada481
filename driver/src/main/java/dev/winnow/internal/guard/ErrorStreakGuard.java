package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.TableId;
import dev.winnow.internal.engine.Stop;
import dev.winnow.internal.engine.StopDue;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.schema.TableRows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Stops a process that sends a table nothing but bad rows. The count starts again with each
 * borrowing, so a job that sends small calls from a pool would otherwise never reach its limit.
 */
final class ErrorStreakGuard implements Guard {
  private static final int MAX_TABLES = 1_000;

  private record Key(String login, TableId table) {}

  // How many bad rows have come since the last good one, for the whole process.
  private static final Map<Key, Long> STREAKS = new ConcurrentHashMap<>();

  private final Subject load;
  // Of the running call.
  private final Map<TableId, Long> bad = new HashMap<>();
  private final Set<TableId> otherwiseRejected = new HashSet<>();
  private @Nullable Rejection last;

  ErrorStreakGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void beforeRows(TableRows rows) {
    bad.clear();
    otherwiseRejected.clear();
    last = null;
  }

  @Override
  public void rejected(Rejection rejection) {
    if (WholeLoadGuard.bad(rejection)) {
      bad.merge(rejection.row().table().id(), 1L, Long::sum);
      last = rejection;
    } else {
      otherwiseRejected.add(rejection.row().table().id());
    }
  }

  @Override
  public void afterRows(TableRows rows) throws DatabaseError, StopDue {
    long limit = limit(load.context().options());
    if (limit == 0 || load.seesOutcomes() || (bad.isEmpty() && STREAKS.isEmpty())) {
      return;
    }
    Map<TableId, Long> sent = new LinkedHashMap<>();
    TableRun.of(rows).forEach(run -> sent.merge(run.table(), (long) run.size(), Long::sum));
    String reason = null;
    for (Map.Entry<TableId, Long> table : sent.entrySet()) {
      long badRows = bad.getOrDefault(table.getKey(), 0L);
      if (badRows < table.getValue() && restUntried(table.getKey(), rows)) {
        // The stop is due anyway.
        if (badRows > 0) {
          extend(table.getKey(), badRows);
        }
        continue;
      }
      long streak = extend(table.getKey(), table.getValue());
      if (streak > limit && streak >= WholeLoadGuard.MIN_ROWS && !withinShare(streak)) {
        reason =
            "the last %d rows that this process has sent to %s were all bad, which is more than the limit. Check the input and the order of its columns"
                .formatted(streak, table.getKey().name());
      }
    }
    if (reason != null) {
      throw Stop.now(
          load.context(), load.transaction(), reason, last == null ? null : last.why().error());
    }
  }

  /** Whether the limit is passed, and no row of the call has shown itself to be other than bad. */
  private boolean restUntried(TableId table, TableRows rows) {
    InsertResult.Builder call = load.context().outcomes().call();
    return load.context().limits().cut() != null
        && !otherwiseRejected.contains(table)
        && TableRun.of(rows).stream()
            .noneMatch(
                run -> run.table().equals(table) && call.firstStored(run.from(), run.to()) >= 0);
  }

  /** Adds a call's rows for a table, and gives the length of its streak. */
  private long extend(TableId table, long rows) throws DatabaseError {
    if (bad.getOrDefault(table, 0L) < rows) {
      if (STREAKS.keySet().stream().anyMatch(key -> key.table().equals(table))) {
        STREAKS.remove(new Key(load.login(), table));
      }
      return 0;
    }
    if (STREAKS.size() >= MAX_TABLES) {
      STREAKS.clear();
    }
    return STREAKS.merge(new Key(load.login(), table), rows, Long::sum);
  }

  /** Whether a percentage is the only limit, and allows so many among the borrowing's rows. */
  private boolean withinShare(long streak) {
    Options options = load.context().options();
    Options.PercentLimit share = options.percentLimit();
    return share != null
        && options.errorLimit().isEmpty()
        && streak * 100.0
            <= share.percent().doubleValue() * load.context().outcomes().report().received();
  }

  /**
   * How many bad rows in a row the options tolerate; 0 if they set no limit above 0, or a window,
   * whose count outlasts borrowings anyway.
   */
  private static long limit(Options options) {
    if (options.window() != null) {
      return 0;
    }
    Options.PercentLimit share = options.percentLimit();
    return options
        .errorLimit()
        .orElse(
            share == null || share.percent().intValue() == 100 ? 0 : Math.max(1, share.minRows()));
  }
}
