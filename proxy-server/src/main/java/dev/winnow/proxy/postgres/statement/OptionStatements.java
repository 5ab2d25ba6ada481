package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.load.ShownTable;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the statements that name one of Winnow's options. */
public final class OptionStatements {
  private static final String PREFIX = ShownTable.PREFIX;
  private static final String BY_FUNCTION =
      "set_config() cannot change Winnow's options. Use SET LOCAL winnow.name = value for the transaction, or SET for the connection.";

  private static final Pattern IN_BLOCK =
      Pattern.compile(
          "(?i)\\b(?:SET\\s+(?:LOCAL\\s+|SESSION\\s+)?\"?|set_config\\s*\\(\\s*'+)winnow\\.\\w+\"?'*\\s*(?:[=,]|TO\\b)");

  private OptionStatements() {}

  /** The indexes of the parameters that name a setting for {@code set_config}. */
  static List<Integer> settingParameters(String sql, Syntax syntax) {
    List<Integer> indexes = new ArrayList<>();
    for (Cursor cursor = new Cursor(sql, syntax); !cursor.done(); ) {
      boolean names = cursor.take("SET_CONFIG") && cursor.take('(');
      String token = cursor.done() ? "" : cursor.takeToken();
      if (names && token.matches("\\$[1-9]\\d{0,4}")) {
        indexes.add(Integer.parseInt(token.substring(1)) - 1);
      }
    }
    return indexes;
  }

  /** Fails if one of those parameters is bound to the name of an option. */
  public static void checkSettings(List<Integer> indexes, List<byte @Nullable []> values)
      throws DatabaseError {
    for (int index : indexes) {
      byte[] name = index < values.size() ? values.get(index) : null;
      if (name != null && isOption(new String(name, StandardCharsets.ISO_8859_1))) {
        throw DatabaseError.misconfigured(BY_FUNCTION);
      }
    }
  }

  /** Winnow's among the settings of a start-up packet, without the prefix. */
  public static Map<String, @Nullable String> among(Map<String, String> settings) {
    Map<String, @Nullable String> options = new LinkedHashMap<>();
    settings.keySet().stream()
        .filter(OptionStatements::isOption)
        .forEach(name -> options.put(name.substring(PREFIX.length()), settings.get(name)));
    return options;
  }

  private static boolean isOption(String name) {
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
    Cursor cursor = new Cursor(sql, syntax);
    if (cursor.take("SET")) {
      return set(cursor);
    }
    if (cursor.take("DO")) {
      return IN_BLOCK.matcher(sql).find()
          ? new ClientStatement.Unsupported(
              "A DO block cannot change Winnow's options. Send SET or SET LOCAL as a statement of its own.")
          : null;
    }
    boolean shows = cursor.take("SHOW");
    if (shows || cursor.take("RESET")) {
      String name = option(cursor);
      if (name == null || !cursor.done()) {
        return null;
      }
      return shows
          ? new ClientStatement.ShowOption(name)
          : new ClientStatement.SetOption("RESET", name, null, false);
    }
    return elsewhere(cursor);
  }

  private static @Nullable ClientStatement set(Cursor cursor) {
    boolean local = cursor.take("LOCAL");
    cursor.take("SESSION");
    String name = option(cursor);
    if (name == null) {
      return null;
    }
    if (cursor.take('=') || cursor.take("TO")) {
      boolean resets = cursor.take("DEFAULT");
      String value = resets ? null : value(cursor);
      if (cursor.done() && (resets || value != null)) {
        return new ClientStatement.SetOption("SET", name, value, local);
      }
    }
    return new ClientStatement.Unsupported(
        "Write SET winnow." + name + " = value, with one number, word or string as the value.");
  }

  private static @Nullable String value(Cursor cursor) {
    String string = cursor.takeString();
    if (string != null) {
      return string;
    }
    Identifier word = cursor.takeName();
    if (word != null) {
      return word.text();
    }
    String sign = cursor.take('-') ? "-" : "";
    String number = cursor.takeNumber();
    return number == null ? null : sign + number;
  }

  /** The server would keep these settings, where the proxy never looks. */
  private static @Nullable ClientStatement elsewhere(Cursor cursor) {
    boolean alters = cursor.take("ALTER");
    while (!cursor.done()) {
      if (cursor.take("SET_CONFIG")) {
        String name = cursor.take('(') ? cursor.takeString() : null;
        if (name != null && isOption(name)) {
          return new ClientStatement.Unsupported(BY_FUNCTION);
        }
      } else if (alters && cursor.take("SET")) {
        if (option(cursor) != null && (cursor.sees('=') || cursor.take("TO"))) {
          return new ClientStatement.Unsupported(
              "The proxy does not read settings that the database stores. Give Winnow's options to"
                  + " the proxy, in the connection's options, or by SET.");
        }
      } else {
        cursor.takeToken();
      }
    }
    return null;
  }

  /** Takes a setting's name, and gives it without the prefix; null if it is not Winnow's. */
  private static @Nullable String option(Cursor cursor) {
    String name =
        cursor.takeQualifiedName().stream().map(Identifier::text).collect(Collectors.joining("."));
    return isOption(name) ? name.substring(PREFIX.length()) : null;
  }
}
