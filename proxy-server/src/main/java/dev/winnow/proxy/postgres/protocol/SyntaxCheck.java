package dev.winnow.proxy.postgres.protocol;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.backend.PostgresBackend;
import dev.winnow.proxy.postgres.backend.ServerError;
import dev.winnow.proxy.postgres.backend.ServerFlavor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Fails a Query that the proxy will run statement by statement, if any of them has a syntax error.
 * The server reads the whole text first, and would run none of it.
 */
public record SyntaxCheck(PostgresBackend backend) {
  // Where a text that has parsed is refused: for having several statements, or after an error.
  private static final String AFTER_PARSING = "exec_parse_message";

  void require(String sql, List<String> statements, Syntax syntax) throws DatabaseError {
    if (statements.size() < 2
        || !backend.server().flavor().has(ServerFlavor.Feature.PARSES_FIRST)) {
      return;
    }
    // Preparing the text itself always fails, and the server would log it with its rows. The body
    // of a function that is never made goes through the same grammar, from PostgreSQL 14 on.
    StringBuilder function =
        new StringBuilder("CREATE FUNCTION winnow() RETURNS void BEGIN ATOMIC\n");
    statements.forEach(statement -> function.append(inBody(statement, syntax)).append("\n;"));
    if (errorIn(function.append("END").toString()) != null) {
      DatabaseError error = errorIn(sql);
      if (error != null) {
        throw error;
      }
    }
  }

  /** A body has other words for BEGIN and END, and one statement that is no SQL elsewhere. */
  private static String inBody(String statement, Syntax syntax) {
    if (statement.regionMatches(true, 0, "INSERT", 0, 6)) {
      return statement;
    }
    Cursor cursor = new Cursor(statement, syntax);
    if (cursor.take("RETURN")) {
      return "NOT SQL";
    }
    String verb =
        cursor.take("BEGIN") ? "START TRANSACTION " : cursor.take("END") ? "COMMIT " : null;
    if (verb == null) {
      return statement;
    }

    cursor.takeAny("WORK", "TRANSACTION");
    return cursor.done() ? verb : verb + statement.substring(cursor.offset());
  }

  private @Nullable DatabaseError errorIn(String text) throws DatabaseError {
    try {
      backend.parse(text);
      return null;
    } catch (DatabaseError error) {
      ServerError sent = ServerError.behind(error);
      if (sent == null || !text.equals(sent.sql())) {
        throw error;
      }
      return sent.diagnostic().routine().equals(AFTER_PARSING) ? null : error;
    }
  }
}
