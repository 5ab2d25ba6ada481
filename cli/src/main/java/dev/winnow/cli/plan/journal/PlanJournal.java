package dev.winnow.cli.plan.journal;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.LedgerAdmin;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.ledger.SideSession;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** One run's journal, as the process that runs it keeps it. */
public final class PlanJournal implements AutoCloseable {
  private static final int MAX_MESSAGE_LENGTH = 2_000;
  private static final String OF_STEP = PlanHistory.OF_RUN + " AND path = ? AND runner_id = ?";

  private final PlanHistory history;
  private final long run;
  private final String runner = UUID.randomUUID().toString();
  private final SideSession side;
  private final Map<String, JournalLine> lines = new LinkedHashMap<>();

  /** Writes nothing before {@link #begin}. */
  public PlanJournal(PlanHistory history, long run) {
    this.history = history;
    this.run = run;
    this.side = new SideSession(history.connection().sideSessions());
  }

  /**
   * Makes the last run this process's, and writes the lines that this run starts from. That waits
   * for a commit which an earlier process has under way, and makes all its later ones fail.
   *
   * @param restart whether this is the last run again, and not the one after it
   */
  public void begin(Plan plan, boolean restart) throws SQLException, DatabaseError {
    String takeOver = "runner_id = ? WHERE " + PlanHistory.OF_RUN;
    Backend session = history.connection().backend();
    history.steps().update(session, takeOver, runner, history.planId(), restart ? run : run - 1);
    Map<String, JournalLine> earlier = restart ? history.lines(run) : Map.of();
    VariableDigests variables = VariableDigests.of(plan, history.planId() + "/" + run);
    if (restart) {
      variables.requireSameAs(history.variables(run), plan);
      RestartRules.requireUnchanged(plan, earlier);
      RestartRules.requireOldVariablesUnchanged(plan, earlier);
      new ReloadCheck(plan, history, earlier).run();
    }
    startLines(plan.root(), earlier);
    Connection transaction = history.connection().jdbc();
    transaction.setAutoCommit(false);
    try {
      history.replace(run, runner, lines.values(), variables);
      transaction.commit();
    } finally {
      transaction.rollback();
      transaction.setAutoCommit(true);
    }
  }

  private void startLines(Step root, Map<String, JournalLine> earlier) throws DatabaseError {
    long session = history.highest("session_id");
    RestartRules rules = RestartRules.of(root, earlier);
    for (Step step : root.all().toList()) {
      JournalLine before = earlier.get(step.path());
      RestartRules.Course course = rules.course(step);
      String checkpoint = step.work() instanceof Work.Load ? newCheckpoint(root) : null;
      JournalLine line;
      if (before == null || course == RestartRules.Course.AFRESH) {
        line =
            JournalLine.waiting(
                step, step.kind() == Step.Kind.SCENARIO ? ++session : 0, checkpoint);
      } else if (course == RestartRules.Course.RESUME) {
        boolean stillALoad = checkpoint != null && before.checkpoint() != null;
        checkpoint = stillALoad ? before.checkpoint() : checkpoint;
        line = JournalLine.waiting(step, before.session(), checkpoint);
      } else {
        line =
            before.kept(
                step,
                before.state() == StepState.RUNNING ? keptState(step, earlier) : before.state());
      }
      lines.put(step.path(), line);
    }
  }

  /** The step's line as the run began. */
  public JournalLine line(Step step) {
    return Objects.requireNonNull(lines.get(step.path()));
  }

  /** Notes a step's state at once. */
  public synchronized void note(Step step, StepState state, JournalLine.Outcome outcome)
      throws DatabaseError {
    side.run(
        "keep the plan's journal",
        session -> {
          update(session, step, state, outcome);
          if (step.work() instanceof Work.Command) {
            // A kill would lose a note that is written late, and not the command's effects.
            history.connection().dialect().flushCommits(session);
          }
          return true;
        });
  }

  /** Notes a task's end in the transaction that holds its work. */
  public void complete(DirectConnection connection, Step task, JournalLine.Outcome outcome) {
    Backend transaction = connection.backend();
    String noted = OF_STEP + " AND state = 'DONE'";
    try {
      update(transaction, task, StepState.DONE, outcome);
      if (!history.steps().has(transaction, noted, history.planId(), run, task.path(), runner)) {
        throw Failure.fatal(
            "Another process has restarted this plan, so this one commits nothing more.");
      }
    } catch (DatabaseError failure) {
      throw Failure.of(failure);
    }
  }

  /** The lines as they are stored now. */
  public synchronized Map<String, JournalLine> read() throws DatabaseError {
    return side.run("read the plan's journal", session -> history.lines(session, run));
  }

  /** Resets the checkpoints of these lines, except those that a load may yet go on from. */
  public synchronized void resetCheckpoints(
      Map<String, JournalLine> old, Map<String, JournalLine> current) throws DatabaseError {
    Set<String> names = new HashSet<>();
    old.values().stream().map(JournalLine::checkpoint).filter(Objects::nonNull).forEach(names::add);
    current.values().stream()
        .filter(line -> !line.state().finished())
        .forEach(line -> names.remove(line.checkpoint()));
    if (!names.isEmpty()) {
      side.run(
          "remove the plan's old checkpoints",
          session -> {
            LedgerAdmin ledger = new LedgerAdmin(session, history.connection().dialect());
            for (LedgerAdmin.CheckpointLine checkpoint : ledger.checkpoints()) {
              if (names.contains(checkpoint.name())) {
                ledger.resetCheckpoint(checkpoint.name(), history.connection().sideSessions());
              }
            }
            return true;
          });
    }
  }

  @Override
  public synchronized void close() {
    side.close();
  }

  /** A commit may have succeeded though its answer was lost, so nothing overwrites DONE. */
  private void update(Backend session, Step step, StepState state, JournalLine.Outcome outcome)
      throws DatabaseError {
    String clauses =
        "state = '%s', row_count = ?, reject_count = ?, started_at = ?, millis = ?, message = ? WHERE %s AND state <> 'DONE'"
            .formatted(state, OF_STEP);
    OwnTable steps = history.steps();
    steps.update(
        session,
        clauses,
        outcome.rows(),
        outcome.rejects(),
        outcome.started(),
        outcome.millis(),
        outcome.message() == null ? null : oneLine(outcome.message()),
        history.planId(),
        run,
        step.path(),
        runner);
  }

  private static String oneLine(String message) {
    return Terminal.printable(
        Terminal.shortened(message.replaceAll("\\s*\\R\\s*", " "), MAX_MESSAGE_LENGTH));
  }

  /** A step that a kill left running is kept only if it, or one above it, has finished. */
  private static StepState keptState(Step step, Map<String, JournalLine> earlier) {
    return RestartRules.of(step, earlier).course(step) == RestartRules.Course.KEEP
        ? StepState.DONE
        : StepState.STOPPED;
  }

  private static String newCheckpoint(Step root) {
    return Terminal.shortened(root.name(), 50) + "/" + UUID.randomUUID();
  }
}
