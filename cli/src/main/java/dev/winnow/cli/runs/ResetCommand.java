package dev.winnow.cli.runs;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.ledger.LedgerAdmin;
import dev.winnow.internal.wrapper.DirectConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParentCommand;

/** Forgets runs and checkpoints. */
@Command(
    name = "reset",
    description =
        "Forgets a run's count and stop, or a checkpoint's progress. Rows and rejects stay.",
    footer = {
      "  winnow runs reset --url jdbc:h2:./claims --run nightly",
      "  winnow runs reset --url jdbc:h2:./claims --checkpoint 'nightly-*'"
    })
final class ResetCommand extends Subcommand {

  @Option(names = "--run", paramLabel = "NAME", description = "A run, which may then go on.")
  private List<String> runs = new ArrayList<>();

  @Option(
      names = "--checkpoint",
      paramLabel = "NAME",
      description =
          "A checkpoint, whose input would then load again from its start. A * at the end of either name stands for any text.")
  private List<String> checkpoints = new ArrayList<>();

  @ParentCommand private RunsCommand parent = new RunsCommand();
  @Mixin private DatabaseOptions database = new DatabaseOptions();

  @Override
  protected void run(Terminal terminal) throws SQLException, DatabaseError {
    if (runs.isEmpty() && checkpoints.isEmpty()) {
      throw Failure.wrongUse("Say what to reset, with --run NAME or --checkpoint NAME.");
    }
    if (parent.hasUrl()) {
      throw Failure.wrongUse("Put --url after reset.");
    }
    try (DirectConnection connection = database.orEmbedded().connect()) {
      LedgerAdmin ledger = new LedgerAdmin(connection.backend(), connection.dialect());
      Set<String> runNames =
          matching("run", runs, ledger.runs().stream().map(LedgerAdmin.RunLine::name).toList());
      Set<String> checkpointNames =
          matching(
              "checkpoint",
              checkpoints,
              ledger.checkpoints().stream().map(LedgerAdmin.CheckpointLine::name).toList());
      for (String name : checkpointNames) {
        ledger.resetCheckpoint(name, connection.sideSessions());
        terminal.say("Checkpoint " + name + " is reset.");
      }
      for (String name : runNames) {
        ledger.resetRun(name);
        terminal.say("Run " + name + " is reset.");
      }
    }
  }

  /** Fails on a name that matches nothing, so that a slip resets nothing at all. */
  private static Set<String> matching(String sort, List<String> wanted, List<String> present) {
    Set<String> names = new LinkedHashSet<>();
    for (String name : wanted) {
      List<String> found =
          name.endsWith("*") && !present.contains(name)
              ? present.stream()
                  .filter(each -> each.startsWith(name.substring(0, name.length() - 1)))
                  .toList()
              : present.stream().filter(name::equals).toList();
      if (found.isEmpty()) {
        throw Failure.fatal(
            "There is no %s %s, so nothing was reset. 'winnow runs' lists them."
                .formatted(sort, name));
      }
      names.addAll(found);
    }
    return names;
  }
}
