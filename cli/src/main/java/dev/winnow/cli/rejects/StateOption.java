package dev.winnow.cli.rejects;

import dev.winnow.cli.rejects.source.RejectState;
import java.util.EnumSet;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flag that says which states a command shows. A mixin. */
final class StateOption {
  private enum Choice {
    OPEN,
    LOADED,
    DISMISSED,
    ALL
  }

  @Option(
      names = "--state",
      paramLabel = "open|loaded|dismissed|all",
      description = "Which rejects to show. By default the open ones.")
  private Choice choice = Choice.OPEN;

  Set<RejectState> states() {
    return choice == Choice.ALL
        ? EnumSet.allOf(RejectState.class)
        : Set.of(RejectState.valueOf(choice.name()));
  }
}
