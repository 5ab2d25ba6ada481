package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.DatabaseOptions;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A plan file, checked and with its variables filled in.
 *
 * @param connections how many scenarios may run at once
 */
public record Plan(
    Path file, DatabaseOptions database, int connections, Step root, Variables variables) {
  public String name() {
    return root.name();
  }

  /** Where the plan's relative paths start. */
  public static Path folder(Path file) {
    return Objects.requireNonNull(file.toAbsolutePath().getParent());
  }
}
