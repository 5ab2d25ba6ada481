package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Words;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the statements that name one of Winnow's options. */
public final class OptionStatements {
  public static final String PREFIX = "winnow.";
  public static final String BY_FUNCTION =
      "set_config() cannot change Winnow's options. Use SET winnow.name = value.";

  private static final Pattern NAMED_BY_PARAMETER =
      Pattern.compile("(?i)set_config\\s*\\(\\s*\\$([1-9]\\d{0,4})");

  private OptionStatements() {}

  /** The indexes of the parameters that name a setting for {@code set_config}. */
  public static List<Integer> settingParameters(String sql) {
    return NAMED_BY_PARAMETER
        .matcher(sql)
        .results()
        .map(found -> Integer.parseInt(found.group(1)) - 1)
        .toList();
  }

  public static boolean isOption(String name) {
    return name.regionMatches(true, 0, PREFIX, 0, PREFIX.length());
  }

  /** A quick look, which errs towards yes. */
  static boolean mayConcern(String sql) {
    for (int at = 0; at < sql.length(); at++) {
      if ((sql.charAt(at) | ' ') == 'w' && sql.regionMatches(true, at, "winnow", 0, 6)) {
        return true;
      }
    }
    return false;
  }

  /** Null if the statement names none. */
  static @Nullable ClientStatement read(String sql, Syntax syntax) {
    if (!mayConcern(sql)) {
      return null;
    }
    Words words = new Words(sql, syntax);
    if (words.take("SET")) {
      return set(words);
    }
    boolean shows = words.take("SHOW");
    if (shows || words.take("RESET")) {
      String name = option(words);
      if (name == null || !words.done()) {
        return null;
      }
      return shows
          ? new ClientStatement.ShowOption(name)
          : new ClientStatement.SetOption("RESET", name, null);
    }
    return elsewhere(words);
  }

  private static @Nullable ClientStatement set(Words words) {
    boolean local = words.take("LOCAL");
    words.take("SESSION");
    String name = option(words);
    if (name == null) {
      return null;
    }
    if (local) {
      return new ClientStatement.Unsupported(
          "SET LOCAL cannot change Winnow's options. Use SET before the transaction, and RESET"
              + " after it.");
    }
    if (words.take('=') || words.take("TO")) {
      boolean resets = words.take("DEFAULT");
      String value = resets ? null : value(words);
      if (words.done() && (resets || value != null)) {
        return new ClientStatement.SetOption("SET", name, value);
      }
    }
    return new ClientStatement.Unsupported(
        "Write SET winnow." + name + " = value, with one number, word or string as the value.");
  }

  private static @Nullable String value(Words words) {
    String string = words.takeString();
    if (string != null) {
      return string;
    }
    Identifier word = words.takeName();
    if (word != null) {
      return word.text();
    }
    String sign = words.take('-') ? "-" : "";
    String number = words.takeNumber();
    return number == null ? null : sign + number;
  }

  /** The server would keep these settings, where the proxy never looks. */
  private static @Nullable ClientStatement elsewhere(Words words) {
    boolean alters = words.take("ALTER");
    while (!words.done()) {
      if (words.take("SET_CONFIG")) {
        String name = words.take('(') ? words.takeString() : null;
        if (name != null && isOption(name)) {
          return new ClientStatement.Unsupported(BY_FUNCTION);
        }
      } else if (alters && words.take("SET")) {
        if (option(words) != null && (words.sees('=') || words.take("TO"))) {
          return new ClientStatement.Unsupported(
              "The proxy does not read settings that the database stores. Give Winnow's options to"
                  + " the proxy, in the connection's options, or by SET.");
        }
      } else {
        words.takeToken();
      }
    }
    return null;
  }

  /** Takes a setting's name, and gives it without the prefix; null if it is not Winnow's. */
  private static @Nullable String option(Words words) {
    String name =
        words.takeQualifiedName().stream().map(Identifier::text).collect(Collectors.joining("."));
    return isOption(name) ? name.substring(PREFIX.length()) : null;
  }
}
