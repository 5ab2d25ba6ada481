package dev.winnow.cli.plan.definition;

import dev.winnow.cli.load.FormatOptions;
import dev.winnow.cli.load.LoadInput;
import java.util.List;
import java.util.Map;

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
   */
  record Load(
      List<LoadInput> inputs, List<String> names, FormatOptions format, Map<String, String> options)
      implements Work {
    public List<String> tables() {
      return inputs.stream().map(LoadInput::table).distinct().toList();
    }
  }

  /** A program and its arguments. */
  record Command(List<String> arguments) implements Work {}
}
