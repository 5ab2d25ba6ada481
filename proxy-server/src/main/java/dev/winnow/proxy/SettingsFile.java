package dev.winnow.proxy;

import dev.winnow.proxy.server.settings.Setting;
import dev.winnow.proxy.server.settings.SettingException;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a properties file, and refuses what that format would silently take amiss. */
final class SettingsFile {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  // What Properties.store writes. Any other backslash, as in C:\new, would be dropped or changed.
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:[\\\\:=#! ]|u\\p{XDigit}{4}|$)");
  private static final Pattern QUOTED = Pattern.compile("\".*\"|'.*'");
  private static final Pattern COMMENTED = Pattern.compile("(^|\\s)#");

  private final Path file;
  private final Map<String, String> settings = new LinkedHashMap<>();

  private SettingsFile(Path file) {
    this.file = file;
  }

  /** The file's settings and options, by their usual spellings. */
  static Map<String, String> read(Path file) throws IOException {
    SettingsFile read = new SettingsFile(file);
    String text = read.text();
    read.checkBackslashes(text.lines().toList());
    new Properties() {
      @Override
      public synchronized @Nullable Object put(Object name, Object value) {
        read.add(Setting.spelling((String) name), ((String) value).strip());
        return null;
      }
    }.load(new StringReader(text));
    return read.settings;
  }

  private String text() throws IOException {
    try {
      String text = Files.readString(file);
      if (text.contains("\0")) {
        throw notUtf8();
      }
      return text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    } catch (CharacterCodingException otherEncoding) {
      throw notUtf8();
    } catch (IOException failure) {
      throw new IOException(
          "--config " + file + " cannot be read. Check its path and its permissions.", failure);
    }
  }

  private SettingException notUtf8() {
    return mistake("is not UTF-8. Save it as that.");
  }

  private void checkBackslashes(List<String> lines) {
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).stripLeading();
      boolean comment = line.startsWith("#") || line.startsWith("!");
      if (!comment && ESCAPE.matcher(line).replaceAll("").contains("\\")) {
        throw mistake(
            "has a lone backslash in line " + (i + 1) + ". Write it twice, or use / in a path.");
      }
    }
  }

  private void add(String name, String value) {
    if (settings.put(name, value) != null) {
      throw mistake("gives " + name + " twice. Keep one.");
    }
    if (Setting.named(name) == Setting.SIDE_PASSWORD) {
      return;
    }
    if (QUOTED.matcher(value).matches()) {
      throw mistake("has quotes around the value of " + name + ". Take them away.");
    }
    if (COMMENTED.matcher(value).find()) {
      throw mistake("has a comment after the value of " + name + ". Give it a line of its own.");
    }
  }

  private SettingException mistake(String what) {
    return new SettingException(file + " " + what);
  }
}
