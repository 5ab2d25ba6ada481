package dev.winnow.cli;

import dev.winnow.WinnowDriver;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line's entry point. */
@Command(
    name = "winnow",
    description = "Leaves bad rows out of a load, records them, and stops on a whole hierarchy.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Winnow.Version.class,
    subcommands = Demo.class)
public final class Winnow {
  private Winnow() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new Winnow())
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              command.getErr().println("winnow: " + failure);
              return CommandLine.ExitCode.SOFTWARE;
            });
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"winnow " + WinnowDriver.class.getPackage().getImplementationVersion()};
    }
  }
}
