package dev.winnow.cli;

import dev.winnow.WinnowDriver;
import dev.winnow.cli.command.CompletionCommand;
import dev.winnow.cli.command.Failure;
import dev.winnow.cli.command.Terminal;
import dev.winnow.cli.demo.DemoCommand;
import dev.winnow.cli.load.LoadCommand;
import dev.winnow.cli.load.SchemaCommand;
import dev.winnow.cli.plan.PlanCommand;
import dev.winnow.cli.rejects.RejectsCommand;
import dev.winnow.cli.runs.RunsCommand;
import dev.winnow.internal.wrapper.LoadConnection;
import dev.winnow.proxy.ProxyCommand;
import dev.winnow.proxy.UsageMistakes;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The command line's entry point. */
@Command(
    name = "winnow",
    description = "Leaves bad rows out of a load, records them, and stops on a whole hierarchy.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  winnow demo",
      "  winnow load --create claims.csv",
      "  winnow rejects summary",
      "  winnow load --help"
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Winnow.Version.class)
public final class Winnow {
  // Held, because the logging framework forgets the level of a logger that nobody holds.
  private static final Logger DRIVER_LOG = Logger.getLogger("dev.winnow");

  private static final Logger POSTGRESQL_LOG = Logger.getLogger("org.postgresql");
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          LoadCommand.class,
          SchemaCommand.class,
          RejectsCommand.class,
          PlanCommand.class,
          RunsCommand.class,
          ProxyCommand.class,
          CompletionCommand.class);

  private Winnow() {}

  public static void main(String[] arguments) {
    // The commands say in their own words what the driver would log, and what MariaDB's would.
    DRIVER_LOG.setLevel(Level.SEVERE);
    // It logs a URL that it cannot read, with its password.
    POSTGRESQL_LOG.setLevel(Level.OFF);
    System.setProperty("mariadb.logging.disable", "true");
    String first = arguments.length == 0 ? "" : arguments[0];
    if (first.equals("load")) {
      LoadConnection.warmUp();
    }
    // Reading the options of all commands would slow the start of each.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(first))
            .toList();
    boolean needsAll = named.isEmpty() || first.equals(CompletionCommand.NAME);
    System.exit(commandLine(needsAll ? COMMANDS : named).execute(arguments));
  }

  public static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    CommandLine winnow = new CommandLine(new Winnow());
    // Given only the class, picocli would not run the transformer that makes the proxy's flags.
    commands.forEach(command -> winnow.addSubcommand(new CommandLine(command)));
    return winnow
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((mistake, arguments) -> explain(mistake))
        .setExecutionExceptionHandler(
            (thrown, command, parsed) -> {
              Failure failure = Failure.of(thrown);
              Terminal.of(command).warn(String.valueOf(failure.getMessage()));
              return failure.exitCode();
            });
  }

  private static int explain(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    Terminal terminal = Terminal.of(command);
    UsageMistakes.explain(mistake, terminal::warn);
    if (command.getSubcommands().isEmpty()) {
      terminal.warn("See " + command.getCommandSpec().qualifiedName() + " --help.");
    } else {
      command.usage(command.getErr());
    }
    return Failure.WRONG_USE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"winnow " + WinnowDriver.class.getPackage().getImplementationVersion()};
    }
  }
}
