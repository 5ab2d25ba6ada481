package dev.winnow.cli.command;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints the script by which a shell completes all commands and their flags. */
@Command(
    name = CompletionCommand.NAME,
    description = {
      "Prints a script that makes Tab complete commands and flags in bash and zsh.",
      "Save it, and source it from ~/.bashrc or ~/.zshrc."
    },
    footer = "  winnow completion > ~/.winnow-completion")
public final class CompletionCommand extends Subcommand {
  public static final String NAME = "completion";

  @Spec private @Nullable CommandSpec spec;

  @Override
  protected void run(Terminal terminal) {
    CommandSpec root = Objects.requireNonNull(spec).root();
    AutoComplete.bash(root.name(), root.commandLine()).lines().forEach(terminal.out()::println);
    terminal.out().flush();
  }
}
