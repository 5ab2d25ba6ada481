package dev.winnow.cli.load;

import dev.winnow.cli.command.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say what a load does with its tables. A mixin for any command. */
public final class LoadOptions {
  /** The names that {@link #of} takes. */
  public static final List<String> NAMES =
      List.of("mode", "key", "update", "create", "suggested-keys", "recycle", "from", "from-user");

  /** What becomes of the rows that are stored already. */
  public enum Mode {
    APPEND,
    UPSERT,
    REPLACE
  }

  @Option(
      names = "--mode",
      paramLabel = "append|upsert|replace",
      description =
          "Adds rows (the default), also updates those whose key is stored, or puts them in place of all stored ones.")
  private Mode mode = Mode.APPEND;

  @Option(
      names = "--update",
      paramLabel = "[TABLE.]COLUMN,...",
      description = "The only columns that an upsert changes.")
  private List<String> updated = new ArrayList<>();

  @Option(names = "--create", description = "Makes the tables that are missing. See winnow schema.")
  private boolean create;

  @Option(
      names = "--recycle",
      description =
          "Afterwards tries the open rejects of these tables and of their children again.")
  private boolean recycle;

  @Mixin private SourceOptions source = new SourceOptions();

  /**
   * Takes the flags by their {@link #NAMES}, each with its values.
   *
   * @throws Failure for a wrong value
   */
  public static LoadOptions of(Map<String, List<String>> settings) {
    LoadOptions flags = new LoadOptions();
    settings.forEach((name, values) -> values.forEach(value -> flags.set(name, value)));
    flags.check();
    return flags;
  }

  public Mode mode() {
    return mode;
  }

  boolean creates() {
    return create;
  }

  boolean recycles() {
    return recycle;
  }

  SourceOptions source() {
    return source;
  }

  ColumnLists updated() {
    return new ColumnLists(updated);
  }

  void check() {
    if (mode != Mode.UPSERT
        && (!updated.isEmpty() || (!create && !source.keys().given().isEmpty()))) {
      throw Failure.wrongUse("--key and --update are for an upsert. Add --mode upsert.");
    }
    if (!create && source.keyChoice().suggested()) {
      throw Failure.wrongUse("--suggested-keys is for new tables. Add --create.");
    }
  }

  private void set(String name, String value) {
    switch (name) {
      case "mode" ->
          mode =
              Stream.of(Mode.values())
                  .filter(each -> each.name().equalsIgnoreCase(value))
                  .findFirst()
                  .orElseThrow(() -> Failure.wrongUse("mode must be append, upsert or replace."));
      case "update" -> updated.add(value);
      case "create" -> create = FormatOptions.truth(name, value);
      case "recycle" -> recycle = FormatOptions.truth(name, value);
      default -> source.set(name, value);
    }
  }
}
