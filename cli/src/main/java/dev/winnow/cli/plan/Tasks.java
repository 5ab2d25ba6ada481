package dev.winnow.cli.plan;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.Failure;
import dev.winnow.cli.Terminal;
import dev.winnow.cli.load.FileLoad;
import dev.winnow.cli.load.Result;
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
record Tasks(Plan plan, Dialect dialect, Journal journal) {

  Ending run(Step task, Pool.Session session, Scope scope, Instant start) {
    Ending ending;
    try {
      if (task.work() instanceof Work.Command command) {
        return Commands.run(command, Plan.folder(plan.file()), scope);
      }
      Loan loan = new Loan(session.connection(task.work() instanceof Work.Sql), plan.target());
      try (Scope.Watch watch = scope.whenEnded(loan::interrupt)) {
        ending =
            task.work() instanceof Work.Sql sql
                ? sql(task, sql, loan, scope, start)
                : load(task, (Work.Load) Objects.requireNonNull(task.work()), loan, scope, start);
      }
    } catch (Exception thrown) {
      boolean byLimit =
          thrown instanceof SQLException failure && SqlStates.STOPPED.equals(failure.getSQLState());
      ending =
          scope.ended()
              ? Ending.STOPPED
              : new Ending(
                  State.FAILED,
                  0,
                  0,
                  byLimit,
                  plan.variables().masked(String.valueOf(Failure.of(thrown).getMessage())));
    }
    session.recover();
    return ending;
  }

  private Ending sql(Step task, Work.Sql sql, Loan loan, Scope scope, Instant start)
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
          return Ending.STOPPED;
        }
        rows += execute(statement, text, syntax);
      }
      // MySQL's SLEEP, for one, answers a cancel as if it had finished.
      if (scope.ended()) {
        return Ending.STOPPED;
      }
      winnow.setAutoCommit(false);
      winnow.unwrap(Replaying.class).completeHierarchies();
      Ending ending = Ending.done(rows, winnow.report().rejected());
      journal.complete(backend, task, ending.since(start));
      winnow.commit();
      return ending;
    } finally {
      backend.sessionChanged();
    }
  }

  private Ending load(Step task, Work.Load load, Loan loan, Scope scope, Instant start)
      throws Exception {
    String checkpoint = Objects.requireNonNull(journal.line(task).checkpoint());
    JdbcBackend backend = new JdbcBackend(loan.vendor(), dialect);
    Result result =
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

  private static Ending ending(Result load) {
    List<String> said = new ArrayList<>(load.notes());
    if (load.passedOver() > 0) {
      said.add(
          "It passed over " + Terminal.counted(load.passedOver(), "row") + " of an earlier try.");
    }
    if (load.stopped()) {
      said.add(0, load.stopMessage());
    }
    return new Ending(
        load.stopped() ? State.FAILED : State.DONE,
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
