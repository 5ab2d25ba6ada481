package dev.winnow.cli.plan;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.load.FileLoad;
import dev.winnow.cli.load.LoadListener;
import dev.winnow.cli.load.LoadResult;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.PlanJournal;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.wrapper.CommandKeys;
import dev.winnow.internal.wrapper.DirectConnection;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.internal.wrapper.ScriptStatement;
import dev.winnow.internal.wrapper.SetupStatement;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Does the work of tasks. That in the database commits together with the note of its end.
 *
 * @param ownOutput whether standard output is the plan's alone, so that a command's must go to
 *     standard error
 * @param wholeMessages hears each failure's message before the filter has taken out its values
 */
record TaskRunner(
    Plan plan,
    PlanJournal journal,
    CommandKeys skippedKeys,
    MessageFilter filter,
    boolean ownOutput,
    Consumer<String> terminal,
    Consumer<String> wholeMessages) {
  private static final int TENTHS_BEFORE_KILL = 50;

  StepResult run(Step task, ScenarioConnection session, CancelScope scope, Instant start) {
    StepResult result;
    try {
      Work work = Objects.requireNonNull(task.late().work().get());
      if (work instanceof Work.Command command) {
        return command(command, scope);
      }
      if (work instanceof Work.Assignment assignment) {
        plan.variables().assign(assignment.values());
        return StepResult.DONE;
      }
      DirectConnection connection =
          session.borrow(work instanceof Work.Sql, scope).sharing(skippedKeys);
      try (CancelScope.Watch watch = scope.whenEnded(session::interrupt)) {
        result =
            work instanceof Work.Sql sql
                ? sql(task, sql, connection, scope, start)
                : work instanceof Work.Refresh refresh
                    ? refresh(task, refresh, connection, start)
                    : load(task, (Work.Load) work, connection, scope, start);
      }
    } catch (Exception thrown) {
      result = failure(thrown, "", scope);
    }
    session.recover();
    return result;
  }

  /** Gives the variables the values that a task of an earlier try has given them. */
  void restore(Step task) {
    JournalLine line = journal.line(task);
    if (line.state() == StepState.DONE && task.work() instanceof Work.Refresh) {
      plan.variables().assign(RefreshedValues.of(line.outcome().message()));
    } else if (line.state() == StepState.DONE && task.work() instanceof Work.Assignment) {
      plan.variables()
          .assign(((Work.Assignment) Objects.requireNonNull(task.late().work().get())).values());
    }
  }

  private StepResult refresh(
      Step task, Work.Refresh refresh, DirectConnection direct, Instant start) throws SQLException {
    direct.jdbc().setAutoCommit(false);
    Map<String, String> values = RefreshedValues.read(refresh, direct.jdbc());
    StepResult result = StepResult.DONE.as(StepState.DONE, RefreshedValues.message(values));
    journal.complete(direct, task, result.since(start));
    direct.jdbc().commit();
    plan.variables().assign(values);
    return result;
  }

  private StepResult failure(Exception thrown, String place, CancelScope scope) {
    if (scope.ended()) {
      return StepResult.STOPPED;
    }
    wholeMessages.accept(String.valueOf(Failure.of(thrown).getMessage()));
    return StepResult.failed(LoadConnection.isStop(thrown), filter.of(thrown) + place);
  }

  private StepResult sql(
      Step task, Work.Sql sql, DirectConnection direct, CancelScope scope, Instant start)
      throws SQLException {
    Map<String, String> options = options(sql.options());
    // The task would run again whole, so nothing of it may stay.
    options.put("onStop", "rollback");
    // The plan's options are meant for its loads. A script counts on each of its rows.
    if (!DatabaseOptions.parse(sql.options()).declared()) {
      options.put("tolerate", sql.options().getOrDefault("tolerate", "none"));
    }
    try (LoadConnection connection =
            LoadConnection.forScript(direct, DatabaseOptions.parse(options));
        Statement statement = connection.jdbc().createStatement()) {
      connection.jdbc().setAutoCommit(!sql.inTransaction());
      statement.setEscapeProcessing(false);
      long rows = 0;
      List<ScriptStatement> script = direct.split(sql.text());
      // Read now, as a failure may leave the session unable to say how it reads SQL.
      List<SetupStatement> effects = SetupStatement.split(sql.text(), direct);
      for (int i = 0; i < script.size(); i++) {
        if (scope.ended()) {
          return StepResult.STOPPED;
        }
        try {
          rows += execute(statement, script.get(i));
        } catch (SQLException thrown) {

          return failure(thrown, place(effects, i, sql.inTransaction()), scope);
        }
      }
      // MySQL's SLEEP, for one, answers a cancel as if it had finished.
      if (scope.ended()) {
        return StepResult.STOPPED;
      }
      connection.jdbc().setAutoCommit(false);
      connection.completeHierarchies();
      StepResult result = StepResult.done(rows, connection.jdbc().report().rejected());
      journal.complete(direct, task, result.since(start));
      connection.jdbc().commit();
      return result;
    }
  }

  /** Says which statement of several has failed, and which ones no rollback takes back. */
  private static String place(List<SetupStatement> script, int failed, boolean inTransaction) {
    int committed = inTransaction ? 0 : failed;
    for (int i = 0; i <= failed && inTransaction; i++) {
      committed = script.get(i).commits() ? Math.min(i + 1, failed) : committed;
    }
    return (script.size() == 1 ? "" : " That was statement " + (failed + 1) + ".")
        + (committed == 0
            ? ""
            : " The task may have committed as far as statement %d, and a restart runs all of it again: remove that part, or make it repeatable."
                .formatted(committed));
  }

  private StepResult load(
      Step task, Work.Load load, DirectConnection direct, CancelScope scope, Instant start)
      throws IOException, SQLException {
    Map<String, String> options = options(load.options());
    options.put("checkpoint", Objects.requireNonNull(journal.line(task).checkpoint()));
    // The journal has these. Others come after the commit.
    List<String> told = new ArrayList<>();
    LoadListener listener =
        new LoadListener() {
          @Override
          public boolean cancelled() {
            return scope.ended();
          }

          @Override
          public void finishing(LoadResult result) {
            told.addAll(result.notes());
            journal.complete(direct, task, resultOf(result).since(start));
          }
        };
    LoadResult result =
        new FileLoad(load.inputs(), load.format(), load.flags(), listener)
            .followedBy(tablesAfter(task))
            .run(() -> direct, plan.database(), options);
    if (result.recycled() > 0) {
      terminal.accept(
          "Recycled " + Terminal.counted(result.recycled(), "reject") + " of earlier loads.");
    }
    result.notes().stream()
        .filter(note -> !result.stopped() && !told.contains(note))
        .map(filter::own)
        .forEach(terminal);
    if (result.stopMessage() != null) {
      wholeMessages.accept(result.stopMessage());
    }
    return resultOf(result);
  }

  private List<String> tablesAfter(Step task) {
    return plan.root()
        .all()
        .dropWhile(step -> !step.path().equals(task.path()))
        .skip(1)
        .flatMap(
            step ->
                step.work() instanceof Work.Load load
                    ? load.tables().stream()
                    : Stream.<String>empty())
        .distinct()
        .toList();
  }

  private Map<String, String> options(Map<String, String> ofTask) {
    Map<String, String> options = plan.database().givenOptions();
    options.putAll(ofTask);
    return options;
  }

  private StepResult resultOf(LoadResult load) {
    List<String> said = new ArrayList<>(load.notes());
    if (load.total().passedOver() > 0) {
      said.add(
          "It passed over %s of an earlier try."
              .formatted(Terminal.counted(load.total().passedOver(), "row")));
    }
    if (load.stopped()) {
      said.add(0, load.stopMessage());
    }
    return new StepResult(
        load.stopped() ? StepState.FAILED : StepState.DONE,
        load.total().written(),
        load.total().rejected(),
        load.stopped(),
        said.isEmpty() ? null : said.stream().map(filter::own).collect(Collectors.joining(" ")));
  }

  /** Runs a statement, and says how many rows it changed. An open result would block a commit. */
  private static long execute(Statement statement, ScriptStatement text) throws SQLException {
    if (!statement.execute(text.sql())) {
      return Math.max(0, statement.getUpdateCount());
    }
    long rows = 0;
    try (ResultSet result = statement.getResultSet()) {
      while (result.next()) {
        rows++;
      }
    }
    return text.writes() ? rows : 0;
  }

  private StepResult command(Work.Command command, CancelScope scope) throws InterruptedException {
    Path folder = Plan.folder(plan.file());
    List<String> arguments = new ArrayList<>(command.arguments());
    String program = arguments.get(0);
    // Systems differ on where a relative program is looked for.
    if (program.contains("/")) {
      arguments.set(0, folder.resolve(program).toString());
    }
    ProcessBuilder builder =
        new ProcessBuilder(arguments)
            .directory(folder.toFile())
            .redirectOutput(
                ownOutput ? ProcessBuilder.Redirect.PIPE : ProcessBuilder.Redirect.INHERIT)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().keySet().removeAll(List.of("WINNOW_PASSWORD", "WINNOW_FROM_PASSWORD"));
    Process process;
    try {
      process = builder.start();
      process.getOutputStream().close();
    } catch (IOException failure) {
      return StepResult.failed(
          false,
          filter.own(failure.getMessage() + ". Check the program's name and its permissions."));
    }
    try (CancelScope.Watch watch = scope.whenEnded(tenths -> end(process, tenths))) {
      Thread copier = new Thread(() -> copyToError(process), "winnow-output");
      copier.setDaemon(true);
      copier.start();
      int code = process.waitFor();
      // A program that was asked to end may say 0 with its work half done.
      if (scope.ended()) {
        return StepResult.STOPPED;
      }
      return code == 0
          ? StepResult.DONE
          : StepResult.failed(false, "The command ended with exit code " + code + ".");
    }
  }

  private static void copyToError(Process process) {
    try {
      process.getInputStream().transferTo(System.err);
    } catch (IOException ended) {
      // It has nothing more to say.
    }
  }

  private static void end(Process process, int tenths) {
    if (tenths == 0 || tenths >= TENTHS_BEFORE_KILL) {
      // The parent first, lest it take a child's end for a reason to go on.
      List<ProcessHandle> all =
          Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
      all.forEach(tenths == 0 ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
    }
  }
}
