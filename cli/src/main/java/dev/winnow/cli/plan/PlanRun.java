package dev.winnow.cli.plan;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.PlanFile;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.JournalTables;
import dev.winnow.cli.plan.journal.PlanJournal;
import dev.winnow.cli.plan.journal.PlanLock;
import dev.winnow.cli.plan.journal.RestartRules;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.OwnTableSyntax;
import dev.winnow.internal.ledger.LedgerAdmin;
import dev.winnow.internal.ledger.SideSession;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.ScriptStatement;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One run or restart of a plan, from taking its lock to the last word. */
final class PlanRun {
  private static final int SECONDS_TO_WIND_DOWN = 10;

  private final Plan plan;
  private final Terminal terminal;
  private final DirectConnection connection;
  private final Dialect dialect;
  private final Backend session;
  private final SideSessions sessions;

  PlanRun(Plan plan, DirectConnection connection, Terminal terminal) {
    this.plan = plan;
    this.terminal = terminal;
    this.connection = connection;
    this.dialect = connection.dialect();
    this.session = connection.backend();
    this.sessions = connection.sideSessions();
  }

  /**
   * Runs the plan, and throws unless it finishes.
   *
   * @param assumeDead whether to go on where the database cannot tell if the plan still runs
   */
  void run(boolean restart, boolean assumeDead) throws SQLException, DatabaseError {
    refuseTransactionControl();
    JournalTables tables = JournalTables.of(connection);
    if (restart && tables.find(session, plan.name()) == null) {
      throw neverRan();
    }
    UUID id = tables.open(session, plan.name());
    try (PlanLock lock = new PlanLock(plan.database(), tables, id)) {
      long last = tables.highest(session, id, "run_number");
      Map<String, JournalLine> before = tables.read(session, id, last);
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
      try (PlanJournal journal = new PlanJournal(tables, id, restart ? last : last + 1, sessions)) {
        begin(journal, new PlanJournal(tables, id, last, sessions), restart);
        forgetCheckpoints(before, journal.read());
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
          "Plan "
              + plan.name()
              + " may still be running, and this database cannot tell. If its process is gone, add --assume-dead.");
    }
  }

  private void begin(PlanJournal journal, PlanJournal ofLastRun, boolean restart)
      throws SQLException, DatabaseError {
    connection.jdbc().setAutoCommit(false);
    try {
      Map<String, JournalLine> earlier = (restart ? journal : ofLastRun).takeOver(session);
      if (restart) {
        RestartRules.requireUnchanged(plan, earlier);
      }
      journal.begin(session, plan.root(), restart ? earlier : Map.of());
      connection.jdbc().commit();
    } finally {
      connection.jdbc().rollback();
      connection.jdbc().setAutoCommit(true);
    }
  }

  /** Ends the running tasks in good order when the process is asked to end. */
  private StepResult execute(PlanJournal journal) {
    boolean oneWriter = dialect.ownTableSyntax().secondWriter() == OwnTableSyntax.SecondWriter.NONE;
    int connections = oneWriter ? 1 : plan.connections();
    // A cancel may block, and must not hold up the timeout of another step.
    ScheduledExecutorService clock = Executors.newScheduledThreadPool(connections + 1);
    CountDownLatch over = new CountDownLatch(1);
    try (CancelScope scope = new CancelScope(clock)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> windDown(scope, over)));
      return new StepRunner(plan, journal, connections, terminal).run(plan.root(), scope);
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
    forgetCheckpoints(lines, result.state().finished() ? Map.of() : lines);
    if (!result.state().finished()) {
      String message =
          "Plan "
              + plan.name()
              + " did not finish. Mend the cause, and go on with: winnow plan restart "
              + plan.file();
      throw result.byLimit() ? Failure.stopped(message) : Failure.fatal(message);
    }
  }

  /** Resets the checkpoints of these lines, except those that a load may yet go on from. */
  private void forgetCheckpoints(Map<String, JournalLine> lines, Map<String, JournalLine> current) {
    Set<String> names =
        lines.values().stream()
            .map(JournalLine::checkpoint)
            .filter(Objects::nonNull)
            .collect(Collectors.toCollection(HashSet::new));
    current.values().stream()
        .filter(line -> !line.state().finished())
        .forEach(line -> names.remove(line.checkpoint()));
    try (SideSession side = new SideSession(sessions)) {
      if (!names.isEmpty()) {
        side.run(
            "remove the plan's old checkpoints",
            backend -> {
              LedgerAdmin ledger = new LedgerAdmin(backend, dialect);
              for (LedgerAdmin.CheckpointLine checkpoint : ledger.checkpoints()) {
                if (names.contains(checkpoint.name())) {
                  ledger.resetCheckpoint(checkpoint.name(), sessions);
                }
              }
              return true;
            });
      }
    } catch (DatabaseError harmless) {
      terminal.warn("A checkpoint that is no longer needed stays: " + harmless.message());
    }
  }

  private Failure neverRan() {
    return Failure.fatal(
        "Plan " + plan.name() + " has not run in this database. Start it with 'winnow plan run'.");
  }
}
