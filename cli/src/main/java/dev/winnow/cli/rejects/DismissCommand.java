package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.RejectState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Gives rejects up. */
@Command(
    name = "dismiss",
    description = "Marks open rejects as dismissed, so that they are no longer shown or replayed.",
    footer = {
      "  winnow rejects dismiss --code DUPLICATE_KEY",
      "  winnow rejects dismiss --id 4fd49957-f551-4ad3-9ba0-c84443b458de",
      "  winnow rejects dismiss --undo --table claim_lines"
    })
final class DismissCommand extends Subcommand {
  @Mixin private RejectSelection selection = new RejectSelection();

  @Option(names = "--all", description = "All open rejects. It is needed where no filter is given.")
  private boolean all;

  @Option(names = "--undo", description = "Opens dismissed rejects again.")
  private boolean undo;

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    if (!all && !selection.filtered()) {
      throw Failure.wrongUse(
          "Choose rejects with --table, --kind, --code, --job or --id, or give --all.");
    }
    List<String> ids = new ArrayList<>();
    selection.read(
        Set.of(undo ? RejectState.DISMISSED : RejectState.OPEN),
        reject -> Optional.ofNullable(reject.id()).ifPresent(ids::add),
        terminal::warn);
    selection.source().setState(undo ? RejectState.OPEN : RejectState.DISMISSED, ids);
    terminal.say((undo ? "Opened " : "Dismissed ") + Terminal.counted(ids.size(), "record") + ".");
  }
}
