package dev.winnow.cli.rejects;

import com.fasterxml.jackson.databind.JsonNode;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.RejectState;
import dev.winnow.cli.rejects.source.StoredReject;
import java.io.IOException;
import java.sql.SQLException;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints records one by one. */
@Command(
    name = "list",
    description = "Shows each reject: where it is stored, its faults and its values.",
    footer = {
      "  winnow rejects list --table claim_lines --code TOO_LONG",
      "  winnow rejects list monday.jsonl --kind ORPHAN --limit 0"
    })
final class ListCommand extends Subcommand {
  private static final int MAX_VALUE_LENGTH = 80;
  private static final int MAX_DESCRIPTION_LENGTH = 300;

  @Mixin private RejectSelection selection = new RejectSelection();
  @Mixin private StateOption state = new StateOption();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "The most to show, or 0 for all (default: ${DEFAULT-VALUE}).")
  private long limit = 50;

  private long found;

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    if (limit < 0) {
      throw Failure.wrongUse("--limit must be 0 or more.");
    }
    selection.read(
        state.states(),
        reject -> {
          if (++found <= limit || limit == 0) {
            show(reject, terminal);
          }
        },
        terminal::warn);
    terminal.say(
        limit == 0 || found <= limit
            ? Terminal.counted(found, "record") + "."
            : "The first " + limit + " of " + found + " records. --limit 0 shows all.");
  }

  private static void show(StoredReject reject, Terminal terminal) {
    terminal.say(
        String.join(
                "  ",
                reject.place(),
                reject.kind().name(),
                reject.table(),
                "row " + reject.position(),
                reject.hierarchy())
            .strip());
    if (reject.state() != RejectState.OPEN) {
      terminal.say("  " + reject.state().word());
    }
    String doubt = RejectCounts.doubt(reject.commitStatus());
    if (!doubt.isEmpty()) {
      terminal.say("  " + doubt);
    }
    if (!reject.text("job").isEmpty()) {
      terminal.say("  job " + reject.text("job"));
    }
    if (!reject.source().isEmpty()) {
      terminal.say("  from " + reject.source());
    }
    String raw = reject.raw();
    if (raw != null) {
      terminal.say("  raw: " + Terminal.shortened(raw, MAX_DESCRIPTION_LENGTH));
    }
    for (StoredReject.Fault fault : reject.faults()) {
      terminal.say(
          "  "
              + fault.code()
              + (fault.fields().isEmpty() ? "" : " in " + fault.fields())
              + (fault.description().isEmpty()
                  ? ""
                  : ": " + Terminal.shortened(fault.description(), MAX_DESCRIPTION_LENGTH)));
    }
    StringJoiner values = new StringJoiner(", ", "  ", "");
    reject
        .row()
        .forEachEntry(
            (column, value) ->
                values.add(column + "=" + Terminal.shortened(value.toString(), MAX_VALUE_LENGTH)));
    terminal.say(values.toString());
    if (reject.id() != null) {
      terminal.say("  id " + reject.id());
    }
    JsonNode upsert = reject.json().path("upsert");
    if (upsert.isObject()) {
      String rule = upsert.path("modifier").asText() + " " + upsert.path("sql").asText();
      terminal.say("  upsert: " + Terminal.shortened(rule.strip(), MAX_DESCRIPTION_LENGTH));
    }
    terminal.say("");
  }
}
