package dev.winnow.internal.dialect;

import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the rows of a view or a partition are stored.
 *
 * @param name as a statement of this session would spell it
 * @param columns the column behind each of the view's; empty text for an expression
 */
public record BaseTable(List<Identifier> name, List<String> columns, boolean ofPartition) {
  /** Reads a view's query as the catalog spells it; null unless it selects from one table. */
  public static @Nullable BaseTable ofView(Tokens text) {
    int at = text.find(0, "SELECT");
    if (at > 0 && !text.has(at - 1, "AS")) {
      return null;
    }
    List<String> columns = new ArrayList<>();
    while (at < text.size() && !text.has(at, "FROM")) {
      List<Identifier> name = nameAt(text, ++at);
      int next = at + 2 * name.size() - 1;
      boolean plain = !name.isEmpty() && (text.has(next, ",") || text.isAny(next, "AS", "FROM"));
      columns.add(plain ? name.get(name.size() - 1).text() : "");
      while (at < text.size() && !text.has(at, ",") && !startsFromClause(text, at)) {
        at = text.after(at);
      }
    }
    at += text.has(at + 1, "ONLY") ? 2 : 1;
    List<Identifier> table = nameAt(text, at);
    at += 2 * table.size() - 1;
    boolean alone = endsFromClause(text, at) || (text.isName(at) && endsFromClause(text, at + 1));
    return alone && !table.isEmpty() ? new BaseTable(table, columns, false) : null;
  }

  private static boolean startsFromClause(Tokens text, int at) {
    return text.has(at, "FROM") && !text.has(at - 1, "DISTINCT");
  }

  private static boolean endsFromClause(Tokens text, int at) {
    return at >= text.size() || text.has(at, ";") || text.isAny(at, "WHERE", "ORDER", "WITH");
  }

  private static List<Identifier> nameAt(Tokens text, int first) {
    List<Identifier> parts = new ArrayList<>();
    for (int at = first; at == first || text.has(at - 1, "."); at += 2) {
      Identifier part = text.identifier(at);
      if (part == null) {
        return List.of();
      }
      parts.add(part);
    }
    return parts;
  }
}
