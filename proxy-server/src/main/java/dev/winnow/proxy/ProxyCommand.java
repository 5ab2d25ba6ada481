package dev.winnow.proxy;

import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Runs the proxy until it is told to stop. */
@Command(
    name = "proxy",
    description =
        "Leaves bad rows out of the loads of MySQL and PostgreSQL clients in any language.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  ${COMMAND-FULL-NAME} --target postgresql://localhost:5432",
      "  ${COMMAND-FULL-NAME} --listen 3307 --target mysql://localhost:3306 -o stopOnErrors=100",
      "  ${COMMAND-FULL-NAME} --config proxy.properties"
    },
    modelTransformer = ProxyCommand.Flags.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100)
public final class ProxyCommand implements Callable<Integer> {
  private static final String PASSWORD_VARIABLE = "WINNOW_SIDE_PASSWORD";

  /** Makes a flag of each setting. */
  static final class Flags implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec command) {
      for (Setting setting : Setting.values()) {
        OptionSpec.Builder flag =
            OptionSpec.builder(setting.flag())
                .type(String.class)
                .paramLabel(setting.label())
                .description(setting.meaning());
        switch (setting) {
          case REQUIRE_TLS, ALLOW_TRUSTED_LOGINS -> flag.arity("0..1").fallbackValue("true");
          // Known only so that it can be refused with the remedy.
          case SIDE_PASSWORD -> flag.arity("0..1").hidden(true);
          default -> flag.arity("1");
        }
        command.addOption(flag.build());
      }
      return command;
    }
  }

  @SuppressWarnings("NullAway.Init") // Picocli sets it.
  @Spec
  private CommandSpec spec;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A properties file of these settings and Winnow's options. Flags outrank it.")
  private @Nullable Path config;

  @Option(names = "-o", paramLabel = "OPTION=VALUE", description = "One of Winnow's options.")
  private List<String> options = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    try {
      Map<String, String> given = gather();
      try (LogHandler log = new LogHandler(spec.commandLine().getErr());
          StopSignal stop = new StopSignal();
          Proxy proxy = Proxy.start(given)) {
        spec.commandLine().getOut().println(proxy.announcement());
        stop.await();
      }
      return ExitCode.OK;
    } catch (SettingException mistake) {
      spec.commandLine().getErr().println("winnow: " + mistake.getMessage());
      return ExitCode.USAGE;
    } catch (IOException failure) {
      spec.commandLine().getErr().println("winnow: " + failure.getMessage());
      return ExitCode.SOFTWARE;
    }
  }

  /** Flags outrank the environment, which outranks the file. */
  Map<String, String> gather() throws IOException {
    Map<String, String> given = config == null ? new LinkedHashMap<>() : SettingsFile.read(config);
    String password = System.getenv(PASSWORD_VARIABLE);
    if (password != null) {
      given.put(Setting.SIDE_PASSWORD.key(), password);
    }
    for (Setting setting : Setting.values()) {
      String value = spec.findOption(setting.flag()).getValue();
      if (value != null) {
        given.put(allowed(setting).key(), value);
      }
    }
    for (String option : options) {
      int equals = option.indexOf('=');
      if (equals < 1) {
        throw new SettingException("Write -o OPTION=VALUE, as in -o stopOnErrors=5.");
      }
      String name = option.substring(0, equals);
      Setting setting = Setting.named(name);
      if (setting != null) {
        throw new SettingException(
            "-o takes only Winnow's options. Write " + allowed(setting).flag() + ".");
      }
      given.put(Setting.spelling(name), option.substring(equals + 1));
    }
    return given;
  }

  private static Setting allowed(Setting setting) {
    if (setting == Setting.SIDE_PASSWORD) {
      throw new SettingException(
          "Other users can see arguments. Put the password in %s, or as side-password in the file of --config."
              .formatted(PASSWORD_VARIABLE));
    }
    return setting;
  }
}
