package dev.winnow.cli.plan.journal;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Decides whether a plan may restart, and what then runs, from the plan and the journal alone. */
final class RestartRules {
  private static final String REMEDY =
      " Undo the change to restart, or start anew with 'winnow plan run'.";

  /** What becomes of a step. */
  enum Course {
    /** It has finished, and does not run. */
    KEEP,
    /** It goes on: a scenario in its session, a load from its checkpoint. */
    RESUME,
    AFRESH
  }

  private final Map<String, JournalLine> journal;
  private final Map<String, Course> courses = new LinkedHashMap<>();

  private RestartRules(Map<String, JournalLine> journal) {
    this.journal = journal;
  }

  /** The course of each step by its path. With an empty journal, all start afresh. */
  static Map<String, Course> courses(Step root, Map<String, JournalLine> journal) {
    RestartRules rules = new RestartRules(journal);
    rules.decide(root, Step.Restart.AS_SCENARIO);
    return rules.courses;
  }

  /**
   * Refuses a plan that is no longer the journal's. Unfinished tasks may change, and so may limits,
   * options and error tasks.
   */
  static void requireUnchanged(Plan plan, Map<String, JournalLine> journal) {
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
          "%s: '%s' is gone since the plan ran.%s"
              .formatted(plan.file(), Objects.requireNonNull(journal.get(path)).label(), REMEDY));
    }
  }

  private static Failure refusal(Plan plan, Step step, String what) {
    return Failure.fatal(
        plan.file() + ", line " + step.line() + ": '" + step.name() + "' " + what + REMEDY);
  }

  private void decide(Step step, Step.Restart ofScenario) {
    Step.Restart type = step.restart() == Step.Restart.AS_SCENARIO ? ofScenario : step.restart();
    if (finished(step)) {
      setAll(step, Course.KEEP);
    } else if (!journal.containsKey(step.path()) || startsOver(step.kind(), type)) {
      setAll(step, Course.AFRESH);
    } else {
      courses.put(step.path(), Course.RESUME);
      for (Step child : step.children()) {
        if (type == Step.Restart.ALL_CHILDREN && finished(child)) {
          setAll(child, Course.AFRESH);
        } else {
          decide(child, type);
        }
      }
      step.onError().forEach(handler -> setAll(handler, Course.AFRESH));
    }
  }

  /**
   * A serial step's first children may undo what a later one has done, so that one cannot go on
   * from its failure. A parallel step's children are independent, and each keeps its own restart
   * type.
   */
  private static boolean startsOver(Step.Kind kind, Step.Restart type) {
    return (kind == Step.Kind.SERIAL && type == Step.Restart.ALL_CHILDREN)
        || type == Step.Restart.NEW_SESSION
        || (kind == Step.Kind.TASKS && type == Step.Restart.FAILED_STEP);
  }

  /**
   * A kill can fall between the commit of a step's last task and the note of the step's own end.
   */
  private boolean finished(Step step) {
    JournalLine line = journal.get(step.path());
    return line != null
        && (line.state().finished()
            || (line.state() == StepState.RUNNING
                && !step.children().isEmpty()
                && step.children().stream().allMatch(this::finished)));
  }

  private void setAll(Step step, Course course) {
    step.all().forEach(each -> courses.put(each.path(), course));
  }
}
