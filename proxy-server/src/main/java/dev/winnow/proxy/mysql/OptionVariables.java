package dev.winnow.proxy.mysql;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Words;
import dev.winnow.proxy.mysql.backend.Literals;
import dev.winnow.proxy.mysql.loaddata.UserVariables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows {@code SET @winnow_name = value}. The server works the value out, and keeps it too. */
final class OptionVariables {
  private static final String PREFIX = "winnow_";
  private static final Pattern MENTION = Pattern.compile("(?i)@[`'\"]?winnow_");

  private OptionVariables() {}

  /** Takes up the options that a statement, which has just run, has set. */
  static void follow(ClientSession session, String sql, Syntax syntax) throws DatabaseError {
    List<String> names = MENTION.matcher(sql).find() ? assigned(new Words(sql, syntax)) : List.of();
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String name : names) {
      values.put(name, session.wire.query("SELECT " + variable(session, name)).get(0).get(0));
    }
    try {
      session.clientLoad.setOptions(values);
    } catch (DatabaseError refused) {
      for (String name : names) {
        String inForce = Literals.of(session.clientLoad.option(name));
        session.wire.run("SET " + variable(session, name) + " = " + inForce);
      }
      throw refused;
    }
  }

  private static String variable(ClientSession session, String name) {
    return "@" + session.wire.dialect().quote(PREFIX + name);
  }

  private static List<String> assigned(Words words) {
    List<String> names = new ArrayList<>();
    for (boolean next = words.take("SET"); next; next = words.take(',')) {
      String variable = UserVariables.take(words);
      if (variable != null && variable.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        names.add(variable.substring(PREFIX.length()));
      }
      while (!words.done() && !words.sees(',')) {
        words.skip();
      }
    }
    return names;
  }
}
