package dev.winnow.cli.plan.definition;

import dev.winnow.cli.input.LoadInput;
import dev.winnow.cli.load.FormatOptions;
import dev.winnow.cli.load.LoadOptions;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What a task does. */
public sealed interface Work {

  /**
   * Statements.
   *
   * @param inTransaction false for those that a database refuses in one, such as VACUUM
   */
  record Sql(String text, boolean inTransaction, Map<String, String> options) implements Work {}

  /**
   * Files for tables.
   *
   * @param names each table and file as the plan spells them, so that the plan's folder may move
   * @param ofFiles false if the inputs are another database's
   */
  record Load(
      List<LoadInput> inputs,
      List<String> names,
      boolean ofFiles,
      FormatOptions format,
      LoadOptions flags,
      Map<String, String> options)
      implements Work {
    /** Those that the plan names. */
    public List<String> tables() {
      return inputs.stream()
          .map(input -> input.table() == null && !ofFiles ? input.source() : input.table())
          .filter(Objects::nonNull)
          .distinct()
          .toList();
    }

    /** Whether it may fill others too, which its inputs name. */
    public boolean fillsUnnamed() {
      return inputs.isEmpty()
          || (ofFiles && inputs.stream().anyMatch(input -> input.table() == null));
    }
  }

  /** Values for variables, by their names. */
  record Assignment(Map<String, String> values) implements Work {}

  /** For each variable, the query whose one value it is to have. */
  record Refresh(Map<String, String> queries) implements Work {}

  /** A program and its arguments. */
  record Command(List<String> arguments) implements Work {}
}
