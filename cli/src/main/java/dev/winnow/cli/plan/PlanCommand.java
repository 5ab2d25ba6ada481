package dev.winnow.cli.plan;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.input.LoadInput;
import dev.winnow.cli.json.Json;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.PlanReader;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.cli.plan.journal.JournalLine;
import dev.winnow.cli.plan.journal.PlanHistory;
import dev.winnow.cli.plan.journal.PlanLock;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The commands for load plans. */
@Command(
    name = "plan",
    description = "Runs load plans, and restarts them from a failure.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  winnow plan check nightly.yaml",
      "  winnow plan run nightly.yaml",
      "  winnow plan status nightly.yaml",
      "  winnow plan restart nightly.yaml"
    })
public final class PlanCommand {
  private static final String FILE = "PLAN.yaml";
  private static final String ASSUME_DEAD =
      "Go on where the database cannot tell whether the plan still runs.";
  private static final String SHOW_VALUES =
      "Print failures whole, with any secret or row value in them. The journal never keeps those.";
  private static final String JSON =
      "Print the result as one line of JSON, and all else to standard error.";
  private static final String RUN = "The number of a run, in place of the last.";
  private static final String EXAMPLE = "  winnow plan ${COMMAND-NAME} nightly.yaml";

  @Spec private @Nullable CommandSpec spec;
  private Map<String, String> environment = System.getenv();

  /** Takes the plan's variables from here, and not from the process. */
  void useEnvironment(Map<String, String> variables) {
    environment = variables;
  }

  @Command(description = "Runs a plan from its beginning.", footer = EXAMPLE)
  void run(
      @Parameters(paramLabel = FILE) Path file,
      @Option(names = "--assume-dead", description = ASSUME_DEAD) boolean assumeDead,
      @Option(names = "--show-values", description = SHOW_VALUES) boolean showValues,
      @Option(names = "--json", description = JSON) boolean json)
      throws IOException, SQLException, DatabaseError {
    launch(file, false, null, assumeDead, showValues, json);
  }

  @Command(
      description = "Goes on with a plan's last run, as its steps' restart types say.",
      footer = EXAMPLE)
  void restart(
      @Parameters(paramLabel = FILE) Path file,
      @Option(names = "--assume-dead", description = ASSUME_DEAD) boolean assumeDead,
      @Option(names = "--show-values", description = SHOW_VALUES) boolean showValues,
      @Option(names = "--json", description = JSON) boolean json,
      @Option(names = "--run", paramLabel = "N", description = RUN) @Nullable Long run)
      throws IOException, SQLException, DatabaseError {
    launch(file, true, run, assumeDead, showValues, json);
  }

  @Command(
      description = {
        "Draws the steps of a plan's last run.",
        "Exit code: 0 finished, 4 still running, 1 failed, killed or never run."
      },
      footer = EXAMPLE)
  int status(
      @Parameters(paramLabel = FILE) Path file,
      @Option(names = "--json", description = "Print it as one line of JSON.") boolean json,
      @Option(names = "--run", paramLabel = "N", description = RUN) @Nullable Long chosen,
      @Option(names = "--all", description = "List all runs.") boolean all)
      throws IOException, SQLException, DatabaseError {
    Terminal terminal = Terminal.of(spec);
    PlanReader reader = new PlanReader(file, environment);
    try (DirectConnection connection = connect(reader.database())) {
      PlanHistory history = PlanHistory.open(connection, reader.name(), false);
      long last = history == null ? 0 : history.lastRun();
      long run = chosen == null ? last : chosen;
      StatusTree tree = history == null ? null : tree(history, run);
      if (history == null || tree == null) {
        terminal.say(
            json
                ? Json.ascii(Json.object().put("plan", reader.name()).put("state", "not run"))
                : "Plan "
                    + reader.name()
                    + (last == 0 ? " has not run in this database." : " has no run " + run + "."));
        return Failure.FATAL;
      }
      if (all) {
        listRuns(history, reader.name(), json, terminal);
      } else if (json) {
        terminal.say(Json.ascii(tree.json(reader.name(), run)));
      } else {
        terminal.say("Run " + run + " of " + reader.name());
        tree.print(terminal);
      }
      return tree.exitCode();
    }
  }

