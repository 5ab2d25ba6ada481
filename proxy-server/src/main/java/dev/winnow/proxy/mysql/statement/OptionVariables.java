package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.load.ClientLoad;
import dev.winnow.proxy.mysql.backend.Literals;
import dev.winnow.proxy.mysql.backend.ServerSession;
import dev.winnow.proxy.mysql.loaddata.UserVariables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follows {@code SET @winnow_name = value} for the connection, and {@code SET @winnow_local_name =
 * value} for a scope. The server works the value out, and keeps it too.
 */
public record OptionVariables(ClientLoad load, Backend backend, ServerSession server) {
  private static final String PREFIX = "winnow_";
  private static final String LOCAL_PREFIX = "winnow_local_";

  /** Winnow's among the variables that a statement assigns. */
  static List<String> assigned(String sql, Syntax syntax) {
    if (sql.indexOf('@') < 0) {
      return List.of();
    }
    Cursor cursor = new Cursor(sql, syntax);
    List<String> variables = new ArrayList<>();
    for (boolean next = cursor.take("SET"); next; next = cursor.take(',')) {
      String variable = UserVariables.take(cursor);
      if (variable != null && starts(variable, PREFIX)) {
        variables.add(variable);
      }
      while (!cursor.done() && !cursor.sees(',')) {
        cursor.skip();
      }
    }
    return variables;
  }

  /** Comes before the statement, which would else lie in the way of the earlier rows' rollback. */
  void prepare(List<String> variables) throws DatabaseError {
    if (variables.stream().anyMatch(variable -> starts(variable, LOCAL_PREFIX))) {
      checkInTransaction();
      load.session().endGroup();
    }
  }

  /** Takes up the options that a statement, which has just run, has set. */
  void follow(List<String> variables) throws DatabaseError {
    Map<String, @Nullable String> ofConnection = new LinkedHashMap<>();
    Map<String, @Nullable String> ofScope = new LinkedHashMap<>();
    for (String variable : variables) {
      (starts(variable, LOCAL_PREFIX) ? ofScope : ofConnection)
          .put(option(variable), backend.query("SELECT " + quoted(variable)).get(0).get(0));
    }
    try {
      load.options().set(ofConnection);
      if (!ofScope.isEmpty()) {
        // The same statement may have turned auto-commit on.
        checkInTransaction();
        load.openScope(ofScope);
      }
    } catch (DatabaseError refused) {
      for (String variable : variables) {
        String value = load.options().value(option(variable));
        backend.execute(Sql.of("SET " + quoted(variable) + " = " + Literals.of(value)));
      }
      throw refused;
    }
  }

  private void checkInTransaction() throws DatabaseError {
    if (!server.inTransaction()) {
      throw DatabaseError.refused(
          "A @winnow_local_ variable holds for one transaction, and none is open. Send it after BEGIN, or set @winnow_name for the whole connection.");
    }
  }

  private String quoted(String variable) {
    return "@" + server.dialect().quote(variable);
  }

  private static String option(String variable) {
    return variable.substring((starts(variable, LOCAL_PREFIX) ? LOCAL_PREFIX : PREFIX).length());
  }

  private static boolean starts(String variable, String prefix) {
    return variable.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
