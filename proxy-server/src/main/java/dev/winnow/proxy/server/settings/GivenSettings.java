package dev.winnow.proxy.server.settings;

import dev.winnow.internal.options.Options;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the operator wrote, sorted into the proxy's settings and Winnow's options. */
final class GivenSettings {
  private static final Pattern SIZE = Pattern.compile("(?i)([0-9]{1,10}) *(?:([KMG])i?)?B?");
  private static final Pattern TIME =
      Pattern.compile("(?i)([0-9]{1,9}(?:\\.[0-9]{1,3})?) *(ms|s|m)?");

  private final Map<Setting, String> settings = new EnumMap<>(Setting.class);
  private final Map<String, String> options = new LinkedHashMap<>();

  GivenSettings(Map<String, String> given) {
    given.forEach(
        (name, value) -> {
          Setting setting = Setting.named(name);
          if (setting == null) {
            options.put(Options.spelling(name), value);
          } else if (setting == Setting.SIDE_PASSWORD) {
            settings.put(setting, value);
          } else if (value.isBlank()) {
            throw new SettingException(
                setting.flag() + " is empty. Give it a value, or leave it out.");
          } else {
            settings.put(setting, value.strip());
          }
        });
  }

  Map<String, String> options() {
    return Collections.unmodifiableMap(options);
  }

  Options checkedOptions() {
    try {
      return Options.of(options);
    } catch (SQLException mistake) {
      String message = String.valueOf(mistake.getMessage());
      if (message.startsWith("Winnow has no option") && message.contains("; use one of")) {
        message +=
            Arrays.stream(Setting.values())
                .map(Setting::key)
                .collect(Collectors.joining(", ", " The proxy's own settings are ", "."));
      }
      throw new SettingException(message);
    }
  }

  @Nullable String text(Setting setting) {
    return settings.get(setting);
  }

  String text(Setting setting, String otherwise) {
    return settings.getOrDefault(setting, otherwise);
  }

  @Nullable Path path(Setting setting) {
    String text = text(setting);
    try {
      return text == null ? null : Path.of(text);
    } catch (InvalidPathException mistake) {
      throw new SettingException(setting.flag() + " is no path: " + mistake.getReason() + ".");
    }
  }

  boolean isOn(Setting setting) {
    String text = text(setting, "false");
    if (!text.matches("(?i)true|false")) {
      throw new SettingException(setting.flag() + " must be true or false.");
    }
    return Boolean.parseBoolean(text);
  }

  int count(Setting setting, String otherwise) {
    String text = text(setting, otherwise);
    if (!text.matches("0*[1-9][0-9]{0,5}")) {
      throw new SettingException(setting.flag() + " needs a whole number from 1 to 999999.");
    }
    return Integer.parseInt(text);
  }

  long bytes(Setting setting, String otherwise, long mostGigabytes) {
    Matcher parts = SIZE.matcher(text(setting, otherwise));
    if (parts.matches()) {
      int power =
          parts.group(2) == null ? 0 : 1 + "KMG".indexOf(parts.group(2).toUpperCase(Locale.ROOT));
      double bytes = Math.scalb(Double.parseDouble(parts.group(1)), 10 * power);
      if (bytes >= 1 << 10 && bytes <= (double) (mostGigabytes << 30)) {
        return (long) bytes;
      }
    }
    throw new SettingException(
        setting.flag() + " needs a size from 1K to " + mostGigabytes + "G, as in 64M.");
  }

  Duration time(Setting setting, String otherwise) {
    Matcher parts = TIME.matcher(text(setting, otherwise));
    if (parts.matches()) {
      String unit = parts.group(2) == null ? "s" : parts.group(2).toLowerCase(Locale.ROOT);
      int millisEach = unit.equals("ms") ? 1 : unit.equals("s") ? 1_000 : 60_000;
      long millis = Math.round(Double.parseDouble(parts.group(1)) * millisEach);
      if (millis >= 1 && millis <= Duration.ofDays(1).toMillis()) {
        return Duration.ofMillis(millis);
      }
    }
    throw new SettingException(
        setting.flag() + " needs a time from 1ms to a day, as in 500ms, 10s or 2m.");
  }
}
