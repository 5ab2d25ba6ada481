package dev.winnow.cli.rejects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.replay.Replay;
import dev.winnow.cli.rejects.replay.ReplayRequest;
import dev.winnow.cli.rejects.sheets.MendedSheets;
import dev.winnow.internal.backend.DatabaseError;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Sends rejected rows again. */
@Command(
    name = "replay",
    description = {
      "Sends rejected rows again, parents first, in one transaction.",
      "No row is loaded twice, however often it is replayed. A file is never changed: what is not loaded goes to a new one. A table is updated in place."
    },
    footer = {
      "  winnow rejects replay --url jdbc:postgresql://localhost/claims --user etl",
      "  winnow rejects replay mend.xlsx --url jdbc:h2:./claims",
      "  winnow rejects replay monday.jsonl --url jdbc:h2:./claims --kind ORPHAN",
      "  winnow rejects replay --url jdbc:h2:./claims --reject-table rejects",
      "  winnow rejects replay --url jdbc:sqlite:staging.db \\",
      "      -o 'hierarchy=claim_lines(claim_id)->claims(id)'"
    })
final class ReplayCommand extends Subcommand {

  @Mixin private RejectSelection selection = new RejectSelection();

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description =
          "The new file for what is not loaded (default: NAME.replay-1.jsonl, beside the source).")
  private @Nullable Path output;

  @Option(
      names = "--mended",
      paramLabel = "SHEETS",
      description =
          "An exported workbook, CSV file or folder that was mended. Only its rows are sent. It may stand in FILE's place.")
  private @Nullable Path mended;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "That of mended CSV files (default: UTF-8).")
  private Charset encoding = UTF_8;

  @Option(
      names = "--run-expressions",
      description =
          "Run the SQL of values that are expressions. Give it only for records that you trust.")
  private boolean runExpressions;

  @Option(
      names = "--join-stored-parents",
      description =
          "Let the child of a rejected parent join a stored row that has the parent's key.")
  private boolean joinStoredParents;

  @Option(
      names = "--include-repeats",
      description = "Also send the duplicates that firstRow and lastRow left out without an error.")
  private boolean includeRepeats;

  @Option(
      names = "--include-uncommitted",
      description = "Also send the rows of work that did not commit, and of a load that stopped.")
  private boolean includeUncommitted;

  @Option(
      names = "--include-stopped",
      description = "Also send the rows of a load that stopped, as far as it committed.")
  private boolean includeStopped;

  @Option(
      names = "--other-database",
      description = "Send rows to --url though they were rejected by another database.")
  private boolean otherDatabase;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The time zone to replay in (default: that of the records).")
  private @Nullable ZoneId zone;

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException, DatabaseError {
    Path path = mended == null ? selection.takeSpreadsheet() : mended;
    selection.database().orEmbedded();
    try (MendedSheets sheets = path == null ? null : new MendedSheets(path, encoding)) {
      ReplayRequest request =
          new ReplayRequest(
              selection.source(),
              reject -> selection.selects(reject) && (sheets == null || sheets.has(reject)),
              sheets,
              false,
              output,
              zone,
              runExpressions,
              joinStoredParents,
              includeRepeats,
              includeUncommitted,
              includeStopped,
              otherDatabase);
      new Replay(selection.database(), request, terminal).run();
    }
  }
}