  private static void listRuns(PlanHistory history, String plan, boolean json, Terminal terminal)
      throws SQLException, DatabaseError {
    List<List<?>> rows =
        new ArrayList<>(List.of(List.of("Run", "State", "Started", "Rows", "Rejects", "Time")));
    for (long run = 1, last = history.lastRun(); run <= last; run++) {
      StatusTree tree = tree(history, run);
      if (tree != null && json) {
        terminal.say(Json.ascii(tree.json(plan, run)));
      } else if (tree != null) {
        rows.add(tree.summary(run));
      }
    }
    if (!json) {
      terminal.table(rows);
    }
  }

  /** Null if there is no such run. */
  private static @Nullable StatusTree tree(PlanHistory history, long run)
      throws SQLException, DatabaseError {
    boolean live = false;
    if (history.lines(run).values().stream().anyMatch(line -> line.state() == StepState.RUNNING)) {
      try (PlanLock lock = history.lock()) {
        live = !lock.certain();
      }
    }
    Collection<JournalLine> lines = history.lines(run).values();
    return lines.isEmpty() ? null : new StatusTree(lines, live);
  }

  @Command(description = "Looks for mistakes in a plan, without a database.", footer = EXAMPLE)
  void check(@Parameters(paramLabel = FILE) Path file) throws IOException {
    Terminal terminal = Terminal.of(spec);
    Plan plan = new PlanReader(file, environment).plan();
    List<Step> tasks = plan.root().all().filter(step -> step.work() != null).toList();
    for (Step task : tasks) {
      if (task.work() instanceof Work.Load load && load.ofFiles()) {
        load.inputs().stream()
            .map(LoadInput::source)
            .filter(
                source -> !source.matches("(?s).*[*?\\[{#].*") && !Files.exists(Path.of(source)))
            .forEach(
                source ->
                    terminal.warn(
                        "%s, line %s: there is no %s yet.".formatted(file, task.line(), source)));
      }
    }
    terminal.say(
        "Plan %s is well formed, with %s."
            .formatted(plan.name(), Terminal.counted(tasks.size(), "task")));
  }

  private void launch(
      Path file,
      boolean restart,
      @Nullable Long run,
      boolean assumeDead,
      boolean showValues,
      boolean json)
      throws IOException, SQLException, DatabaseError {
    Terminal terminal = Terminal.of(spec);
    StringWriter result = new StringWriter();
    try {
      Plan plan = new PlanReader(file, environment).plan();
      try (DirectConnection connection = connect(plan.database())) {
        Terminal forPeople = json ? new Terminal(terminal.err(), terminal.err()) : terminal;
        new PlanRun(
                plan,
                connection,
                forPeople,
                showValues,
                json ? new Terminal(new PrintWriter(result), terminal.err()) : null)
            .run(restart, run, assumeDead);
      }
    } catch (IOException | SQLException | DatabaseError | RuntimeException failure) {
      if (json && result.getBuffer().isEmpty()) {
        result.append(
            Json.ascii(
                Json.object()
                    .put("state", "refused")
                    .put("message", Failure.of(failure).getMessage())));
      }
      throw failure;
    } finally {
      result.toString().lines().forEach(terminal::say);
    }
  }

  private static DirectConnection connect(DatabaseOptions database) throws SQLException {
    // Or a server that never answers would hold the plan for good.
    DriverManager.setLoginTimeout(ScenarioConnection.MAX_SECONDS_TO_CONNECT);
    try {
      return database.connect();
    } catch (SQLException failure) {
      if (DirectConnection.fileInUse(failure)) {
        throw Failure.fatal(
            "Another process has this H2 file open, so the plan may still be running. Wait for it, or use a database server.");
      }
      throw failure;
    }
  }
}
