package dev.winnow.cli.rejects;

import picocli.CommandLine.Command;

/** The commands for rows that a load left out. */
@Command(
    name = "rejects",
    description = "Shows, exports, replays and dismisses the rows that a load left out.",
    subcommands = {
      SummaryCommand.class,
      ListCommand.class,
      ExportCommand.class,
      ReplayCommand.class,
      DismissCommand.class
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  winnow rejects summary",
      "  winnow rejects list --table claim_lines",
      "  winnow rejects export --output rejects.html",
      "  winnow rejects replay --url jdbc:postgresql://localhost/claims --user etl"
    })
public final class RejectsCommand {}
