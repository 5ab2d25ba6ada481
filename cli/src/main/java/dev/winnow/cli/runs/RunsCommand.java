package dev.winnow.cli.runs;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.LedgerAdmin;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints a database's runs and checkpoints. */
@Command(
    name = "runs",
    description = "Shows runs and checkpoints.",
    subcommands = ResetCommand.class,
    sortOptions = false,
    footerHeading = "%nExamples:%n",
    footer = {
      "  winnow runs --url jdbc:postgresql://localhost/claims --user etl",
      "  winnow runs reset --url jdbc:h2:./claims --run nightly"
    })
public final class RunsCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;
  @Mixin private DatabaseOptions database = new DatabaseOptions();

  @Override
  public Integer call() throws SQLException, DatabaseError {
    Terminal terminal = Terminal.of(spec);
    try (DirectConnection connection = database.orEmbedded().connect()) {
      LedgerAdmin ledger = new LedgerAdmin(connection.backend(), connection.dialect());
      print(
          terminal,
          "There are no runs.",
          List.of("Run", "Errors", "Started (UTC)", "State"),
          ledger.runs().stream().map(RunsCommand::cells));
      terminal.say("");
      print(
          terminal,
          "There are no checkpoints.",
          List.of("Checkpoint", "Rows", "Started (UTC)", "Last commit (UTC)"),
          ledger.checkpoints().stream()
              .map(
                  line ->
                      List.of(
                          line.name(),
                          line.rows(),
                          time(line.started()),
                          time(line.lastCommit()))));
    }
    return 0;
  }

  private static List<?> cells(LedgerAdmin.RunLine run) {
    String reason = run.standing().stopReason();
    return List.of(
        run.name(),
        run.standing().errors(),
        time(run.started()),
        reason == null ? "open" : "stopped: " + reason);
  }

  private static void print(
      Terminal terminal, String ifNone, List<String> heading, Stream<List<?>> lines) {
    List<List<?>> rows = Stream.concat(Stream.of(heading), lines).toList();
    if (rows.size() == 1) {
      terminal.say(ifNone);
    } else {
      terminal.table(rows);
    }
  }

  private static String time(String stored) {
    return stored.replace('T', ' ').replaceFirst("\\.\\d+$", "");
  }

  /** Whether a database was named before a subcommand, which would not see it. */
  boolean hasUrl() {
    return database.hasUrl();
  }
}
