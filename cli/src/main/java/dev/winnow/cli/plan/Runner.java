package dev.winnow.cli.plan;

import dev.winnow.cli.Failure;
import dev.winnow.cli.Terminal;
import dev.winnow.internal.backend.DatabaseError;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the steps that the journal does not have as finished. */
final class Runner {
  private final Journal journal;
  private final Pool pool;
  private final Tasks tasks;
  private final Terminal terminal;

  Runner(Journal journal, Pool pool, Tasks tasks, Terminal terminal) {
    this.journal = journal;
    this.pool = pool;
    this.tasks = tasks;
    this.terminal = terminal;
  }

  Ending run(Step root, Scope scope) {
    return run(root, "", scope, null);
  }

  /**
   * Runs one step.
   *
   * @param above the names of the steps above it, for the terminal
   * @param session that of the scenario that it is in, if any
   */
  private Ending run(Step step, String above, Scope outer, Pool.@Nullable Session session) {
    if (journal.line(step).state().finished()) {
      return Ending.DONE;
    }
    if (outer.ended()) {
      return Ending.STOPPED;
    }
    if (session == null && (step.kind() == Step.Kind.SCENARIO || step.kind() == Step.Kind.TASK)) {
      try (Pool.Session own = pool.session(outer)) {
        return own == null ? Ending.STOPPED : run(step, above, outer, own);
      }
    }
    Instant start = Instant.now();
    note(step, State.RUNNING, Ending.DONE, start);
    String title = step.path().equals("1") ? "" : above + step.name() + " / ";
    Ending ending;
    try (Scope scope = outer.within(step.timeout())) {
      ending =
          step.kind() == Step.Kind.TASK
              ? tasks.run(step, Objects.requireNonNull(session), scope, start)
              : children(step, title, scope, session);
      if (ending.state() == State.STOPPED && scope.reason() != null) {
        ending = ending.as(State.FAILED, scope.reason());
      }
    }
    if (ending.state() == State.FAILED && !outer.ended()) {
      ending = handle(step, ending, title, outer, session);
    }
    note(step, ending.state(), ending, start);
    if (step.kind() == Step.Kind.TASK) {
      terminal.say(
          String.format(
              Locale.ROOT, "%-8s %s%s", StatusTree.word(ending.state()), above, step.name()));
    }
    return ending;
  }

  private Ending children(Step step, String title, Scope scope, Pool.@Nullable Session session) {
    Endings endings = new Endings(step.maxFailedChildren());
    // When all children will run again anyway, there is no point in letting them finish.
    boolean letsFinish = step.restart() == Step.Restart.FAILED_CHILDREN;
    try (Scope siblings = scope.within(null)) {
      Consumer<Step> runChild =
          child -> {
            if (!endings.add(run(child, title, siblings, session)) && !letsFinish) {
              siblings.end("Another step failed.");
            }
          };
      if (step.kind() == Step.Kind.PARALLEL && pool.size() > 1) {
        atOnce(step.children(), runChild, siblings);
      } else {
        step.children().forEach(runChild);
      }
    }
    return endings.ending();
  }

  private void atOnce(List<Step> children, Consumer<Step> runChild, Scope siblings) {
    ExecutorService threads = Executors.newFixedThreadPool(Math.min(children.size(), pool.size()));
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
  private Ending handle(
      Step step, Ending failure, String title, Scope outer, Pool.@Nullable Session session) {
    if (session == null && !step.onError().isEmpty()) {
      try (Pool.Session own = pool.session(outer)) {
        return own == null ? failure : handle(step, failure, title, outer, own);
      }
    }
    for (Step handler : step.onError()) {
      if (!run(handler, title + "on error / ", outer, session).state().finished()) {
        return failure;
      }
    }
    return step.ignoresError() ? failure.as(State.IGNORED, failure.message()) : failure;
  }

  /** Without its journal a plan must not go on. */
  private void note(Step step, State state, Ending ending, Instant start) {
    try {
      journal.note(step, state, ending.since(start));
    } catch (DatabaseError failure) {
      throw Failure.fatal(
          (ending.message() == null ? "" : ending.message() + "\n") + failure.message());
    }
  }
}
