package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.load.FormatOptions;
import dev.winnow.cli.load.LoadInput;
import dev.winnow.internal.options.Options;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a plan's tasks. */
record TaskReader(DatabaseOptions database, Path folder) {
  private static final int MAX_NAME_LENGTH = 100;
  private static final int MAX_LABEL_LENGTH = 50;
  private static final Map<String, List<String>> KEYS =
      Map.of(
          "sql", List.of("sql", "name", "timeout", "options", "transaction"),
          "load", List.of("load", "name", "timeout", "options", "format"),
          "command", List.of("command", "name", "timeout"));

  /** Reads the driver's options, and checks them together with the database's. */
  static Map<String, String> options(YamlValue owner, DatabaseOptions database) {
    YamlValue field = owner.entries().get("options");
    if (field == null) {
      return Map.of();
    }
    Map<String, String> options = new LinkedHashMap<>();
    field.entries().forEach((name, value) -> options.put(Options.spelling(name), value.value()));
    requireOwnCheckpoints(field, database, options);
    return options;
  }

  static void requireOwnCheckpoints(
      YamlValue field, DatabaseOptions database, Map<String, String> options) {
    Map<String, String> all = field.blamedFor(database::givenOptions);
    all.putAll(options);
    if (field.blamedFor(() -> DatabaseOptions.parse(all)).checkpoint() != null) {
      throw field.mistake("each load of a plan gets a checkpoint of its own; remove checkpoint.");
    }
  }

  /** The name of a step or task. */
  static String name(YamlValue step) {
    YamlValue name = step.required("name");
    if (!name.text().matches("\\P{Cc}{1," + MAX_NAME_LENGTH + "}")) {
      throw name.mistake("a name must be one line of at most " + MAX_NAME_LENGTH + " characters.");
    }
    return name.text().strip();
  }

  Step task(YamlValue field, String path) {
    field.entries(
        List.of("sql", "load", "command", "name", "timeout", "options", "transaction", "format"));
    YamlValue what = field.oneOf(List.of("sql", "load", "command"));
    Map<String, YamlValue> fields = field.entries(Objects.requireNonNull(KEYS.get(what.name())));
    Map<String, String> options = options(field, database);
    Work work =
        switch (what.name()) {
          case "sql" -> sql(what, fields.get("transaction"), options);
          case "load" -> load(what, fields.get("format"), options);
          default -> command(what);
        };
    List<String> written = written(what);
    written.forEach(what.variables()::noteUse);
    if (work instanceof Work.Command) {
      written.forEach(what.variables()::noteUseByShell);
    }
    return new Step(
        path,
        field.line(),
        fields.containsKey("name") ? name(field) : label(what),
        Step.Kind.TASK,
        Step.Restart.AS_SCENARIO,
        false,
        List.of(),
        work,
        written,
        field.optional("timeout").map(YamlValue::duration).orElse(null),
        0,
        List.of(),
        false);
  }

  private static List<String> written(YamlValue what) {
    return switch (what.name()) {
      case "sql" -> List.of(what.written());
      case "load" ->
          what.entries().values().stream()
              .flatMap(
                  table ->
                      files(table).stream()
                          .flatMap(file -> Stream.of(table.name(), file.written())))
              .toList();
      default -> what.items("an argument").stream().map(YamlValue::written).toList();
    };
  }

  private static List<YamlValue> files(YamlValue table) {
    return table.isList() ? table.items("a file") : List.of(table);
  }

  /** From the text as written, since a variable may hold a secret. */
  private static String label(YamlValue what) {
    String detail =
        switch (what.name()) {
          case "sql" -> firstWords(what.written());
          case "load" -> String.join(", ", what.entries().keySet());
          default -> what.items("an argument").get(0).written();
        };
    return what.name() + ": " + Terminal.printable(Terminal.shortened(detail, MAX_LABEL_LENGTH));
  }

  /** It ends before the first string, which may be a password or a row's value. */
  private static String firstWords(String sql) {
    return sql.replaceFirst("(?is)('|\\bvalues\\b).*", "...").strip().replaceAll("\\s+", " ");
  }

  private static Work sql(
      YamlValue sql, @Nullable YamlValue transaction, Map<String, String> options) {
    sql.text();
    return new Work.Sql(
        sql.variables().inSql(sql.written(), sql::mistake),
        transaction == null || transaction.choice(List.of("true", "false")) == 0,
        options);
  }

  private Work load(YamlValue load, @Nullable YamlValue format, Map<String, String> options) {
    List<LoadInput> inputs = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (YamlValue files : load.entries().values()) {
      String table = load.variables().inText(files.name(), files::mistake);
      for (YamlValue file : files(files)) {
        inputs.add(new LoadInput(table, path(file)));
        names.addAll(List.of(table, file.text()));
      }
    }
    if (inputs.isEmpty()) {
      throw load.mistake("load needs a table with its file, as in {claims: claims.csv}.");
    }
    Map<String, String> settings = new LinkedHashMap<>();
    if (format != null) {
      format.entries().forEach((name, value) -> settings.put(name, value.value()));
    }
    return new Work.Load(
        inputs,
        names,
        (format == null ? load : format).blamedFor(() -> FormatOptions.of(settings)),
        options);
  }

  private Path path(YamlValue file) {
    if (file.text().equals("-")) {
      throw file.mistake(
          "a plan cannot load standard input, which a restart could not read again.");
    }
    try {
      return folder.resolve(file.text());
    } catch (InvalidPathException impossibleName) {
      throw file.mistake("this is no path on this system.");
    }
  }

  private static Work command(YamlValue command) {
    if (!command.isList()) {
      throw command.mistake(
          "command must be a list, such as [gzip, -d, claims.csv.gz]. No shell reads it.");
    }
    List<YamlValue> arguments = command.items("an argument");
    arguments.get(0).text();
    return new Work.Command(arguments.stream().map(YamlValue::value).toList());
  }
}
