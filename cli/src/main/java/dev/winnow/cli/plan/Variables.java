package dev.winnow.cli.plan;

import dev.winnow.cli.Failure;
import java.util.BitSet;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts environment values in place of {@code ${NAME}}. {@code $${NAME}} stays, less one dollar. */
record Variables(Map<String, String> environment) {
  private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_.]+");
  // What opens a string, a quoted name, a comment or a quoted body.
  private static final Pattern OPENING =
      Pattern.compile("['\"`#]|--|/\\*|\\$(?:[A-Za-z_]\\w*)?\\$(?!\\{[A-Za-z_])");

  private interface Spelling {
    String of(String name, String value, int at);
  }

  String inText(String text, Function<String, Failure> mistake) {
    return fill(text, mistake, (name, value, at) -> value);
  }

  /** A value stays text: it is escaped in a string, and must be a word or number elsewhere. */
  String inSql(String sql, Function<String, Failure> mistake) {
    BitSet strings = strings(sql);
    return fill(
        sql,
        mistake,
        (name, value, at) -> {
          if (WORD.matcher(value).matches()) {
            return value;
          }
          if (!strings.get(at)) {
            throw mistake.apply(
                "the value of "
                    + name
                    + " is more than a word or number, so write it in single quotes: '${"
                    + name
                    + "}'.");
          }
          if (value.contains("\\") || sql.contains("\\'") || sql.charAt(at - 1) == '\\') {
            throw mistake.apply(
                "databases differ on backslashes, so the value of "
                    + name
                    + " cannot be put safely into this SQL. Do without them.");
          }
          return value.replace("'", "''");
        });
  }

  private String fill(String text, Function<String, Failure> mistake, Spelling spelling) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found -> {
              if (!found.group(1).isEmpty()) {
                return Matcher.quoteReplacement(found.group().substring(1));
              }
              String name = found.group(2);
              String value = environment.get(name);
              if (value == null) {
                throw mistake.apply(
                    "the environment has no "
                        + name
                        + ". Set it, or write $${"
                        + name
                        + "} for the text itself.");
              }
              return Matcher.quoteReplacement(spelling.of(name, value, found.start()));
            });
  }

  /** The places within single quotes. In doubt, as after a hash or in a body, a place is not. */
  private static BitSet strings(String sql) {
    BitSet strings = new BitSet();
    Matcher opening = OPENING.matcher(sql);
    for (int at = 0; at < sql.length() && opening.find(at); ) {
      String closing =
          switch (opening.group()) {
            case "--", "#" -> "\n";
            case "/*" -> "*/";
            default -> opening.group();
          };
      int end = sql.indexOf(closing, opening.end());
      if (end < 0) {
        break;
      }
      strings.set(opening.end(), end, closing.equals("'"));
      at = end + closing.length();
    }
    return strings;
  }
}
