package dev.winnow.proxy.postgres.statement;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.postgres.copy.format.CopyOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A COPY FROM STDIN whose every part Winnow understands.
 *
 * @param columns as the catalog would spell them; null if it names none
 */
public record CopyStatement(
    String sql, List<Identifier> table, @Nullable List<String> columns, CopyOptions options) {

  /**
   * Null for any other statement. That includes a COPY with WHERE or ON_ERROR, whose rows the
   * server leaves out by rules of its own.
   */
  public static @Nullable CopyStatement read(String sql, Syntax syntax) {
    Cursor cursor = new Cursor(sql, syntax);
    if (cursor.malformed() || !cursor.take("COPY")) {
      return null;
    }
    CopyOptionReader options = new CopyOptionReader(cursor);
    options.beforeTable();
    List<Identifier> table = cursor.takeQualifiedName();
    boolean listed = cursor.sees('(');
    List<String> columns = listed ? options.namesInBrackets() : null;
    // The server takes either word for the client's side.
    if (table.isEmpty()
        || (listed && columns == null)
        || !cursor.take("FROM")
        || !cursor.takeAny("STDIN", "STDOUT")) {
      return null;
    }
    CopyOptions read = options.rest();
    return read == null ? null : new CopyStatement(sql, table, columns, read);
  }
}
