package dev.winnow.cli.rejects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.PrivateFile;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.loader.SpillFile;
import dev.winnow.cli.rejects.sheets.SheetExport;
import dev.winnow.cli.rejects.source.RejectFileSource;
import java.io.BufferedWriter;
import java.io.File;
import java.io.FilterOutputStream;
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
    description = "Writes rejects as sheets to mend, as one HTML report, or as one CSV list.",
    footer = {
      "  winnow rejects export --output mend.xlsx",
      "  winnow rejects export --output mend/",
      "  winnow rejects export --output rejects.html",
      "  winnow rejects export --table claim_lines --output lines.csv",
      "  winnow rejects export monday.jsonl --output monday.csv --delimiter ';'"
    })
final class ExportCommand extends Subcommand {
  enum Format {
    XLSX,
    /** A CSV file for each table. */
    FOLDER,
    CSV,
    HTML
  }

  @Option(
      names = "--output",
      required = true,
      paramLabel = "FILE",
      description =
          "The file or folder to write, readable by you alone. A file is replaced if it exists.")
  private String outputName = "";

  @Option(
      names = "--format",
      paramLabel = "xlsx|folder|html|csv",
      description = "By default, the output's extension.")
  private @Nullable Format format;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      description = "Between CSV cells: a comma (the default), a semicolon or a tab.")
  private char delimiter = ',';

  @Mixin private RejectSelection selection = new RejectSelection();
  @Mixin private StateOption state = new StateOption();

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    Path output = Path.of(outputName);
    if (",;\t".indexOf(delimiter) < 0) {
      throw Failure.wrongUse("--delimiter must be a comma, a semicolon or a tab.");
    }
    if (selection.source() instanceof RejectFileSource file && file.includes(output)) {
      throw Failure.wrongUse("--output names the reject file itself. Name another file.");
    }
    Format chosen = format == null ? byExtension() : format;
    long records =
        chosen == Format.XLSX || chosen == Format.FOLDER
            ? writeSheets(chosen, output, terminal)
            : writeText(chosen, output, terminal);
    terminal.say("Exported " + Terminal.counted(records, "record") + " to " + output + ".");
  }

  private long writeText(Format chosen, Path output, Terminal terminal)
      throws IOException, SQLException {
    try (PrivateFile file = new PrivateFile(output)) {
      Writer out = new BufferedWriter(new OutputStreamWriter(file.out(), UTF_8));
      long records =
          chosen == Format.CSV
              ? new CsvExport(selection, state.states(), delimiter).write(out, terminal)
              : new HtmlReport(selection, state.states()).write(out, terminal);
      out.flush();
      file.publish(output, StandardCopyOption.ATOMIC_MOVE);
      return records;
    }
  }

  private long writeSheets(Format chosen, Path output, Terminal terminal)
      throws IOException, SQLException {
    try (SpillFile spill = new SpillFile()) {
      SheetExport sheets =
          new SheetExport(
              sink -> selection.read(state.states(), sink::take, terminal::warn),
              spill,
              selection.database().options().errorFields());
      if (chosen == Format.FOLDER) {
        sheets.writeCsv(output, delimiter);
        return sheets.records();
      }
      try (PrivateFile file = new PrivateFile(output)) {
        // The workbook would close it before it is durable.
        sheets.writeWorkbook(
            new FilterOutputStream(file.out()) {
              @Override
              public void write(byte[] bytes, int offset, int length) throws IOException {
                out.write(bytes, offset, length);
              }

              @Override
              public void close() throws IOException {
                flush();
              }
            });
        file.publish(output, StandardCopyOption.ATOMIC_MOVE);
      }
      return sheets.records();
    }
  }

  private Format byExtension() {
    String name = outputName.toLowerCase(Locale.ROOT);
    if (name.endsWith("/")
        || name.endsWith(File.separator)
        || Files.isDirectory(Path.of(outputName))) {
      return Format.FOLDER;
    }
    if (name.endsWith(".xlsx")) {
      return Format.XLSX;
    }
    if (name.endsWith(".csv")) {
      return Format.CSV;
    }
    if (name.endsWith(".html") || name.endsWith(".htm")) {
      return Format.HTML;
    }
    throw Failure.wrongUse(
        "End the output's name in .xlsx, .csv, .html or a slash, or give --format.");
  }
}
