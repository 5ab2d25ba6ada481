package dev.winnow.internal.options;

import dev.winnow.internal.sql.Identifier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Reads the value of the {@code hierarchy} option. */
final class LinkReader {
  private final String text;
  private int at;

  private LinkReader(String text) {
    this.text = text;
  }

  static List<DeclaredLink> read(String text) throws SQLException {
    return text.equalsIgnoreCase("none") ? List.of() : new LinkReader(text).links();
  }

  private List<DeclaredLink> links() throws SQLException {
    List<DeclaredLink> links = new ArrayList<>();
    do {
      List<Identifier> child = names(".");
      List<Identifier> childColumns = columns();
      expect("->");
      DeclaredLink link = new DeclaredLink(child, childColumns, names("."), columns());
      check(link, links);
      links.add(link);
    } while (take(","));
    if (at < text.length()) {
      throw expected("a comma");
    }
    return List.copyOf(links);
  }

  private static void check(DeclaredLink link, List<DeclaredLink> earlier) throws SQLException {
    String which = "link " + (earlier.size() + 1);
    if (link.childColumns().size() != link.parentColumns().size()) {
      throw Option.HIERARCHY.error(
          "has unequal column lists in "
              + which
              + "; give one parent column for each child column");
    }
    if (repeats(link.childColumns()) || repeats(link.parentColumns())) {
      throw Option.HIERARCHY.error("repeats a column in " + which + "; name each once");
    }
    if (earlier.contains(link)) {
      throw Option.HIERARCHY.error("repeats an earlier link as " + which + "; remove it");
    }
  }

  private static boolean repeats(List<Identifier> columns) {
    return new HashSet<>(columns).size() < columns.size();
  }

  private List<Identifier> columns() throws SQLException {
    expect("(");
    List<Identifier> columns = names(",");
    expect(")");
    return columns;
  }

  private List<Identifier> names(String separator) throws SQLException {
    List<Identifier> names = new ArrayList<>();
    do {
      names.add(name());
    } while (take(separator));
    return names;
  }

  private Identifier name() throws SQLException {
    if (take("\"") || take("`")) {
      return quotedName(text.substring(at - 1, at));
    }
    if (take("[")) {
      return quotedName("]");
    }
    int start = at;
    while (at < text.length() && isNamePart(text.codePointAt(at))) {
      at += Character.charCount(text.codePointAt(at));
    }
    if (at == start) {
      throw expected("a name");
    }
    return new Identifier(text.substring(start, at), false);
  }

  private static boolean isNamePart(int c) {
    return Character.isUnicodeIdentifierPart(c)
        ? !Character.isIdentifierIgnorable(c)
        : c == '$' || c == '#';
  }

  private Identifier quotedName(String closer) throws SQLException {
    int end = text.indexOf(closer, at);
    while (end >= 0 && text.startsWith(closer, end + 1)) {
      end = text.indexOf(closer, end + 2);
    }
    if (end <= at) {
      throw expected("a name and its closing quote");
    }
    String name = text.substring(at, end).replace(closer + closer, closer);
    at = end + 1;
    return new Identifier(name, true);
  }

  private boolean take(String symbol) {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
    boolean found = text.startsWith(symbol, at);
    at += found ? symbol.length() : 0;
    return found;
  }

  private void expect(String symbol) throws SQLException {
    if (!take(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private SQLException expected(String what) {
    return Option.HIERARCHY.error(
        "needs "
            + what
            + " at character "
            + (at + 1)
            + "; write links as child(column)->parent(column) with commas between them, or none");
  }
}
