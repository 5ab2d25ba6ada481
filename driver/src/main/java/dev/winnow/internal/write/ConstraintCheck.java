package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.KeyChecks.Constraint;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.TableId;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Has the database check deferred constraints now. It names them, so that a user's deferred
 * triggers still run once, at the commit.
 */
public record ConstraintCheck(Probes probes) {
  private static final String SAVEPOINT = "winnow_check";

  // A commit has no time limit, and does not mind that a constraint has been dropped or renamed.
  private static final Set<String> NO_ANSWER = Set.of("57014", "42704", "3F000", "42501");

  private enum Answer {
    HOLDS,
    BROKEN,
    UNKNOWN
  }

  /**
   * Those that would fail a commit.
   *
   * @param mayStayImmediate whether they need not be deferred again if all hold, which spares the
   *     commit a second check
   */
  public Set<Constraint> broken(Collection<Constraint> constraints, boolean mayStayImmediate)
      throws DatabaseError {
    Set<Constraint> broken = new LinkedHashSet<>();
    Answer ofAll = constraints.isEmpty() ? Answer.HOLDS : ask(names(constraints), mayStayImmediate);
    for (Constraint each : ofAll == Answer.HOLDS ? List.<Constraint>of() : constraints) {
      if ((constraints.size() == 1 ? ofAll : ask(names(List.of(each)), false)) == Answer.BROKEN) {
        broken.add(each);
      }
    }
    return broken;
  }

  /** Whether all would hold once the deferred triggers have run. What those do is undone. */
  public boolean triggersMend() throws DatabaseError {
    return Boolean.TRUE.equals(
        probes.attempt(
            () -> ask("ALL", false) == Answer.HOLDS,
            error -> !probes.dialect().endsTransaction(error)));
  }

  /** From now on each write is checked at once. False if the rows so far do not allow that. */
  boolean makeImmediate(Collection<Constraint> constraints) throws DatabaseError {
    return ask(names(constraints), true) == Answer.HOLDS;
  }

  private Answer ask(String names, boolean keep) throws DatabaseError {
    Answer answer = Answer.HOLDS;
    probes.backend().savepoint(SAVEPOINT);
    try {
      probes.backend().execute(Sql.of("SET CONSTRAINTS " + names + " IMMEDIATE"));
    } catch (DatabaseError error) {
      answer = NO_ANSWER.contains(error.state()) ? Answer.UNKNOWN : Answer.BROKEN;
      if (answer == Answer.BROKEN && !error.state().startsWith("23")) {
        throw error;
      }
    }
    // Once this savepoint is released, no rollback to an earlier one defers the constraints again.
    if (answer != Answer.HOLDS || !keep) {
      probes.backend().rollBackTo(SAVEPOINT);
      probes.backend().release(SAVEPOINT);
    }
    return answer;
  }

  private String names(Collection<Constraint> constraints) {
    return constraints.stream()
        .map(each -> probes.dialect().quote(new TableId(each.table().schema(), each.name())))
        .collect(Collectors.joining(", "));
  }
}
