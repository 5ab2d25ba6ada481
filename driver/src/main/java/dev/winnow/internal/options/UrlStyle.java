package dev.winnow.internal.options;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** How a vendor writes settings in its URL. */
enum UrlStyle {
  /** {@code ?a=1&b=2}, with percent-encoded values. */
  QUERY('?', '&'),
  /** {@code ;a=1;b=2}, with no way to escape. */
  SEMICOLONS(';', ';'),
  /** H2's: a backslash escapes the next character. */
  SEMICOLONS_WITH_BACKSLASHES(';', ';'),
  /** SQL Server's: a value may stand in braces, in which a closing brace is doubled. */
  SEMICOLONS_WITH_BRACES(';', ';');

  final char opener;
  final char separator;

  UrlStyle(char opener, char separator) {
    this.opener = opener;
    this.separator = separator;
  }

  static UrlStyle of(String vendor, String url) {
    return switch (vendor) {
      case "mysql", "mysql+srv", "mariadb", "postgresql", "sqlite", "oracle" -> QUERY;
      case "h2" -> SEMICOLONS_WITH_BACKSLASHES;
      case "hsqldb", "derby" -> SEMICOLONS;
      case "sqlserver" -> SEMICOLONS_WITH_BRACES;
      default -> {
        int query = url.indexOf('?');
        int semicolon = url.indexOf(';');
        yield semicolon < 0 || (query >= 0 && query < semicolon) ? QUERY : SEMICOLONS_WITH_BRACES;
      }
    };
  }

  /** Where the setting that starts here ends. */
  int endOfSetting(String url, int from) {
    boolean inName = true;
    int at = from;
    while (at < url.length() && url.charAt(at) != separator) {
      char c = url.charAt(at++);
      if (c == '\\' && this == SEMICOLONS_WITH_BACKSLASHES) {
        at++;
      } else if (c == '=' && inName && this == SEMICOLONS_WITH_BRACES) {
        inName = false;
        at = afterBraces(url, at);
      }
    }
    return Math.min(at, url.length());
  }

  /** The value that this text stands for; null if its percent-encoding is broken. */
  @Nullable String decode(String raw) {
    return switch (this) {
      case QUERY -> percentDecode(raw.replace("+", "%2B"));
      case SEMICOLONS -> raw;
      // Other backslashes stay, so that a Windows path can be written as it is.
      case SEMICOLONS_WITH_BACKSLASHES -> raw.replace("\\;", ";");
      case SEMICOLONS_WITH_BRACES -> {
        String value = raw.strip();
        yield value.startsWith("{") && value.endsWith("}")
            ? value.substring(1, value.length() - 1).replace("}}", "}")
            : raw;
      }
    };
  }

  /** Decodes as an HTML form is decoded, with a plus for a space; null if that fails. */
  static @Nullable String percentDecode(String raw) {
    try {
      String decoded = URLDecoder.decode(raw, StandardCharsets.UTF_8);
      // The decoder puts the replacement character for bytes that are not UTF-8.
      return decoded.indexOf(0xFFFD) < 0 ? decoded : null;
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  private static int afterBraces(String url, int value) {
    int open = value;
    while (url.startsWith(" ", open)) {
      open++;
    }
    if (!url.startsWith("{", open)) {
      return value;
    }
    int close = url.indexOf('}', open);
    while (close >= 0 && url.startsWith("}", close + 1)) {
      close = url.indexOf('}', close + 2);
    }
    return close < 0 ? value : close + 1;
  }
}
