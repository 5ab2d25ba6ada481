package dev.winnow.proxy;

import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Makes a flag of each setting, and gathers the settings from the file, the environment and the
 * flags.
 */
final class Flags implements IModelTransformer {
  static final String PASSWORD_VARIABLE = "WINNOW_SIDE_PASSWORD";

  @Override
  public CommandSpec transform(CommandSpec command) {
    for (Setting setting : Setting.values()) {
      OptionSpec.Builder flag =
          OptionSpec.builder(setting.flag())
              .type(String.class)
              .paramLabel(setting.label())
              .description(setting.meaning());
      switch (setting) {
        case REQUIRE_TLS -> flag.arity("0..1").fallbackValue("true");
        // Known only so that it can be refused with the remedy.
        case SIDE_PASSWORD -> flag.arity("0..1").hidden(true);
        default -> flag.arity("1");
      }
      command.addOption(flag.build());
    }
    return command;
  }

  /** Flags outrank the environment, which outranks the file. */
  static Map<String, String> gather(CommandSpec command, @Nullable Path file, List<String> options)
      throws IOException {
    Map<String, String> given = file == null ? new LinkedHashMap<>() : SettingsFile.read(file);
    String password = System.getenv(PASSWORD_VARIABLE);
    if (password != null) {
      given.put(Setting.SIDE_PASSWORD.key(), password);
    }
    for (Setting setting : Setting.values()) {
      String value = command.findOption(setting.flag()).getValue();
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
          "Other users can see arguments. Put the password in "
              + PASSWORD_VARIABLE
              + ", or as side-password in the file of --config.");
    }
    return setting;
  }
}
