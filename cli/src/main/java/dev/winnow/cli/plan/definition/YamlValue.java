package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A value in a plan's file. Each way to read it names its line if it has another form.
 *
 * @param name what messages call it
 */
record YamlValue(PlanFile file, Variables variables, String name, int line, Node node) {
  private static final Pattern DURATION = Pattern.compile("([0-9]{1,6}) ?(ms|s|m|h)");

  Failure mistake(String what) {
    return file.mistake(line, what);
  }

  /** The text as it is written, with its variables. */
  String written() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw mistake(
        name + " must be text. Put quotes around it if it has \": \", braces or brackets.");
  }

  /** The text, which may be empty. */
  String value() {
    return variables.inText(written(), this::mistake);
  }

  String text() {
    String text = value();
    if (text.isBlank()) {
      throw mistake(name + " is empty.");
    }
    return text;
  }

  int number(int least, int most) {
    String text = text();
    int number = text.matches("[0-9]{1,6}") ? Integer.parseInt(text) : -1;
    if (number < least || number > most) {
      throw mistake(name + " must be a whole number from " + least + " to " + most + ".");
    }
    return number;
  }

  /** Which of the choices it is, whatever its letter case. */
  int choice(List<String> choices) {
    for (int i = 0; i < choices.size(); i++) {
      if (choices.get(i).equalsIgnoreCase(text())) {
        return i;
      }
    }
    throw mistake(name + " must be " + String.join(" or ", choices) + " here.");
  }

  Duration duration() {
    Matcher parts = DURATION.matcher(text());
    if (!parts.matches() || Long.parseLong(parts.group(1)) == 0) {
      throw mistake(name + " must be a time above zero with its unit, such as 90s, 10m or 2h.");
    }
    return Duration.of(
        Long.parseLong(parts.group(1)),
        switch (parts.group(2)) {
          case "ms" -> ChronoUnit.MILLIS;
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          default -> ChronoUnit.HOURS;
        });
  }

  boolean isMapping() {
    return node instanceof MappingNode;
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** The items of a list that has at least one. */
  List<YamlValue> items(String itemName) {
    if (node instanceof SequenceNode list && !list.getValue().isEmpty()) {
      return list.getValue().stream().map(item -> child(itemName, item, item)).toList();
    }
    throw mistake(
        name + " must be a list of at least one item, each after a dash or all in brackets.");
  }

  /** The entries of a mapping, with any keys. */
  Map<String, YamlValue> entries() {
    if (!(node instanceof MappingNode mapping)) {
      throw mistake(name + " must have keys with values, each as \"key: value\".");
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    for (NodeTuple entry : mapping.getValue()) {
      String key = child("a key", entry.getKeyNode(), entry.getKeyNode()).written();
      YamlValue value = child(key, entry.getKeyNode(), entry.getValueNode());
      if (entries.put(key, value) != null) {
        throw value.mistake(key + " is given twice. Perhaps a dash is missing before it.");
      }
    }
    return entries;
  }

  /** The entries of a mapping that may have only these keys. */
  Map<String, YamlValue> entries(List<String> allowed) {
    Map<String, YamlValue> entries = entries();
    entries.forEach(
        (key, value) -> {
          if (!allowed.contains(key)) {
            throw value.mistake(
                "%s has no key %s; it may have %s."
                    .formatted(name, Terminal.shortened(key, 30), String.join(", ", allowed)));
          }
        });
    return entries;
  }

  Optional<YamlValue> optional(String key) {
    return Optional.ofNullable(entries().get(key));
  }

  YamlValue required(String key) {
    return optional(key).orElseThrow(() -> mistake(name + " needs " + key + "."));
  }

  /** The entry that has one of these keys, of which there must be exactly one. */
  YamlValue oneOf(List<String> keys) {
    List<YamlValue> present =
        entries().values().stream().filter(value -> keys.contains(value.name)).toList();
    if (present.size() != 1) {
      throw (present.isEmpty() ? this : present.get(1))
          .mistake(
              name
                  + " needs "
                  + (keys.size() == 1 ? "" : "exactly one of ")
                  + String.join(", ", keys)
                  + ".");
    }
    return present.get(0);
  }

  /** Reads it once to check it, and gives the way to read it with the values of its time. */
  <T> Supplier<T> later(Supplier<T> reading) {
    variables.checked(reading);
    return () -> readAgain(reading);
  }

  /** Measures it first, as tasks may have given its variables longer values. */
  <T> T readAgain(Supplier<T> reading) {
    PlanSize size = new PlanSize(file, variables);
    size.add(this, 0, variables.assignedLength());
    size.add(this);
    return reading.get();
  }

  /** Makes a mistake that something else finds in this value one of this line. */
  <T> T blamedFor(Supplier<T> use) {
    try {
      return use.get();
    } catch (Failure failure) {
      throw mistake(String.valueOf(failure.getMessage()));
    }
  }

  private YamlValue child(String childName, Node at, Node value) {
    return new YamlValue(file, variables, childName, PlanFile.line(at.getStartMark()), value);
  }
}
