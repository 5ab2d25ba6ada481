package dev.winnow.cli.load;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Subcommand;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.file.FileSettings;
import dev.winnow.cli.input.Inputs;
import dev.winnow.cli.schema.NewTables;
import dev.winnow.internal.wrapper.DirectConnection;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Prints the DDL that {@code load --create} would run. */
@Command(
    name = "schema",
    description = {
      "Prints tables for files or for another database, with likely keys and links as comments.",
      "It is spelled for the database of --url, or else for H2. No table is made."
    },
    footer = {
      "  winnow schema claims.zip > schema.sql",
      "  winnow schema --url jdbc:postgresql://localhost/claims --user etl \\",
      "      --suggested-keys claims.xlsx"
    })
public final class SchemaCommand extends Subcommand {
  @Parameters(paramLabel = "[TABLE=]INPUT", description = "As for winnow load.")
  private List<String> arguments = new ArrayList<>();

  @Mixin private DatabaseOptions database = new DatabaseOptions();
  @Mixin private SourceOptions source = new SourceOptions();
  @Mixin private FormatOptions format = new FormatOptions();

  @Override
  protected void run(Terminal terminal) throws IOException, SQLException {
    if (!database.hasUrl()) {
      database.useUrl("jdbc:h2:mem:");
    }
    FileSettings settings = format.settings();
    try (Inputs inputs = new Inputs(settings, format.format(), terminal::warn);
        DirectConnection connection = database.connect()) {
      source.open(source.inputs(arguments), inputs, () -> {});
      List<String> statements =
          new NewTables(
                  inputs.all(),
                  settings,
                  format.mapping(),
                  source.keyChoice(),
                  connection,
                  terminal::warn)
              .statements();
      if (statements.stream().anyMatch(statement -> statement.contains("\n  -- "))) {
        terminal.say(
            "-- The keys and links in comments are only likely. Remove the dashes to have one made.");
      }
      statements.forEach(statement -> ("\n" + statement + ";").lines().forEach(terminal::say));
    }
  }
}
