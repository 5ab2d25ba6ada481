package dev.winnow.cli.plan;

import dev.winnow.WinnowConnection;
import dev.winnow.cli.Failure;
import dev.winnow.cli.Terminal;
import dev.winnow.cli.load.FileLoad;
import dev.winnow.cli.load.Result;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.States;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.internal.wrapper.ConnectionWrapper;
import dev.winnow.internal.wrapper.Replaying;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Does the work of tasks. That in the database commits together with the note of its end. */
record Tasks(Plan plan, Dialect dialect, Journal journal) {
  private static final int TENTHS_BEFORE_ABORT = 30;

  Ending run(Step task, Pool.Session session, Scope scope, Instant start) {
    Ending ending;
    try {
      if (task.work() instanceof Work.Command command) {
        return Commands.run(command, Plan.folder(plan.file()), scope);
      }
      Connection connection = session.connection(task.work() instanceof Work.Sql);
      try (Scope.Watch watch = scope.whenEnded(tenths -> abortIfStuck(connection, tenths))) {
        ending =
            task.work() instanceof Work.Sql sql
                ? sql(task, sql, connection, scope, start)
                : load(
                    task,
                    (Work.Load) Objects.requireNonNull(task.work()),
                    connection,
                    scope,
                    start);
      }
    } catch (Exception thrown) {
      boolean byLimit =
          thrown instanceof SQLException failure && States.STOPPED.equals(failure.getSQLState());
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

  private Ending sql(Step task, Work.Sql sql, Connection vendor, Scope scope, Instant start)
      throws SQLException, DatabaseError {
    JdbcBackend backend = new JdbcBackend(vendor, dialect);
    Consumer<Map<String, String>> options =
        given -> {
          given.putAll(sql.options());
          // The task would run again whole, so nothing of it may stay.
          given.put("onStop", "rollback");
        };
    try (WinnowConnection winnow = through(vendor, options);
        Statement statement = winnow.createStatement();
        Scope.Watch watch = scope.whenEnded(tenths -> cancel(statement))) {
      winnow.setAutoCommit(!sql.inTransaction());
      statement.setEscapeProcessing(false);
      long rows = 0;
      for (String text : Recogniser.split(sql.text(), dialect.syntax(backend))) {
        if (scope.ended()) {
          return Ending.STOPPED;
        }
        statement.execute(text);
        rows += Math.max(0, statement.getUpdateCount());
      }
      // MySQL's SLEEP, for one, answers a cancel as if it had finished.
      if (scope.ended() && sql.inTransaction()) {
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

  private Ending load(Step task, Work.Load load, Connection vendor, Scope scope, Instant start)
      throws Exception {
    String checkpoint = Objects.requireNonNull(journal.line(task).checkpoint());
    JdbcBackend backend = new JdbcBackend(vendor, dialect);
    Result result =
        new FileLoad(load.inputs(), load.format())
            .run(
                adjust ->
                    through(
                        vendor,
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

  /** Puts Winnow around the scenario's connection for one task, which cannot close it. */
  private WinnowConnection through(Connection vendor, Consumer<Map<String, String>> adjust)
      throws SQLException {
    Connection kept =
        (Connection)
            Proxy.newProxyInstance(
                Tasks.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (self, method, arguments) -> {
                  try {
                    return method.getName().equals("close")
                        ? null
                        : method.invoke(vendor, arguments);
                  } catch (InvocationTargetException thrown) {
                    throw Objects.requireNonNullElse(thrown.getCause(), thrown);
                  }
                });
    AtomicBoolean first = new AtomicBoolean(true);
    return ConnectionWrapper.around(
        () -> first.getAndSet(false) ? kept : plan.target().plain(), plan.target().options(adjust));
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException endedOrLost) {
      // If it still runs, its connection is aborted next.
    }
  }

  private static void abortIfStuck(Connection connection, int tenths) {
    try {
      if (tenths == TENTHS_BEFORE_ABORT) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException cannotAbort) {
      // The task then ends when its statement does.
    }
  }
}
