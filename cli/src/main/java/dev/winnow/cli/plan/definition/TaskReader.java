package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.input.LoadInput;
import dev.winnow.cli.load.FormatOptions;
import dev.winnow.cli.load.LoadOptions;
import dev.winnow.internal.options.Options;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a plan's tasks.
 *
 * @param ofPlan the driver's options that the plan and its URL give
 */
record TaskReader(Map<String, String> ofPlan, Path folder, PlanSize size) {
  private static final int MAX_NAME_LENGTH = 100;
  private static final int MAX_LABEL_LENGTH = 50;
  private static final int MAX_LABEL_SOURCE = 10_000;
  private static final List<String> KINDS = List.of("sql", "load", "command", "set", "refresh");
  private static final List<String> OF_ANY_TASK = List.of("name", "timeout", "enabled");
  private static final Map<String, List<String>> OWN_KEYS =
      Map.of(
          "sql",
          List.of("options", "transaction"),
          "load",
          Stream.concat(Stream.of("options", "format"), LoadOptions.NAMES.stream()).toList());

  /** Such a task may stand in a step's place too. */
  static boolean setsVariables(YamlValue field) {
    return field.entries().containsKey("set") || field.entries().containsKey("refresh");
  }

  /** The entries of a mapping whose keys name variables. */
  static Map<String, YamlValue> byVariable(YamlValue field) {
    Map<String, YamlValue> entries = field.entries();
    entries.forEach(
        (name, value) -> {
          if (!name.matches("[A-Za-z_]\\w{0,99}")) {
            throw value.mistake(
                "a variable's name is letters, digits and underscores, and starts with no digit.");
          }
        });
    return entries;
  }

  static Supplier<Boolean> enabled(YamlValue step) {
    YamlValue flag = step.entries().get("enabled");
    return flag == null
        ? () -> true
        : flag.later(
            () ->
                step.variables().waitsForTask(flag.written())
                    || flag.choice(List.of("true", "false")) == 0);
  }

  /** Reads the driver's options, and checks them together with those given further out. */
  static Map<String, String> options(YamlValue owner, Map<String, String> outer) {
    YamlValue field = owner.entries().get("options");
    if (field == null) {
      return Map.of();
    }
    PlanSize.requireShort(field);
    Map<String, String> options = new LinkedHashMap<>();
    field.entries().forEach((name, value) -> options.put(Options.spelling(name), value.value()));
    requireOwnCheckpoints(field, outer, options);
    return options;
  }

