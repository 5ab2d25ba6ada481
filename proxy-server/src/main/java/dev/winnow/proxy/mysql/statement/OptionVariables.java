package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.Literals;
import dev.winnow.proxy.mysql.loaddata.UserVariables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows {@code SET @winnow_name = value}. The server works the value out, and keeps it too. */
public record OptionVariables(ClientLoad load, Backend backend, Dialect dialect) {
  private static final String PREFIX = "winnow_";

  /** Takes up the options that a statement, which has just run, has set. */
  void follow(String sql, Syntax syntax) throws DatabaseError {
    List<String> names = sql.indexOf('@') < 0 ? List.of() : assigned(new Cursor(sql, syntax));
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (String name : names) {
      values.put(name, backend.query("SELECT " + variable(name)).get(0).get(0));
    }
    try {
      load.setOptions(values);
    } catch (DatabaseError refused) {
      for (String name : names) {
        backend.execute(Sql.of("SET " + variable(name) + " = " + Literals.of(load.option(name))));
      }
      throw refused;
    }
  }

  private String variable(String name) {
    return "@" + dialect.quote(PREFIX + name);
  }

  private static List<String> assigned(Cursor cursor) {
    List<String> names = new ArrayList<>();
    for (boolean next = cursor.take("SET"); next; next = cursor.take(',')) {
      String variable = UserVariables.take(cursor);
      if (variable != null && variable.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
        names.add(variable.substring(PREFIX.length()));
      }
      while (!cursor.done() && !cursor.sees(',')) {
        cursor.skip();
      }
    }
    return names;
  }
}
