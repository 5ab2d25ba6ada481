package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.Failure;
import java.util.Locale;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Measures a plan as if its aliases and variables were written out, and refuses one that is too
 * large. They can make a small file huge, so each part is measured before it is read.
 */
final class PlanSize {
  static final int MAX_VALUES = 300_000;
  static final int MAX_DEPTH = 100;
  private static final int MAX_CHARACTERS = 16_000_000;
  private static final int MAX_SETTING = 100_000;

  private final PlanFile file;
  private final Variables variables;
  private long values;
  private long characters;
  // The furthest so far, as an alias has only its anchor's.
  private int line;

  PlanSize(PlanFile file, Variables variables) {
    this.file = file;
    this.variables = variables;
  }

  /** Counts a value and all that it holds. */
  void add(YamlValue value) {
    line = value.line();
    add(value.node(), 0, 1);
  }

  /** Counts what reading a value costs beyond its own text. */
  void add(YamlValue at, long moreValues, long moreCharacters) {
    line = at.line();
    count(moreValues, moreCharacters);
  }

  /** Settings are parsed further, at a much higher cost for each character than SQL has here. */
  static void requireShort(YamlValue setting) {
    PlanSize size = new PlanSize(setting.file(), setting.variables());
    size.add(setting);
    if (size.characters > MAX_SETTING) {
      throw setting.mistake(
          String.format(
              Locale.ROOT,
              "%s may have %,d characters, and has more.",
              setting.name(),
              MAX_SETTING));
    }
  }

  static Failure tooManyValues(PlanFile file, int line) {
    return file.mistake(
        line,
        String.format(
            Locale.ROOT,
            "a plan may have %,d keys and values, with its aliases written out, and this one has more. Split it into several.",
            MAX_VALUES));
  }

  static Failure tooDeep(PlanFile file, int line) {
    return file.mistake(
        line, "this is nested more than " + MAX_DEPTH + " deep, or holds an alias of itself.");
  }

  private void add(Node node, int depth, int uses) {
    line = Math.max(line, PlanFile.line(node.getStartMark()));
    count(1, 0);
    if (depth > MAX_DEPTH) {
      throw tooDeep(file, line);
    }
    if (node instanceof ScalarNode scalar) {
      count(0, uses * variables.filledLength(scalar.getValue()));
    } else if (node instanceof SequenceNode list) {
      list.getValue().forEach(item -> add(item, depth + 1, 1));
    } else if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        // A table's name goes with each of its files.
        int items = entry.getValueNode() instanceof SequenceNode list ? list.getValue().size() : 1;
        add(entry.getKeyNode(), depth + 1, Math.max(1, items));
        add(entry.getValueNode(), depth + 1, 1);
      }
    }
  }

  private void count(long moreValues, long moreCharacters) {
    values += moreValues;
    characters += moreCharacters;
    if (values > MAX_VALUES) {
      throw tooManyValues(file, line);
    }
    if (characters > MAX_CHARACTERS) {
      throw file.mistake(
          line,
          String.format(
              Locale.ROOT,
              "a plan may have %,d characters, with its aliases and variables written out, and this one has more. Shorten them, or split it into several.",
              MAX_CHARACTERS));
    }
  }
}
