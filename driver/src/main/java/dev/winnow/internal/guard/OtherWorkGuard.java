package dev.winnow.internal.guard;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.options.Options;
import dev.winnow.internal.outcome.Rejection;
import dev.winnow.internal.sql.StatementWork;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a skipped row from committing beside other work, unless a load was declared. Nothing has
 * told such a program that a row can be missing, so its other writes may count on every one.
 */
final class OtherWorkGuard implements Guard {
  private final Subject load;

  private @Nullable SkippedRow first;

  OtherWorkGuard(Subject load) {
    this.load = load;
  }

  @Override
  public void rejected(Rejection rejection) {
    Options options = load.context().options();
    if ((first == null || rejection.row().position() < first.position())
        && !options.declared()
        && !options.allowsDependentWrites()) {
      first = SkippedRow.of(rejection, load.context());
    }
  }

  @Override
  public void beforeCommit() throws DatabaseError {
    String work =
        first == null ? null : describe(load.transaction().otherWork().dependentTargets(), load);
    if (first != null && work != null) {
      throw DatabaseError.refused(
              "Winnow left out %s, and the transaction also %s, which may count on that row. So it was rolled back. If this work is a load, declare it with a limit such as stopOnErrors=100, in a scope or the URL. If it is not, set tolerate=none."
                  .formatted(first.text(), work))
          .losingTransaction();
    }
  }

  @Override
  public void rolledBackTo(long position) {
    first = first != null && first.position() >= position ? null : first;
  }

  @Override
  public void transactionEnded(boolean committed) {
    first = null;
  }

  /** Words a write to one of these tables, or else a call that may write; null if there is none. */
  static @Nullable String describe(Set<String> tables, Subject load) throws DatabaseError {
    if (!tables.isEmpty()) {
      String table = tables.iterator().next();
      return table.equals(StatementWork.UNKNOWN) ? "holds another write" : "writes to " + table;
    }
    String function = load.transaction().otherWork().userFunction(load.context().probes());
    return function == null ? null : "calls the function " + function;
  }
}
