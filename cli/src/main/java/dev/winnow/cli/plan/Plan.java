package dev.winnow.cli.plan;

import dev.winnow.cli.Target;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A plan file, checked and with its variables filled in.
 *
 * @param connections how many scenarios may run at once
 */
record Plan(Path file, Target target, int connections, Step root, Variables variables) {
  String name() {
    return root.name();
  }

  /** Where the plan's relative paths start. */
  static Path folder(Path file) {
    return Objects.requireNonNull(file.toAbsolutePath().getParent());
  }
}
