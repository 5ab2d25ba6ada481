package dev.winnow.cli.convert;

import java.util.ArrayList;
import java.util.List;

/**
 * Takes PostgreSQL's arrays, ranges and composites apart. Whether one is well formed is its to say.
 */
final class Literals {
  private Literals() {}

  /** Of any number of dimensions, and without its NULLs. */
  static List<String> elements(String array) {
    String braces = array.substring(Math.max(0, array.indexOf('{')));
    return split(braces, "{},", true).stream()
        .filter(part -> !part.isEmpty() && !part.equalsIgnoreCase("NULL"))
        .toList();
  }

  /** Of a range or a multirange, without those that are infinite. */
  static List<String> bounds(String range) {
    return split(range, "{}[](),", true).stream()
        .filter(part -> !part.isEmpty() && !part.equalsIgnoreCase("empty"))
        .toList();
  }

  /** In order. A NULL is empty. */
  static List<String> fields(String composite) {
    String text = composite.strip();
    return text.length() < 2 ? List.of() : split(text.substring(1, text.length() - 1), ",", false);
  }

  /** Cuts at delimiters outside quotes, and takes quotes and escapes off. */
  private static List<String> split(String text, String delimiters, boolean strips) {
    List<String> parts = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    int kept = 0;
    boolean quoted = false;
    for (int i = 0; i <= text.length(); i++) {
      char unit = i < text.length() ? text.charAt(i) : ' ';
      if (i == text.length() || (!quoted && delimiters.indexOf(unit) >= 0)) {
        parts.add(part.substring(0, kept));
        part.setLength(0);
        kept = 0;
      } else if (i + 1 < text.length()
          && (unit == '\\' || (quoted && text.startsWith("\"\"", i)))) {
        kept = part.append(text.charAt(++i)).length();
      } else if (unit == '"') {
        quoted = !quoted;
      } else if (quoted || !strips || !Character.isWhitespace(unit)) {
        kept = part.append(unit).length();
      } else if (kept > 0) {
        part.append(unit);
      }
    }
    return parts;
  }
}
