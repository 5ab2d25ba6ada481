package dev.winnow.cli.plan.journal;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Variables;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

  private final Map<String, Step> causes = new HashMap<>();

  private RestartRules(Map<String, JournalLine> journal) {
    this.journal = journal;
  }

  /** Decides the course of each step. With an empty journal, all start afresh. */
  static RestartRules of(Step root, Map<String, JournalLine> journal) {
    RestartRules rules = new RestartRules(journal);
    rules.decide(root, root);
    return rules;
  }

  Course course(Step step) {
    return Objects.requireNonNull(courses.get(step.path()));
  }

  /** The step whose restart type makes this one start afresh; null if none does. */
  @Nullable Step startedOverBy(Step step) {
    return causes.get(step.path());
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

      if (line == null) {
        throw refusal(plan, step, "is new since the plan ran.");
      }
      boolean task = step.kind() == Step.Kind.TASK;
      if (!line.describes(step) && (!task || line.state().finished())) {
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

  /**
   * A journal of 0.1.0 knows a variable only within the digests of its tasks. So a task that
   * differs must use no variable that an unchanged task does not vouch for.
   */
  static void requireOldVariablesUnchanged(Plan plan, Map<String, JournalLine> journal) {
    Set<String> unchanged = new HashSet<>();
    Map<String, Step> inDoubt = new LinkedHashMap<>();
    for (Step task : plan.root().all().toList()) {
      JournalLine line = journal.get(task.path());
      if (line != null && line.digestsValues()) {
        List<String> names =
            task.written().stream().flatMap(text -> Variables.namesIn(text).stream()).toList();
        if (line.describes(task)) {
          unchanged.addAll(names);
        } else {
          names.forEach(name -> inDoubt.putIfAbsent(name, task));
        }
      }
    }
    inDoubt.forEach(
        (name, task) -> {
          if (!unchanged.contains(name)) {
            throw refusal(
                plan, task, "has changed since the plan ran, or its variable " + name + " has.");
          }
        });
  }

  private static Failure refusal(Plan plan, Step step, String what) {
    return Failure.fatal(
        plan.file() + ", line " + step.line() + ": '" + step.name() + "' " + what + REMEDY);
  }

  /**
   * Decides for a step and all below it.
   *
   * @param above the nearest step above it that has a restart type
   */
  private void decide(Step step, Step above) {
    Step owner = step.restart() == Step.Restart.AS_SCENARIO ? above : step;
    Step.Restart type = owner.restart();
    if (finished(step)) {
      setAll(step, Course.KEEP);
    } else if (!journal.containsKey(step.path())) {
      setAll(step, Course.AFRESH);
    } else if (startsOver(step.kind(), type)) {
      startOver(step, owner);
    } else {
      courses.put(step.path(), Course.RESUME);
      for (Step child : step.children()) {
        if (type == Step.Restart.ALL_CHILDREN && finished(child)) {
          startOver(child, owner);
        } else {
          decide(child, owner);
        }
      }
      step.onError().forEach(handler -> setAll(handler, Course.AFRESH));
    }
  }

  private void startOver(Step step, Step cause) {
    setAll(step, Course.AFRESH);
    step.all().forEach(each -> causes.put(each.path(), cause));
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
