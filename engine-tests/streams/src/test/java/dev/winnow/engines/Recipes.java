package dev.winnow.engines;

import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** The settings that docs/guides/engines.md quotes. */
final class Recipes {
  private Recipes() {}

  static String text(String name) throws IOException {
    try (InputStream in = Recipes.class.getResourceAsStream("/recipes/" + name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  static Map<String, String> properties(String name) throws IOException {
    Properties read = new Properties();
    read.load(new StringReader(text(name)));
    Map<String, String> settings = new HashMap<>();
    read.stringPropertyNames().forEach(key -> settings.put(key, read.getProperty(key)));
    return settings;
  }

  /** What follows the URL's question mark. */
  static String urlOptions() throws IOException {
    String url = text("url.txt").replaceAll("\\s", "");
    return url.substring(url.indexOf('?') + 1);
  }
}
