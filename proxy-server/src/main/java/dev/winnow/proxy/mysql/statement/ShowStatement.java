package dev.winnow.proxy.mysql.statement;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.proxy.load.ShownTable;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A {@code SHOW winnow.name}, which the server would take for a syntax error. */
record ShowStatement(String name) {
  /** Null if the text is none. */
  static @Nullable ShowStatement read(String sql, Syntax syntax) {
    Cursor cursor = new Cursor(sql, syntax);
    List<Identifier> parts = cursor.take("SHOW") ? cursor.takeQualifiedName() : List.of();
    return parts.size() == 2
            && cursor.done()
            && ShownTable.PREFIX.equalsIgnoreCase(parts.get(0).text() + ".")
            && parts.get(1).text().matches("\\w+")
        ? new ShowStatement(parts.get(1).text())
        : null;
  }

  /** A query with the same columns. The server prepares it instead, and so gives out the id. */
  String standIn() {
    return ShownTable.columns(name).stream()
        .map(
            column ->
                (column.numeric() ? Long.MAX_VALUE : "CAST(NULL AS CHAR(2048))")
                    + " AS `"
                    + column.name()
                    + "`")
        .collect(Collectors.joining(", ", "SELECT ", ""));
  }
}
