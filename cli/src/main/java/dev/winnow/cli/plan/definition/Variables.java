package dev.winnow.cli.plan.definition;

import dev.winnow.cli.command.Failure;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts environment values in place of {@code ${NAME}}. {@code $${NAME}} stays, less one dollar. */
public final class Variables {
  private static final Pattern VARIABLE = Pattern.compile("(\\$?)\\$\\{([A-Za-z_]\\w*)}");
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_.]+");
  // What opens a string, a quoted name, a comment or a quoted body.
  private static final Pattern OPENING =
      Pattern.compile("['\"`#\\[]|--|//|/\\*|\\$(?:[A-Za-z_]\\w*)?\\$(?!\\{[A-Za-z_])");

  private static final Pattern NEGATIVE = Pattern.compile("-[0-9][0-9.]*");
  // What all databases read as one comment, whatever quotes it has.
  private static final Pattern SURE_COMMENT =
      Pattern.compile("(?s)--\\s[^\\r]*\\r?\\n|/\\*(?![!M])(?!.*/\\*).*");
  private static final Pattern ANY_QUOTE = Pattern.compile("['\"`\\\\]|/\\*");
  private static final int MIN_MASKED_LENGTH = 4;

  private final Map<String, String> environment;
  private final Set<String> namesInSql = new HashSet<>();

  private interface Spelling {
    String of(String name, String value, int at);
  }

  public Variables(Map<String, String> environment) {
    this.environment = environment;
  }

  /** Hides the values that went into SQL, as a database's message may quote its statement. */
  public String masked(String message) {
    String masked = message;
    for (String name : namesInSql) {
      String value = environment.getOrDefault(name, "");
      if (value.length() >= MIN_MASKED_LENGTH) {
        masked =
            masked
                .replace(value.replace("'", "''"), "${" + name + "}")
                .replace(value, "${" + name + "}");
      }
    }
    return masked;
  }

  String inText(String text, Function<String, Failure> mistake) {
    return fill(text, mistake, (name, value, at) -> value);
  }

  /** A value stays text: it is escaped in a string, and must be a word or number elsewhere. */
  public String inSql(String sql, Function<String, Failure> mistake) {
    BitSet strings = strings(sql);
    return fill(
        sql,
        mistake,
        (name, value, at) -> {
          namesInSql.add(name);
          if (!strings.get(at) && NEGATIVE.matcher(value).matches()) {
            // After a minus it would start a comment.
            return " " + value;
          }
          if (WORD.matcher(value).matches()) {
            return value;
          }
          if (!strings.get(at)) {
            throw mistake.apply(
                "the value of %s is more than a word or number, so write it in single quotes: '${%s}'. No quote may come before it in brackets, a body or an unusual comment."
                    .formatted(name, name));
          }
          if (value.contains("\\") || sql.contains("\\'") || sql.charAt(at - 1) == '\\') {
            throw mistake.apply(
                "databases differ on backslashes, so the value of %s cannot be put safely into this SQL. Do without them."
                    .formatted(name));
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
                    "the environment has no %s. Set it, or write $${%s} for the text itself."
                        .formatted(name, name));
              }
              return Matcher.quoteReplacement(spelling.of(name, value, found.start()));
            });
  }

  /** The places within single quotes, up to the first quote on which databases may differ. */
  private static BitSet strings(String sql) {
    BitSet strings = new BitSet();
    Matcher opening = OPENING.matcher(sql);
    for (int at = 0; at < sql.length() && opening.find(at); ) {
      String closing =
          switch (opening.group()) {
            case "--", "#", "//" -> "\n";
            case "[" -> "]";
            case "/*" -> "*/";
            default -> opening.group();
          };
      int end = sql.indexOf(closing, opening.end());
      if (end < 0) {
        break;
      }
      at = end + closing.length();
      if (closing.equals("'")) {
        strings.set(opening.end(), end);
      } else if (ANY_QUOTE.matcher(sql).region(opening.end(), end).find()
          && !SURE_COMMENT.matcher(sql).region(opening.start(), at).matches()) {
        break;
      }
    }
    return strings;
  }
}