  static void requireOwnCheckpoints(
      YamlValue field, Map<String, String> outer, Map<String, String> options) {
    Map<String, String> all = new LinkedHashMap<>(outer);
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
        Stream.of(
                KINDS,
                OF_ANY_TASK,
                OWN_KEYS.values().stream().flatMap(List::stream).sorted().toList())
            .flatMap(List::stream)
            .distinct()
            .toList());
    YamlValue what = field.oneOf(KINDS);
    Map<String, YamlValue> fields =
        field.entries(
            Stream.of(
                    List.of(what.name()),
                    OF_ANY_TASK,
                    OWN_KEYS.getOrDefault(what.name(), List.of()))
                .flatMap(List::stream)
                .toList());
    countSettings(field);
    Supplier<Work> reading =
        () ->
            switch (what.name()) {
              case "sql" -> sql(what, fields.get("transaction"), options(field, ofPlan));
              case "load" -> load(what, fields, options(field, ofPlan));
              case "set" -> new Work.Assignment(values(what, YamlValue::value));
              case "refresh" -> new Work.Refresh(values(what, TaskReader::sqlText));
              default -> command(what);
            };
    Work work = field.variables().checked(reading);
    Step.Late late = new Step.Late(enabled(field), () -> field.readAgain(reading), () -> -1);
    List<String> written = written(what);
    written.forEach(what.variables()::noteUse);
    if (work instanceof Work.Command) {
      written.forEach(what.variables()::noteUseByShell);
    }
    if (setsVariables(field)) {
      what.entries().keySet().forEach(field.variables()::declare);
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
        false,
        late);
  }

  private void countSettings(YamlValue task) {
    // A task's options are checked together with the plan's.
    task.optional("options")
        .ifPresent(
            own -> size.add(own, 0, ofPlan.values().stream().mapToLong(String::length).sum()));
    // One text may list many columns, and each is kept as a rule of its own.
    task.optional("format")
        .flatMap(format -> format.optional("skip-column"))
        .ifPresent(
            skipped -> {
              String list = task.variables().checked(() -> flagValues(skipped, "=").toString());
              size.add(skipped, list.chars().filter(unit -> unit == ',').count(), 0);
            });
  }

  private static Map<String, String> values(YamlValue what, Function<YamlValue, String> reading) {
    Map<String, String> values = new LinkedHashMap<>();
    byVariable(what).forEach((name, value) -> values.put(name, reading.apply(value)));
    return values;
  }

  private static String sqlText(YamlValue sql) {
    sql.text();
    return sql.variables().inSql(sql.written(), sql::mistake);
  }

  private static List<String> written(YamlValue what) {
    return switch (what.name()) {
      case "sql" -> List.of(what.written());
      case "load", "set", "refresh" ->
          !what.isMapping()
              ? files(what).stream().map(YamlValue::written).toList()
              : what.entries().values().stream()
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
          case "load", "set", "refresh" ->
              String.join(", ", what.isMapping() ? what.entries().keySet() : written(what));
          default -> what.items("an argument").get(0).written();
        };
    return what.name() + ": " + Terminal.printable(Terminal.shortened(detail, MAX_LABEL_LENGTH));
  }

  /** It ends before the first string, which may be a password or a row's value. */
  private static String firstWords(String sql) {
    return Terminal.shortened(sql.strip(), MAX_LABEL_SOURCE)
        .replaceFirst("(?is)('|\\bvalues\\b).*", "...")
        .replaceAll("\\s+", " ");
  }

  private static Work sql(
      YamlValue sql, @Nullable YamlValue transaction, Map<String, String> options) {
    return new Work.Sql(
        sqlText(sql),
        transaction == null || transaction.choice(List.of("true", "false")) == 0,
        options);
  }

  /** Takes tables with their inputs, or else inputs that name their own tables. */
  private Work load(YamlValue load, Map<String, YamlValue> fields, Map<String, String> options) {
    boolean ofFiles = !fields.containsKey("from");
    List<LoadInput> inputs = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (YamlValue files : load.isMapping() ? load.entries().values() : List.of(load)) {
      String table =
          load.isMapping() ? load.variables().inText(files.name(), files::mistake) : null;
      for (YamlValue file : files(files)) {
        boolean query = !ofFiles && file.written().strip().contains(" ");
        inputs.add(
            new LoadInput(
                table, ofFiles ? path(file).toString() : query ? sqlText(file) : file.text()));
        names.addAll(List.of(Objects.toString(table, ""), file.text()));
      }
    }
    if (inputs.isEmpty()) {
      throw load.mistake("load needs a table with its file, as in {claims: claims.csv}.");
    }
    if (!ofFiles && names.equals(List.of("", "*"))) {
      inputs.clear();
    }
    YamlValue format = fields.get("format");
    Map<String, List<String>> settings = new LinkedHashMap<>();
    if (format != null) {
      PlanSize.requireShort(format);
      format.entries().forEach((name, value) -> settings.put(name, flagValues(value, "=")));
    }
    Map<String, List<String>> flags = new LinkedHashMap<>();
    fields.forEach(
        (name, value) -> {
          if (LoadOptions.NAMES.contains(name)) {
            PlanSize.requireShort(value);
            // A list of columns is one value.
            flags.put(name, value.isList() ? List.of(joined(value)) : flagValues(value, "."));
          }
        });
    return new Work.Load(
        inputs,
        names,
        ofFiles,
        (format == null ? load : format).blamedFor(() -> FormatOptions.of(settings)),
        load.blamedFor(() -> LoadOptions.of(flags)),
        options);
  }

  /** What the flag would be given on the command line, once for each item or entry. */
  private static List<String> flagValues(YamlValue flag, String afterKey) {
    return flag.isMapping()
        ? flag.entries().values().stream()
            .map(entry -> entry.name() + afterKey + joined(entry))
            .toList()
        : files(flag).stream().map(YamlValue::value).toList();
  }

  private static String joined(YamlValue list) {
    return files(list).stream().map(YamlValue::value).collect(Collectors.joining(","));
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
