package dev.winnow.cli.plan.journal;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Refuses the restart of a plan that is no longer the one in the journal. */
public final class Changes {
  private static final String REMEDY =
      " Undo the change to restart, or start anew with 'winnow plan run'.";

  private Changes() {}

  /** Unfinished tasks may change, and so may limits, options and error tasks. */
  public static void check(Plan plan, Map<String, JournalLine> journal) {
    Set<String> missing = new LinkedHashSet<>(journal.keySet());
    missing.removeIf(Step::handlesError);
    for (Step step : plan.root().all().filter(each -> !Step.handlesError(each.path())).toList()) {
      JournalLine line = journal.get(step.path());
      missing.remove(step.path());
      String digest = JournalLine.digest(step);
      if (line == null) {
        throw refusal(plan, step, "is new since the plan ran.");
      }
      boolean task = step.kind() == Step.Kind.TASK;
      if (!line.digest().equals(digest) && (!task || line.state().finished())) {
        throw refusal(
            plan,
            step,
            task
                ? "has finished, and it or one of its variables has changed since."
                : "has another name, kind or restart type than the step '"
                    + line.label()
                    + "' that ran in its place.");
      }
    }
    for (String path : missing) {
      throw Failure.fatal(
          plan.file()
              + ": '"
              + Objects.requireNonNull(journal.get(path)).label()
              + "' is gone since the plan ran."
              + REMEDY);
    }
  }

  private static Failure refusal(Plan plan, Step step, String what) {
    return Failure.fatal(
        plan.file() + ", line " + step.line() + ": '" + step.name() + "' " + what + REMEDY);
  }
}
