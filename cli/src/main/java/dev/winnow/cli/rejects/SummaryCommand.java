package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints the counts. */
@Command(
    name = "summary",
    description = "Counts rejects by table, kind, cause and field.",
    footer = {
      "  winnow rejects summary",
      "  winnow rejects summary monday.jsonl --table claim_lines",
      "  winnow rejects summary --url jdbc:h2:./claims --reject-table rejects"
    })
final class SummaryCommand extends Subcommand {

  @Mixin private RejectSelection selection = new RejectSelection();

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    RejectCounts summary = new RejectCounts();
    long unreadable = selection.read(summary::add, terminal::warn);
    terminal.say(summary.headline(selection, unreadable));
    for (String heading : summary.headings()) {
      List<List<?>> rows = new ArrayList<>();
      rows.add(List.of("Records", heading));
      summary.ranked(heading).forEach(count -> rows.add(List.of(count.getValue(), count.getKey())));
      terminal.say("");
      terminal.table(rows);
    }
  }
}
