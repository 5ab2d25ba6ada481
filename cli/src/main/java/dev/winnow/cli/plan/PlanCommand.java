package dev.winnow.cli.plan;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.plan.definition.Plan;
import dev.winnow.cli.plan.definition.PlanReader;
import dev.winnow.cli.plan.definition.Step;
import dev.winnow.cli.plan.definition.Work;
import dev.winnow.cli.plan.journal.PlanHistory;
import dev.winnow.cli.plan.journal.PlanLock;
import dev.winnow.cli.plan.journal.StepState;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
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
  private static final String EXAMPLE = "%nExample:%n  winnow plan ${COMMAND-NAME} nightly.yaml";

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
      @Option(names = "--show-values", description = SHOW_VALUES) boolean showValues)
      throws IOException, SQLException, DatabaseError {
    launch(file, false, assumeDead, showValues);
  }

  @Command(
      description = "Goes on with a plan's last run, as its steps' restart types say.",
      footer = EXAMPLE)
  void restart(
      @Parameters(paramLabel = FILE) Path file,
      @Option(names = "--assume-dead", description = ASSUME_DEAD) boolean assumeDead,
      @Option(names = "--show-values", description = SHOW_VALUES) boolean showValues)
      throws IOException, SQLException, DatabaseError {
    launch(file, true, assumeDead, showValues);
  }

  @Command(description = "Draws the steps of a plan's last run.", footer = EXAMPLE)
  void status(@Parameters(paramLabel = FILE) Path file)
      throws IOException, SQLException, DatabaseError {
    Terminal terminal = Terminal.of(spec);
    PlanReader reader = new PlanReader(file, environment);
    try (DirectConnection connection = connect(reader.database())) {
      PlanHistory history = PlanHistory.open(connection, reader.name(), false);
      long run = history == null ? 0 : history.lastRun();
      if (history == null || run == 0) {
        terminal.say("Plan " + reader.name() + " has not run in this database.");
        return;
      }
      boolean live = false;
      if (history.lines(run).values().stream()
          .anyMatch(line -> line.state() == StepState.RUNNING)) {
        try (PlanLock lock = history.lock()) {
          live = !lock.certain();
        }
      }
      terminal.say("Run " + run + " of " + reader.name());
      new StatusTree(history.lines(run).values(), live).print(terminal);
    }
  }

  @Command(description = "Looks for mistakes in a plan, without a database.", footer = EXAMPLE)
  void check(@Parameters(paramLabel = FILE) Path file) throws IOException {
    Terminal terminal = Terminal.of(spec);
    Plan plan = new PlanReader(file, environment).plan();
    List<Step> tasks = plan.root().all().filter(step -> step.work() != null).toList();
    for (Step task : tasks) {
      if (task.work() instanceof Work.Load load) {
        load.inputs().stream()
            .filter(input -> !Files.exists(input.file()))
            .forEach(
                input ->
                    terminal.warn(
                        "%s, line %s: there is no %s yet."
                            .formatted(
                                file,
                                task.line(),
                                plan.variables().masked(input.file().toString()))));
      }
    }
    terminal.say(
        "Plan %s is well formed, with %s."
            .formatted(plan.name(), Terminal.counted(tasks.size(), "task")));
  }

  private void launch(Path file, boolean restart, boolean assumeDead, boolean showValues)
      throws IOException, SQLException, DatabaseError {
    Plan plan = new PlanReader(file, environment).plan();
    try (DirectConnection connection = connect(plan.database())) {
      new PlanRun(plan, connection, Terminal.of(spec), showValues).run(restart, assumeDead);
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
