package dev.winnow.cli.plan;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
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
 */
record PlanRun(Plan plan, DirectConnection connection, Terminal terminal, boolean showValues) {
  private static final int SECONDS_TO_WIND_DOWN = 10;

  /**
   * Runs the plan, and throws unless it finishes.
   *
   * @param assumeDead whether to go on where the database cannot tell if the plan still runs
   */
  void run(boolean restart, boolean assumeDead) throws SQLException, DatabaseError {
    refuseTransactionControl();
    PlanHistory history = PlanHistory.open(connection, plan.name(), !restart);
    if (history == null) {
      throw neverRan();
    }
    try (PlanLock lock = history.lock()) {
      long last = history.lastRun();
      Map<String, JournalLine> before = history.lines(last);
      JournalLine root = before.get("1");
      requireIdle(lock, root, assumeDead);
      if (restart && root == null) {
        throw neverRan();
      }
      String lastRun = "The last run of " + plan.name();
      if (root != null && restart && root.state().finished()) {
        terminal.say(lastRun + " has finished, so there is nothing to restart.");
        return;
      }
      if (root != null && !restart && !root.state().finished()) {
        terminal.say(lastRun + " did not finish. This one starts from the beginning.");
      }
      try (PlanJournal journal = new PlanJournal(history, restart ? last : last + 1)) {
        journal.begin(plan, restart);
        resetCheckpoints(journal, before, journal.read());
        conclude(execute(journal), journal);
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
      return new StepRunner(plan, journal, connections, terminal, showValues)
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

  private void conclude(StepResult result, PlanJournal journal) throws DatabaseError {
    Map<String, JournalLine> lines = journal.read();
    terminal.say("");
    new StatusTree(lines.values(), true).print(terminal);
    resetCheckpoints(journal, lines, result.state().finished() ? Map.of() : lines);
    if (!result.state().finished()) {
      String message =
          "Plan %s did not finish. Mend the cause, and go on with: winnow plan restart %s"
              .formatted(plan.name(), plan.file());
      throw result.byLimit() ? Failure.stopped(message) : Failure.fatal(message);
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
