package dev.winnow.cli.plan;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.journal.PlanJournal;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.wrapper.CommandKeys;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the steps that the journal does not have as finished. */
final class StepRunner {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssxxx", Locale.ROOT);

  private final Set<String> skipped = ConcurrentHashMap.newKeySet();
  private final PlanJournal journal;
  private final DatabaseOptions database;
  private final int connections;
  private final Semaphore turns;
  private final TaskRunner tasks;
  private final Terminal terminal;

  StepRunner(
      Plan plan,
      PlanJournal journal,
      int connections,
      Terminal terminal,
      boolean showValues,
      boolean json) {
    this.journal = journal;
    this.database = plan.database();
    this.connections = connections;
    this.turns = new Semaphore(connections, true);
    this.tasks =
        new TaskRunner(
            plan,
            journal,
            new CommandKeys(),
            new MessageFilter(plan),
            json,
            terminal::warn,
            showValues ? terminal::warn : whole -> {});
    this.terminal = terminal;
  }

  StepResult run(Step root, CancelScope scope) {
    try (CommandKeys keys = tasks.skippedKeys()) {
      return run(root, "", scope, null);
    }
  }

  /**
   * Runs one step.
   *
   * @param above the names of the steps above it, for the terminal
   * @param session that of the scenario that it is in, if any
   */
  private StepResult run(
      Step step, String above, CancelScope outer, @Nullable ScenarioConnection session) {
    if (skipped.contains(step.path())) {
      return StepResult.DONE;
    }
    if (journal.line(step).state().finished()) {
      step.all().forEach(tasks::restore);
      return StepResult.DONE;
    }
    if (outer.ended()) {
      return StepResult.STOPPED;
    }
    try {
      if (!step.late().enabled().get()) {
        skip(step);
        log(StepState.SKIPPED, above + step.name());
        return StepResult.DONE;
      }
      if (step.kind() == Step.Kind.CASE) {
        int chosen = step.late().choice().get();
        IntStream.range(0, step.children().size())
            .filter(i -> i != chosen)
            .mapToObj(step.children()::get)
            .forEach(this::skip);
      }
    } catch (Failure mistake) {
      StepResult failed = StepResult.failed(false, mistake.getMessage());
      note(step, StepState.FAILED, failed, Instant.now());
      return failed;
    }
    return runEnabled(step, above, outer, session);
  }

  /** What has finished in an earlier try keeps its state, and its variables. */
  private void skip(Step step) {
    for (Step each :
        step.all()
            .filter(below -> !Step.handlesError(below.path()) || below.equals(step))
            .toList()) {
      if (journal.line(each).state().finished()) {
        tasks.restore(each);
      } else if (skipped.add(each.path())) {
        note(each, StepState.SKIPPED, StepResult.DONE, Instant.now());
      }
    }
  }

  private void log(StepState state, String what) {
    terminal.say(
        "%s  %-8s %s"
            .formatted(
                TIME.format(ZonedDateTime.now(ZoneId.systemDefault())),
                StatusTree.word(state),
                what));
  }

  private StepResult runEnabled(
      Step step, String above, CancelScope outer, @Nullable ScenarioConnection session) {
    if (session == null && (step.kind() == Step.Kind.SCENARIO || step.kind() == Step.Kind.TASK)) {
      try (ScenarioConnection own = ScenarioConnection.await(database, turns, outer)) {
        return own == null ? StepResult.STOPPED : runEnabled(step, above, outer, own);
      }
    }
    Instant start = Instant.now();
    note(step, StepState.RUNNING, StepResult.DONE, start);
    String title = step.path().equals("1") ? "" : above + step.name() + " / ";
    StepResult result;
    try (CancelScope scope = outer.within(step.timeout())) {
      result =
          step.kind() == Step.Kind.TASK
              ? tasks.run(step, Objects.requireNonNull(session), scope, start)
              : children(step, title, scope, session);
      if (result.state() == StepState.STOPPED && scope.reason() != null) {
        result = result.as(StepState.FAILED, scope.reason());
      }
    }
    if (result.state() == StepState.FAILED && !outer.ended()) {
      result = handle(step, result, title, outer, session);
    }
    note(step, result.state(), result, start);
    if (step.kind() == Step.Kind.TASK) {
      log(
          result.state(),
          above
              + step.name()
              + " ("
              + StatusTree.time(Duration.between(start, Instant.now()).toMillis())
              + ")");
    }
    return result;
  }

  private StepResult children(
      Step step, String title, CancelScope scope, @Nullable ScenarioConnection session) {
    List<StepResult> failures = new CopyOnWriteArrayList<>();
    AtomicBoolean stopped = new AtomicBoolean();
    // When all children will run again anyway, there is no point in letting them finish.
    boolean letsFinish = step.restart() == Step.Restart.FAILED_CHILDREN;
    try (CancelScope siblings = scope.within(null)) {
      Consumer<Step> runChild =
          child -> {
            StepResult result = run(child, title, siblings, session);
            if (result.state() == StepState.FAILED) {
              failures.add(result);
            } else if (result.state() == StepState.STOPPED) {
              stopped.set(true);
            }
            if (failures.size() > step.maxFailedChildren() && !letsFinish) {
              siblings.end("Another step failed.");
            }
          };
      if (step.kind() == Step.Kind.PARALLEL && connections > 1) {
        runInParallel(step.children(), runChild, siblings);
      } else {
        step.children().forEach(runChild);
      }
    }
    if (failures.size() > step.maxFailedChildren()) {
      return StepResult.failed(failures.stream().allMatch(StepResult::byLimit), null);
    }
    return stopped.get() ? StepResult.STOPPED : StepResult.DONE;
  }

  private void runInParallel(List<Step> children, Consumer<Step> runChild, CancelScope siblings) {
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(children.size(), connections));
    try {
      CompletableFuture.allOf(
              children.stream()
                  .map(
                      child ->
                          CompletableFuture.runAsync(() -> runChild.accept(child), threads)
                              .whenComplete(
                                  (nothing, thrown) -> {
                                    if (thrown != null) {
                                      siblings.end("The plan cannot go on.");
                                    }
                                  }))
                  .toArray(CompletableFuture[]::new))
          .join();
    } catch (CompletionException thrown) {
      throw Failure.of(Objects.requireNonNullElse(thrown.getCause(), thrown));
    } finally {
      threads.shutdown();
    }
  }

  /** Runs the error tasks, which the step's own timeout no longer binds. */
  private StepResult handle(
      Step step,
      StepResult failure,
      String title,
      CancelScope outer,
      @Nullable ScenarioConnection session) {
    if (session == null && !step.onError().isEmpty()) {
      try (ScenarioConnection own = ScenarioConnection.await(database, turns, outer)) {
        return own == null ? failure : handle(step, failure, title, outer, own);
      }
    }
    for (Step handler : step.onError()) {
      if (!run(handler, title + "on error / ", outer, session).state().finished()) {
        return failure;
      }
    }
    return step.ignoresError() ? failure.as(StepState.IGNORED, failure.message()) : failure;
  }

  /** Without its journal a plan must not go on. */
  private void note(Step step, StepState state, StepResult result, Instant start) {
    try {
      journal.note(step, state, result.since(start));
    } catch (DatabaseError failure) {
      throw Failure.fatal(
          (result.message() == null ? "" : result.message() + "\n") + failure.message());
    }
  }
}
