package dev.winnow.cli.rejects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.PrivateFile;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.rejects.source.RejectFileSource;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Writes rejects for people who have no terminal. */
@Command(
    name = "export",
    description = "Writes rejects as CSV for a spreadsheet, or as one HTML report.",
    footer = {
      "  winnow rejects export --output rejects.html",
      "  winnow rejects export --table claim_lines --output lines.csv",
      "  winnow rejects export monday.jsonl --output monday.csv --delimiter ';'"
    })
final class ExportCommand extends Subcommand {
  enum Format {
    CSV,
    HTML
  }

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description = "The file to write, readable by you alone. It is replaced if it exists.")
  private Path output = Path.of("");

  @Option(
      names = "--format",
      paramLabel = "csv|html",
      description = "By default, the output's extension.")
  private @Nullable Format format;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "Between CSV cells: a comma (the default), a semicolon or a tab.")
  private char delimiter = ',';

  @Mixin private RejectSelection selection = new RejectSelection();

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    if (",;\t".indexOf(delimiter) < 0) {
      throw Failure.wrongUse("--delimiter must be a comma, a semicolon or a tab.");
    }
    if (selection.source() instanceof RejectFileSource file
        && Files.exists(file.path())
        && Files.exists(output)
        && Files.isSameFile(file.path(), output)) {
      throw Failure.wrongUse("--output names the reject file itself. Name another file.");
    }
    Format chosen = format == null ? byExtension() : format;
    try (PrivateFile file = new PrivateFile(output)) {
      Writer out = new BufferedWriter(new OutputStreamWriter(file.out(), UTF_8));
      long records =
          chosen == Format.CSV
              ? new CsvExport(selection, delimiter).write(out, terminal)
              : new HtmlReport(selection).write(out, terminal);
      out.flush();
      file.publish(output, StandardCopyOption.ATOMIC_MOVE);
      terminal.say("Exported " + Terminal.counted(records, "record") + " to " + output + ".");
    }
  }

  private Format byExtension() {
    String name = output.toString().toLowerCase(Locale.ROOT);
    if (name.endsWith(".csv")) {
      return Format.CSV;
    }
    if (name.endsWith(".html") || name.endsWith(".htm")) {
      return Format.HTML;
    }
    throw Failure.wrongUse("End the output's name in .csv or .html, or give --format.");
  }
}
