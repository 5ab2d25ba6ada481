package dev.winnow.internal.dialect;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The escapes of standard SQL's {@code U&"name"}, which H2 also uses in its messages. */
public final class UnicodeEscapes {
  private static final Pattern ESCAPE =
      Pattern.compile("\\\\(?:\\\\|(\\p{XDigit}{4})|\\+((?:0\\p{XDigit}|10)\\p{XDigit}{4}))");

  private UnicodeEscapes() {}

  public static String decode(String text) {
    return ESCAPE
        .matcher(text)
        .replaceAll(
            escape -> {
              String hex = escape.group(1) != null ? escape.group(1) : escape.group(2);
              int codePoint = hex == null ? '\\' : Integer.parseInt(hex, 16);
              return Matcher.quoteReplacement(Character.toString(codePoint));
            });
  }
}
