package dev.winnow.cli.plan;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.load.FileLoad;
import dev.winnow.cli.load.LoadResult;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.cli.plan.journal.PlanJournal;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.wrapper.Replaying;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Does the work of tasks. That in the database commits together with the note of its end. */
record TaskRunner(Plan plan, Dialect dialect, PlanJournal journal) {

  StepResult run(Step task, ScenarioConnections.Session session, CancelScope scope, Instant start) {
    StepResult result;
    try {
      if (task.work() instanceof Work.Command command) {
        return ProgramRunner.run(command, Plan.folder(plan.file()), scope);
      }
      Loan loan = new Loan(session.connection(task.work() instanceof Work.Sql), plan.database());
      try (CancelScope.Watch watch = scope.whenEnded(loan::interrupt)) {
        result =
            task.work() instanceof Work.Sql sql
                ? sql(task, sql, loan, scope, start)
                : load(task, (Work.Load) Objects.requireNonNull(task.work()), loan, scope, start);
      }
    } catch (Exception thrown) {
      boolean byLimit =
          thrown instanceof SQLException failure && SqlStates.STOPPED.equals(failure.getSQLState());
      result =
          scope.ended()
              ? StepResult.STOPPED
              : new StepResult(
                  StepState.FAILED,
                  0,
                  0,
                  byLimit,
                  plan.variables().masked(String.valueOf(Failure.of(thrown).getMessage())));
    }
    session.recover();
    return result;
  }

  private StepResult sql(Step task, Work.Sql sql, Loan loan, CancelScope scope, Instant start)
      throws SQLException, DatabaseError {
    JdbcBackend backend = new JdbcBackend(loan.vendor(), dialect);
    Consumer<Map<String, String>> options =
        given -> {
          given.putAll(sql.options());
          // The task would run again whole, so nothing of it may stay.
          given.put("onStop", "rollback");
        };
    try (WinnowConnection winnow = loan.winnow(options);
        Statement statement = winnow.createStatement()) {
      winnow.setAutoCommit(!sql.inTransaction());
      statement.setEscapeProcessing(false);
      long rows = 0;
      Syntax syntax = dialect.syntax(backend);
      for (String text : Recogniser.split(sql.text(), syntax)) {
        if (scope.ended()) {
          return StepResult.STOPPED;
        }
        rows += execute(statement, text, syntax);
      }
      // MySQL's SLEEP, for one, answers a cancel as if it had finished.
      if (scope.ended()) {
        return StepResult.STOPPED;
      }
      winnow.setAutoCommit(false);
      winnow.unwrap(Replaying.class).completeHierarchies();
      StepResult result = StepResult.done(rows, winnow.report().rejected());
      journal.complete(backend, task, result.since(start));
      winnow.commit();
      return result;
    } finally {
      backend.sessionChanged();
    }
  }

  private StepResult load(Step task, Work.Load load, Loan loan, CancelScope scope, Instant start)
      throws Exception {
    String checkpoint = Objects.requireNonNull(journal.line(task).checkpoint());
    JdbcBackend backend = new JdbcBackend(loan.vendor(), dialect);
    LoadResult result =
        new FileLoad(load.inputs(), load.format())
            .run(
                adjust ->
                    loan.winnow(
                        given -> {
                          given.putAll(load.options());
                          given.put("checkpoint", checkpoint);
                          adjust.accept(given);
                        }),
                (connection, finished) ->
                    journal.complete(backend, task, ending(finished).since(start)),
                scope::ended);
    backend.sessionChanged();
    return ending(result);
  }

  private static StepResult ending(LoadResult load) {
    List<String> said = new ArrayList<>(load.notes());
    if (load.passedOver() > 0) {
      said.add(
          "It passed over " + Terminal.counted(load.passedOver(), "row") + " of an earlier try.");
    }
    if (load.stopped()) {
      said.add(0, load.stopMessage());
    }
    return new StepResult(
        load.stopped() ? StepState.FAILED : StepState.DONE,
        load.written(),
        load.rejected(),
        load.stopped(),
        said.isEmpty() ? null : String.join(" ", said));
  }

  /** Runs a statement, and says how many rows it changed. An open result would block a commit. */
  private static long execute(Statement statement, String text, Syntax syntax) throws SQLException {
    if (!statement.execute(text)) {
      return Math.max(0, statement.getUpdateCount());
    }
    long rows = 0;
    try (ResultSet result = statement.getResultSet()) {
      while (result.next()) {
        rows++;
      }
    }
    boolean reads =
        Recogniser.recognise(text, syntax, false) instanceof Recognised.PassThrough other
            && other.effect() != Recognised.Effect.WRITE;
    return reads ? 0 : rows;
  }
}
