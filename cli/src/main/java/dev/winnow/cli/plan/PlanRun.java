package dev.winnow.cli.plan;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.PlanFile;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.PlanHistory;
import dev.winnow.cli.plan.journal.PlanJournal;
import dev.winnow.cli.plan.journal.PlanLock;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.OwnTableSyntax;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.ScriptStatement;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run or restart of a plan, from taking its lock to the last word.
 *
 * @param showValues whether to print failures whole as well, with any secret or row value in them
 * @param json where the result goes as JSON; null if it is for people
 */
record PlanRun(
    Plan plan,
    DirectConnection connection,
    Terminal terminal,
    boolean showValues,
    @Nullable Terminal json) {
  private static final int SECONDS_TO_WIND_DOWN = 10;

  /**
   * Runs the plan, and throws unless it finishes.
   *
   * @param chosen the run to restart; null for the last
   * @param assumeDead whether to go on where the database cannot tell if the plan still runs
   */
  void run(boolean restart, @Nullable Long chosen, boolean assumeDead)
      throws SQLException, DatabaseError {
    refuseTransactionControl();
    PlanHistory history = PlanHistory.open(connection, plan.name(), !restart);
    if (history == null) {
      throw neverRan();
    }
    try (PlanLock lock = history.lock()) {
      long last = history.lastRun();
      requireIdle(lock, history.lines(last).get("1"), assumeDead);
      long earlier = chosen == null ? last : chosen;
      Map<String, JournalLine> before = history.lines(earlier);
      JournalLine root = before.get("1");
      if (restart && root == null) {
        throw last == 0
            ? neverRan()
            : Failure.fatal(
                "Plan %s has no run %d. 'winnow plan status --all' lists its runs."
                    .formatted(plan.name(), earlier));
      }
      String lastRun = (earlier == last ? "The last run" : "Run " + earlier) + " of " + plan.name();
      if (root != null && restart && root.state().finished()) {
        terminal.say(lastRun + " has finished, so there is nothing to restart.");
        printJson(before, earlier);
        return;
      }
      if (earlier != last && before.values().stream().anyMatch(JournalLine::digestsValues)) {
        throw Failure.fatal(
            lastRun
                + " is of Winnow 0.1.0, which may have removed its checkpoints when the next run began. Start anew with 'winnow plan run'.");
      }
      if (root != null && !restart && !root.state().finished()) {
        terminal.say(lastRun + " did not finish. This one starts from the beginning.");
      }
      long run = restart ? earlier : last + 1;
      try (PlanJournal journal = new PlanJournal(history, run)) {
        journal.begin(plan, restart);
        // An earlier run that did not finish keeps its checkpoints, as it may yet be restarted.
        resetCheckpoints(
            journal,
            before,
            restart ? journal.read() : root != null && root.state().finished() ? Map.of() : before);
        terminal.say((restart ? "Restart of run " : "Run ") + run + " of " + plan.name());
        plan.variables().begin();
        conclude(execute(journal), journal, run, run < last);
      }
    }
  }

  /** Such SQL would commit a task's work without the note of its end. */
  private void refuseTransactionControl() throws SQLException {
    for (Step task : plan.root().all().toList()) {
      if (task.work() instanceof Work.Sql sql
          && sql.inTransaction()
          && connection.split(sql.text()).stream()
              .anyMatch(ScriptStatement::beginsOrEndsTransaction)) {
        throw new PlanFile(plan.file())
            .mistake(
                task.line(),
                "a task is one transaction, which Winnow begins and commits. Remove BEGIN, COMMIT and ROLLBACK, or add 'transaction: false'.");
      }
    }
  }

  private void requireIdle(PlanLock lock, @Nullable JournalLine root, boolean assumeDead) {
    if (lock.busy()) {
      throw Failure.fatal(
          "Plan " + plan.name() + " is still running. Wait for it, or end its process.");
    }
    if (!lock.certain() && !assumeDead && root != null && root.state() == StepState.RUNNING) {
      throw Failure.fatal(
          "Plan %s may still be running, and this database cannot tell. If its process is gone, add --assume-dead."
              .formatted(plan.name()));
    }
  }

  /** Ends the running tasks in good order when the process is asked to end. */
  private StepResult execute(PlanJournal journal) {
    boolean oneWriter =
        connection.dialect().ownTableSyntax().secondWriter() == OwnTableSyntax.SecondWriter.NONE;
    int connections = oneWriter ? 1 : plan.connections();
    // A cancel may block, and must not hold up the timeout of another step.
    ScheduledExecutorService clock = Executors.newScheduledThreadPool(connections + 1);
    CountDownLatch over = new CountDownLatch(1);
    try (CancelScope scope = new CancelScope(clock)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> windDown(scope, over)));
      return new StepRunner(plan, journal, connections, terminal, showValues, json != null)
          .run(plan.root(), scope);
    } finally {
      clock.shutdownNow();
      over.countDown();
    }
  }

  private void windDown(CancelScope scope, CountDownLatch over) {
    scope.end("The process was asked to end.");
    try {
      if (!over.await(SECONDS_TO_WIND_DOWN, TimeUnit.SECONDS)) {
        terminal.warn("Some tasks did not end in time. The database rolls them back.");
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void conclude(StepResult result, PlanJournal journal, long run, boolean earlier)
      throws DatabaseError {
    Map<String, JournalLine> lines = journal.read();
    terminal.say("");
    new StatusTree(lines.values(), true).print(terminal);
    printJson(lines, run);
    resetCheckpoints(journal, lines, result.state().finished() ? Map.of() : lines);
    if (!result.state().finished()) {
      String message =
          "Plan %s did not finish. Mend the cause, and go on with: winnow plan restart %s%s"
              .formatted(plan.name(), plan.file(), earlier ? " --run " + run : "");
      throw result.byLimit() ? Failure.stopped(message) : Failure.fatal(message);
    }
  }

  private void printJson(Map<String, JournalLine> lines, long run) {
    if (json != null) {
      json.say(Json.ascii(new StatusTree(lines.values(), true).json(plan.name(), run)));
    }
  }

  private void resetCheckpoints(
      PlanJournal journal, Map<String, JournalLine> old, Map<String, JournalLine> current) {
    try {
      journal.resetCheckpoints(old, current);
    } catch (DatabaseError harmless) {
      terminal.warn("A checkpoint that is no longer needed stays: " + harmless.message());
    }
  }

  private Failure neverRan() {
    return Failure.fatal(
        "Plan " + plan.name() + " has not run in this database. Start it with 'winnow plan run'.");
  }
}
