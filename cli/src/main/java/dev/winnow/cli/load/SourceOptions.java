package dev.winnow.cli.load;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.input.Inputs;
import dev.winnow.cli.input.LoadInput;
import dev.winnow.cli.schema.NewTables;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The flags that say what a load or a schema is made from, and which keys its tables have. A mixin.
 */
public final class SourceOptions {
  @Option(
      names = "--from",
      paramLabel = "JDBC_URL",
      description =
          "Reads another database. The inputs are then its tables, or TABLE=QUERY; by default all its tables.")
  private @Nullable String from;

  @Option(
      names = "--from-user",
      paramLabel = "NAME",
      description = "Its user. The password comes from WINNOW_FROM_PASSWORD, or from a prompt.")
  private @Nullable String fromUser;

  @Option(
      names = "--key",
      paramLabel = "[TABLE.]COLUMN,...",
      description = "The unique key that an upsert goes by, and the primary key of a new table.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--suggested-keys",
      description = "Gives new tables the keys and links that their data suggests.")
  private boolean suggestedKeys;

  void set(String name, String value) {
    switch (name) {
      case "from" -> from = value;
      case "from-user" -> fromUser = value;
      case "key" -> keys.add(value);
      case "suggested-keys" -> suggestedKeys = FormatOptions.truth(name, value);
      default -> throw new IllegalArgumentException(name);
    }
  }

  /** Takes each as {@code TABLE=SOURCE}, or as a source that names its own tables. */
  List<LoadInput> inputs(List<String> arguments) {
    if (arguments.isEmpty() && from == null) {
      throw Failure.wrongUse(
          "Name what to load: a file, a folder, a zip or a workbook, or another database with --from.");
    }
    return arguments.stream().map(this::input).toList();
  }

  /** Finds and opens the inputs. The caller closes them, also if this fails. */
  void open(List<LoadInput> arguments, Inputs into, Runnable checkCancelled) throws IOException {
    if (from != null) {
      into.addFrom(DatabaseOptions.ofSource(from, fromUser), arguments, checkCancelled);
      return;
    }
    if (arguments.stream().filter(input -> input.source().equals("-")).count() > 1) {
      throw Failure.wrongUse("Standard input can fill only one table. Name files for the others.");
    }
    for (LoadInput argument : arguments) {
      into.add(argument);
    }
  }

  ColumnLists keys() {
    return new ColumnLists(keys);
  }

  NewTables.KeyChoice keyChoice() {
    return new NewTables.KeyChoice(keys()::of, suggestedKeys);
  }

  private LoadInput input(String argument) {
    int equals = argument.indexOf('=');
    if (equals == 0 || equals == argument.length() - 1 || argument.startsWith("jdbc:")) {
      throw Failure.wrongUse(
          "Write each input as FILE or TABLE=FILE, as in claims=claims.csv, and a URL after --url.");
    }
    String table = argument.substring(0, Math.max(0, equals));
    boolean alone =
        equals < 0
            || (from == null
                ? table.contains("/") || new File(argument).exists()
                : table.matches("(?is)[\\s(]*(select|with)\\s.*"));
    return alone
        ? new LoadInput(null, argument)
        : new LoadInput(table, argument.substring(equals + 1));
  }
}
