package dev.winnow.cli.rejects;

import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Prints the counts. */
@Command(
    name = "summary",
    description =
        "Shows the last loads, and counts open rejects by table, kind, cause, field and missing key.",
    footer = {
      "  winnow rejects summary",
      "  winnow rejects summary monday.jsonl --table claim_lines",
      "  winnow rejects summary --url jdbc:h2:./claims --reject-table rejects"
    })
final class SummaryCommand extends Subcommand {

  private static final int MAX_KEYS = 20;

  @Mixin private RejectSelection selection = new RejectSelection();
  @Mixin private StateOption state = new StateOption();

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    RejectCounts summary = new RejectCounts();
    long unreadable = selection.read(state.states(), summary::add, terminal::warn);
    terminal.say(summary.headline(selection, unreadable));
    LoadList loads = LoadList.of(selection.source());
    if (!loads.rows().isEmpty()) {
      terminal.say("");
      terminal.table(Stream.concat(Stream.of(LoadList.HEADINGS), loads.rows().stream()).toList());
    }
    for (String heading : summary.headings()) {
      List<List<?>> rows = new ArrayList<>();
      rows.add(List.of("Records", heading));
      summary.ranked(heading).stream()
          .limit(heading.equals(RejectCounts.MISSING_KEY) ? MAX_KEYS : Long.MAX_VALUE)
          .forEach(count -> rows.add(List.of(count.getValue(), count.getKey())));
      terminal.say("");
      terminal.table(rows);
    }
  }
}
