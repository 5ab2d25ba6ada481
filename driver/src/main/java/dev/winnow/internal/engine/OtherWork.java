package dev.winnow.internal.engine;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.TolerantTables;
import dev.winnow.internal.sql.SideEffect;
import dev.winnow.internal.sql.StatementWork;
import dev.winnow.internal.write.Probes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the client has done in a transaction past the engine, which a rollback and a commit must
 * respect. Statements are numbered in their order, so that those after a savepoint can be told.
 */
public final class OtherWork {
  private static final int MAX_NAMES = 500;

  /**
   * How much of it there has been.
   *
   * @param statements all that were noted
   * @param writes those that changed data or schema
   * @param obstacles those, locks, and changes of settings: all that a rollback would get wrong
   */
  record Counts(long statements, long writes, long obstacles) {}

  /** The first and the last statement that called a function. */
  private record Use(long first, long last) {}

  // Each with the first statement that wrote it.
  private final Map<String, Long> targets = new LinkedHashMap<>();
  private final Map<String, Long> dependentTargets = new LinkedHashMap<>();
  private final Map<String, Use> calls = new LinkedHashMap<>();
  private long statements;
  private long writes;
  private long obstacles;
  private boolean defersAll;

  /** Notes a statement that is about to run. */
  public void note(Command command) {
    StatementWork work = command.work();
    statements++;
    writes += command.has(SideEffect.WRITES) ? 1 : 0;
    obstacles +=
        command.has(SideEffect.WRITES) || command.has(SideEffect.CHANGES_SETTING) || work.locks()
            ? 1
            : 0;
    defersAll |= command.has(SideEffect.DEFERS_CONSTRAINTS);
    noteTables(work.targets(), targets);
    noteTables(work.dependentTargets(), dependentTargets);
    for (String function : work.calls()) {
      Use earlier = calls.get(function);
      if (earlier != null || calls.size() < MAX_NAMES) {
        calls.put(function, new Use(earlier == null ? statements : earlier.first(), statements));
      } else {
        note(Command.WRITE);
      }
    }
  }

  /** The tables that were written, as {@link StatementWork} names them, but for bookkeeping. */
  public Set<String> targets() {
    return targets.keySet();
  }

  /** Those of them with a write that may count on other rows. */
  public Set<String> dependentTargets() {
    return dependentTargets.keySet();
  }

  /** A function that a query has called, and that may have written; null if there is none. */
  public @Nullable String userFunction(Probes probes) throws DatabaseError {
    return userFunctionSince(0, probes);
  }

  /** Whether a rollback to that point would undo any of it. */
  boolean anySince(Counts earlier, Probes probes) throws DatabaseError {
    return earlier.obstacles() != obstacles
        || userFunctionSince(earlier.statements(), probes) != null;
  }

  boolean anyWrites() {
    return writes > 0;
  }

  /** Whether constraints that are usually checked at once are checked at commit. */
  boolean defersAll() {
    return defersAll;
  }

  Counts counts() {
    return new Counts(statements, writes, obstacles);
  }

  void rolledBackTo(Counts earlier) {
    statements = earlier.statements();
    writes = earlier.writes();
    obstacles = earlier.obstacles();
    targets.values().removeIf(first -> first > statements);
    dependentTargets.values().removeIf(first -> first > statements);
    calls.values().removeIf(use -> use.first() > statements);
    calls.replaceAll((function, use) -> new Use(use.first(), Math.min(use.last(), statements)));
  }

  private void noteTables(Set<String> tables, Map<String, Long> into) {
    for (String table : tables) {
      if (!into.containsKey(table) && !TolerantTables.bookkeeping(table)) {
        into.putIfAbsent(into.size() < MAX_NAMES ? table : StatementWork.UNKNOWN, statements);
      }
    }
  }

  /** The catalog is asked only now, since few transactions ever need to know. */
  private @Nullable String userFunctionSince(long statement, Probes probes) throws DatabaseError {
    List<String> names =
        calls.entrySet().stream()
            .filter(call -> call.getValue().last() > statement)
            .map(Map.Entry::getKey)
            .toList();
    return UserFunctions.among(names, probes);
  }
}
