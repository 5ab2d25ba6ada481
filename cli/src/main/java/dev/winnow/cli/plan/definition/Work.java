package dev.winnow.cli.plan.definition;

import dev.winnow.cli.load.FormatOptions;
import dev.winnow.cli.load.LoadInput;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a task does. */
public sealed interface Work {
  /** Text that differs if the work does, apart from the driver's options. */
  List<String> identity();

  /**
   * Statements.
   *
   * @param inTransaction false for those that a database refuses in one, such as VACUUM
   */
  record Sql(String text, boolean inTransaction, Map<String, String> options) implements Work {
    @Override
    public List<String> identity() {
      return List.of("sql", text);
    }
  }

  /**
   * Files for tables.
   *
   * @param written each table and file as the plan spells them, so that the plan's folder may move
   */
  record Load(
      List<LoadInput> inputs,
      List<String> written,
      FormatOptions format,
      Map<String, String> options)
      implements Work {
    @Override
    public List<String> identity() {
      return Stream.concat(Stream.of("load"), written.stream()).toList();
    }
  }

  /** A program and its arguments. */
  record Command(List<String> arguments) implements Work {
    @Override
    public List<String> identity() {
      return Stream.concat(Stream.of("command"), arguments.stream()).toList();
    }
  }
}
