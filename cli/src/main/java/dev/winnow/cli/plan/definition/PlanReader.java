package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.DatabaseOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/** Reads a plan, and names its first mistake with the line. */
public final class PlanReader {
  private static final int MAX_STEPS = 10_000;
  private static final int MAX_DEPTH = 30;
  private static final int CONNECTIONS = 4;
  private static final List<String> OF_ANY_STEP =
      List.of("name", "timeout", "maxFailedChildren", "onError", "enabled");
  private static final List<String> OF_THE_TOP =
      List.of("url", "user", "options", "connections", "restart", "variables");
  private static final List<Step.Kind> NESTING =
      List.of(Step.Kind.SERIAL, Step.Kind.PARALLEL, Step.Kind.SCENARIO, Step.Kind.CASE);

  private final YamlValue top;
  private final DatabaseOptions database;
  private final TaskReader tasks;
  private int steps;

  /** Reads as far as the plan's name and database. */
  public PlanReader(Path path, Map<String, String> environment) throws IOException {
    PlanFile file = new PlanFile(path);
    Node node = file.read();
    this.top =
        new YamlValue(
            file, new Variables(environment), "the plan", PlanFile.line(node.getStartMark()), node);
    YamlValue password = top.entries().get("password");
    if (password != null) {
      throw password.mistake(
          "a plan holds no password. Put it in WINNOW_PASSWORD, or type it at the prompt.");
    }
    Map<String, YamlValue> fields = top.entries(keys(OF_THE_TOP, List.of("serial")));
    PlanSize size = new PlanSize(file, top.variables());
    YamlValue defaults = fields.remove("variables");
    if (defaults != null) {
      TaskReader.byVariable(defaults)
          .forEach(
              (name, value) -> {
                size.add(value);
                top.variables().setDefault(name, value.value());
              });
    }
    fields.values().forEach(size::add);
    YamlValue url = top.required("url");
    PlanSize.requireShort(url);
    String urlText = url.text();
    String user = top.optional("user").map(YamlValue::text).orElse(null);
    DatabaseOptions bare = DatabaseOptions.of(urlText, user, Map.of());
    Map<String, String> ofUrl = url.blamedFor(bare::givenOptions);
    TaskReader.requireOwnCheckpoints(url, ofUrl, Map.of());
    this.database = DatabaseOptions.of(urlText, user, TaskReader.options(top, ofUrl));
    this.tasks =
        new TaskReader(
            top.optional("options").orElse(url).blamedFor(database::givenOptions),
            Plan.folder(path),
            size);
  }

  public DatabaseOptions database() {
    return database;
  }

  public String name() {
    return TaskReader.name(top);
  }

  public Plan plan() {
    return new Plan(
        top.file().path(),
        database,
        top.optional("connections").map(given -> given.number(1, 100)).orElse(CONNECTIONS),
        step(top, "1", List.of(Step.Kind.SERIAL), OF_THE_TOP),
        top.variables());
  }

  private Step step(YamlValue field, String path, List<Step.Kind> kinds, List<String> ownKeys) {
    count(field, path);
    List<String> lists = kinds.stream().map(Step.Kind::key).toList();
    boolean branches =
        kinds.contains(Step.Kind.CASE) && field.entries().containsKey(Step.Kind.CASE.key());
    Map<String, YamlValue> fields =
        field.entries(
            keys(
                ownKeys,
                Stream.concat(lists.stream(), branches ? Stream.of("when", "else") : Stream.empty())
                    .toList()));
    YamlValue list = field.oneOf(lists);
    Step.Kind kind = kinds.get(lists.indexOf(list.name()));
    String name = TaskReader.name(field);
    List<String> restarts = kind.restarts().stream().map(type -> type.spelling).toList();
    YamlValue onError = fields.get("onError");
    Map<String, YamlValue> handling =
        onError == null ? Map.of() : onError.entries(List.of("tasks", "then"));
    YamlValue handlers = handling.get("tasks");
    YamlValue then = handling.get("then");
    Step.Late late =
        new Step.Late(
            TaskReader.enabled(field), () -> null, branches ? choice(field, list) : () -> -1);
    return new Step(
        path,
        field.line(),
        name,
        kind,
        kind.restarts().get(field.optional("restart").map(type -> type.choice(restarts)).orElse(0)),
        fields.containsKey("restart"),
        branches ? branches(field, path) : children(list, path + ".", kind),
        null,
        List.of(),
        field.optional("timeout").map(YamlValue::duration).orElse(null),
        field.optional("maxFailedChildren").map(most -> most.number(0, MAX_STEPS)).orElse(0),
        handlers == null ? List.of() : children(handlers, path + ".e", Step.Kind.TASKS),
        then != null && then.choice(List.of("raise", "ignore")) == 1,
        late);
  }

  private List<Step> branches(YamlValue field, String path) {
    List<Step> branches = new ArrayList<>();
    List<String> ofWhen = Stream.concat(Stream.of("restart"), Comparison.KEYS.stream()).toList();
    for (YamlValue when : field.required("when").items("a when")) {
      branches.add(step(when, path + "." + (branches.size() + 1), NESTING, ofWhen));
    }
    field
        .optional("else")
        .ifPresent(
            other ->
                branches.add(
                    step(other, path + "." + (branches.size() + 1), NESTING, List.of("restart"))));
    return branches;
  }

  private static Supplier<Integer> choice(YamlValue field, YamlValue subject) {
    List<YamlValue> whens = field.required("when").items("a when");
    field.variables().noteUse(subject.written());
    return field.later(
        () -> {
          String value = subject.value();
          List<Boolean> met = whens.stream().map(when -> Comparison.meets(value, when)).toList();
          return met.contains(true)
              ? met.indexOf(true)
              : field.optional("else").isPresent() ? met.size() : -1;
        });
  }

  private List<Step> children(YamlValue list, String prefix, Step.Kind parent) {
    List<Step> children = new ArrayList<>();
    String noun =
        parent == Step.Kind.TASKS
            ? "a task"
            : parent == Step.Kind.SCENARIO ? "a scenario's step" : "a step";
    for (YamlValue item : list.items(noun)) {
      String path = prefix + (children.size() + 1);
      if (parent == Step.Kind.TASKS || TaskReader.setsVariables(item)) {
        count(item, path);
        children.add(tasks.task(item, path));
      } else if (parent == Step.Kind.SCENARIO) {
        children.add(step(item, path, List.of(Step.Kind.TASKS), List.of()));
      } else {
        children.add(step(item, path, NESTING, List.of("restart")));
      }
    }
    return children;
  }

  /** Aliases can make a small file a huge tree, or an endless one. */
  private void count(YamlValue field, String path) {
    if (++steps > MAX_STEPS || path.chars().filter(unit -> unit == '.').count() > MAX_DEPTH) {
      throw field.mistake(
          "a plan may have %s steps and tasks, nested %s deep, and this one has more."
              .formatted(MAX_STEPS, MAX_DEPTH));
    }
  }

  private static List<String> keys(List<String> own, List<String> lists) {
    return Stream.of(OF_ANY_STEP, own, lists).flatMap(List::stream).toList();
  }
}
