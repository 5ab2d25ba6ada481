package dev.winnow.cli.file;

import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.convert.Field;
import dev.winnow.cli.convert.ValueFormat;
import dev.winnow.cli.loader.TargetTable;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Map.Entry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the user has said of one load's columns. Each name may follow a table's and a dot, or a
 * file's and a colon, and a heading may be given by its place, as in {@code #3}. Where several
 * rules fit, one with a table or a file outranks one without.
 */
public final class Mapping {
  /** One flag's name and value. */
  public record Rule(String flag, String name, String value) {}

  public static final String SKIP = "skip-column";
  public static final String RENAME = "rename";
  public static final String SET = "set";
  public static final String FORMAT = "column-format";

  private final List<Rule> rules;
  // A file may be read on another thread.
  private final Set<Rule> used = ConcurrentHashMap.newKeySet();
  private volatile @Nullable String doubt;

  public Mapping(List<Rule> rules) {
    this.rules = rules;
  }

  /** The rules for one input, whose table need not exist. */
  public OfFile of(String schema, String table, String input) {
    return new OfFile(schema, table, input);
  }

  /**
   * Refuses a rule that has fitted nothing, and a bare heading that leaves out a real column of one
   * table among several, as it may have been meant for another.
   */
  public void requireClear(List<TableFile> files) throws IOException {
    if (rules.isEmpty()) {
      return;
    }
    Set<TargetTable> tables = new HashSet<>();
    for (TableFile file : files) {
      tables.add(file.table());
      if (!file.hasHeader()) {
        file.scan(
            (field, text, literal) -> text,
            row -> row.descendants().forEach(child -> tables.add(child.shape().target())));
      }
    }
    String unclear = doubt;
    if (unclear != null && tables.size() > 1) {
      throw Failure.wrongUse(unclear);
    }
    for (Rule rule : rules) {
      // Tomorrow's file may lack a column that nobody wants.
      if (!used.contains(rule) && !rule.flag().equals(SKIP)) {
        throw Failure.wrongUse(
            "--%s names %s, which is no %s of this load. Correct it."
                .formatted(
                    rule.flag(),
                    Terminal.shortened(rule.name(), 100),
                    rule.flag().equals(RENAME) ? "heading" : "column"));
      }
    }
  }

  /** The rules that may bear on one input. */
  public final class OfFile {
    // Each rule by its name without a table or a file, those that had neither last.
    private final List<Entry<String, Rule>> own = new ArrayList<>();

    private OfFile(String schema, String table, String input) {
      String file =
          input.substring(
              Math.max(input.lastIndexOf('/'), input.lastIndexOf(File.separatorChar)) + 1);
      for (String scope :
          List.of(input + ":", file + ":", schema + "." + table + ".", table + ".", "")) {
        for (Rule rule : rules) {
          int end = scope.isEmpty() ? 0 : endOf(scope, rule.name());
          if (end >= 0) {
            own.add(Map.entry(rule.name().substring(end), rule));
          }
        }
      }
    }

    /**
     * Whether a heading's values are not loaded. Its place counts from 1, and is 0 for a key of
     * JSON's.
     */
    public boolean skips(String heading, int place) {
      return find(SKIP, heading, place) != null;
    }

    /** The name of the column that a heading stands for. */
    public String renamed(String heading, int place) {
      Entry<String, Rule> found = find(RENAME, heading, place);
      return found == null ? heading : found.getValue().value();
    }

    /** The value of each column that has the same in all rows, among those that pass the test. */
    public Map<String, String> constants(Predicate<String> isColumn) {
      Map<String, String> constants = new LinkedHashMap<>();
      for (Entry<String, Rule> each : own) {
        if (each.getValue().flag().equals(SET) && isColumn.test(each.getKey())) {
          used.add(each.getValue());
          constants.putIfAbsent(each.getKey(), each.getValue().value());
        }
      }
      return constants;
    }

    public ValueFormat format(String column, ValueFormat usual) {
      Entry<String, Rule> found = find(FORMAT, column, 0);
      return found == null ? usual : usual.with(found.getValue().value());
    }

    /** Notes that a heading which is skipped would have filled this column. */
    void skipped(String heading, int place, TargetTable table, Field field) {
      Entry<String, Rule> found = find(SKIP, heading, place);
      if (doubt == null && found != null && found.getKey().equals(found.getValue().name())) {
        doubt =
            "--skip-column would leave out %1$s, which is a column of %2$s, but this load fills several tables. Name the table that is meant, as in --skip-column %2$s.%1$s."
                .formatted(field.name(), table.name());
      }
    }

    /** Whether the heading is skipped by its name, and not by its place. */
    boolean skipsByName(String heading) {
      return skips(heading, 0);
    }

    private @Nullable Entry<String, Rule> find(String flag, String heading, int place) {
      Entry<String, Rule> first = null;
      for (Entry<String, Rule> each : own) {
        if (each.getValue().flag().equals(flag)
            && (each.getKey().equals("#" + place)
                || TargetTable.loose(each.getKey()).equals(TargetTable.loose(heading)))) {
          used.add(each.getValue());
          first = first == null ? each : first;
        }
      }
      return first;
    }

    /** Where a name goes on after this scope; -1 if it does not start with it. */
    private static int endOf(String scope, String name) {
      char last = scope.charAt(scope.length() - 1);
      for (int at = name.indexOf(last); at >= 0; at = name.indexOf(last, at + 1)) {
        if (TargetTable.loose(name.substring(0, at + 1)).equals(TargetTable.loose(scope))) {
          return at + 1;
        }
      }
      return -1;
    }
  }
}
