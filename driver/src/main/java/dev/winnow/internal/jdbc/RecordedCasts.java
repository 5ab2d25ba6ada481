package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Row;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Notes the cast around a value in its record, since the column may take it otherwise without. */
final class RecordedCasts {
  private static final Pattern AS_JSON = Pattern.compile("(?i)\\bFORMAT\\s+JSON$");
  private static final Pattern CAST =
      Pattern.compile(
          "(?is)(?:.*::\\s*+([\\w .\"\\[\\]]++)|CAST\\s*+\\(.*\\sAS\\s++([\\w .\"\\[\\]]++)\\)|(DATE)\\s*+'.*)");

  private RecordedCasts() {}

  static Object noted(Object value, String text) {
    // Without these words H2 stores the text as one JSON string.
    if (value instanceof String && AS_JSON.matcher(text).find()) {
      return new Row.Typed(value, "json", "");
    }
    Matcher cast = CAST.matcher(text);
    if (!cast.matches()) {
      return value;
    }
    String type =
        cast.group(1) != null
            ? cast.group(1)
            : cast.group(2) != null ? cast.group(2) : cast.group(3);
    String manner = " cast " + type.strip();
    return value instanceof Row.Typed typed
        ? new Row.Typed(typed.value(), typed.type(), typed.manner() + manner)
        : new Row.Typed(value, null, manner);
  }
}
