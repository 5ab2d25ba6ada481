package dev.winnow.cli.load;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.DefaultDatabase;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads files into tables. */
@Command(
    name = "load",
    description = {
      "Loads files or another database, leaving bad rows out and recording them.",
      "It reads CSV, TSV, JSON, Parquet, workbooks and text dumps.",
      "Without --url, the database is H2 in the file winnow.mv.db.",
      "Exit code: 0 finished, 1 failed, 2 wrong use, 3 stopped at the limit."
    },
    footer = {
      "  winnow load --create --suggested-keys claims.zip",
      "  winnow load --mode upsert --recycle incoming/",
      "  winnow load --create --from jdbc:mysql://localhost/old --from-user etl",
      "  winnow load --init schema.sql claims=claims.csv claim_lines=lines.csv",
      "  winnow load --dry-run --null NA --date-format d/M/yyyy claims=claims.csv",
      "  winnow load --url jdbc:postgresql://localhost/claims --user etl \\",
      "      -o stopOnErrors=5 -o checkpoint=monday claims=claims.jsonl.gz",
      "  export-claims | winnow load --json claims=-"
    })
public final class LoadCommand extends Subcommand {

  @Parameters(
      paramLabel = "[TABLE=]INPUT",
      description =
          "A file, folder, pattern, zip or workbook. Without TABLE, each file or sheet names its own. - is standard input.")
  private List<String> arguments = new ArrayList<>();

  @Mixin private DatabaseOptions database = new DatabaseOptions();

  @Option(
      names = "--init",
      paramLabel = "FILE.sql",
      description = "SQL to run in the first transaction, such as a schema or DELETE FROM.")
  private @Nullable Path init;

  @Option(names = "--dry-run", description = "Reports what would be rejected, and stores nothing.")
  private boolean dryRun;

  @Option(names = "--json", description = "Prints the result as JSON.")
  private boolean json;

  @Mixin private LoadOptions flags = new LoadOptions();
  @Mixin private FormatOptions format = new FormatOptions();

  @Override
  protected void run(Terminal terminal) {
    ProgressDisplay display = new ProgressDisplay(onTerminal() ? terminal.err() : null);
    InitScript script = null;
    LoadResult result;
    try (display) {
      script = init == null ? null : new InitScript(init);
      result = load(script, display, terminal);
    } catch (IOException | SQLException | RuntimeException thrown) {
      Failure failure = explained(thrown, display.rowsStored(), script);
      if (json) {
        Summary.printJson(failure, display.rowsStored(), terminal);
      }
      throw failure;
    }
    result.notes().forEach(terminal::warn);
    if (json) {
      Summary.printJson(result, dryRun, terminal);
    } else {
      Summary.print(result, dryRun ? display.firstRejects() : null, terminal);
    }
    String stop = result.stopMessage();
    if (stop != null) {
      throw Failure.stopped(stop);
    }
  }

  private LoadResult load(@Nullable InitScript script, ProgressDisplay display, Terminal terminal)
      throws IOException, SQLException {
    FileLoad load = new FileLoad(flags.source().inputs(arguments), format, flags, display);
    if (dryRun && database.options().checkpoint() != null) {
      terminal.warn("A dry run does not use the checkpoint, so rows that it has are tried again.");
    }
    if (!database.hasUrl() && script == null && !flags.creates() && !DefaultDatabase.exists()) {
      throw Failure.wrongUse(
          "Name the database with --url, or create tables in a new embedded one with --create or --init FILE.sql.");
    }
    try (DefaultDatabase embedded = database.hasUrl() ? null : new DefaultDatabase(dryRun)) {
      if (embedded != null) {
        database.useUrl(embedded.url());
      }
      if (dryRun) {
        load.dryRun();
      }
      if (script != null) {
        // A dry run on the user's own database has to take the script back.
        load.startWith(script, dryRun && embedded == null);
      }
      return load.run(database::connect, database, database.givenOptions());
    }
  }

  private Failure explained(Exception thrown, long rowsStored, @Nullable InitScript script) {
    Failure failure = Failure.of(thrown);
    if (script != null && !dryRun && !script.outcome().isEmpty()) {
      failure = failure.adding(script.outcome());
    }
    if (rowsStored == 0) {
      return failure;
    }
    return failure.adding(
        Terminal.counted(rowsStored, "row")
            + " of whole hierarchies had been committed, and stay. "
            + (database.options().checkpoint() == null
                ? "With -o checkpoint=NAME from the start, a load can go on from there."
                : script != null
                    ? "Run the command again without --init to go on."
                    : "Run the same command again to go on."));
  }

  @SuppressWarnings("SystemConsoleNull") // It is null without a terminal on Java 17.
  private static boolean onTerminal() {
    // Java cannot tell whether standard error is a terminal, but the launcher can.
    String told = System.getProperty("winnow.terminal");
    return told == null
        ? System.console() != null && Runtime.version().feature() < 22
        : Boolean.parseBoolean(told);
  }
}
