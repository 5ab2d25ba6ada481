package dev.winnow.internal.options;

import dev.winnow.internal.sql.Cursor;
import dev.winnow.internal.sql.Identifier;
import dev.winnow.internal.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Reads the value of the {@code hierarchy} option. */
final class LinkReader {
  private static final Syntax ANY_QUOTES =
      Syntax.of(Syntax.Feature.BACKTICK_NAMES, Syntax.Feature.BRACKET_NAMES);

  private final Cursor cursor;

  private LinkReader(String text) {
    this.cursor = new Cursor(text, ANY_QUOTES);
  }

  static List<DeclaredLink> read(String text) throws SQLException {
    return text.equalsIgnoreCase("none") ? List.of() : new LinkReader(text).links(text.length());
  }

  private List<DeclaredLink> links(int end) throws SQLException {
    Set<DeclaredLink> links = new LinkedHashSet<>();
    do {
      List<Identifier> child = names('.');
      List<Identifier> childColumns = columns();
      expect("->");
      DeclaredLink link = new DeclaredLink(child, childColumns, names('.'), columns());
      check(link, links);
      links.add(link);
    } while (cursor.take(','));
    // The cursor would pass over a comment, and any links in it.
    if (cursor.offset() < end) {
      throw expected("a comma", cursor.offset());
    }
    return List.copyOf(links);
  }

  private static void check(DeclaredLink link, Set<DeclaredLink> earlier) throws SQLException {
    String which = "link " + (earlier.size() + 1);
    if (link.childColumns().size() != link.parentColumns().size()) {
      throw Option.HIERARCHY.error(
          "has unequal column lists in %s; give one parent column for each child column"
              .formatted(which));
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
    List<Identifier> columns = names(',');
    expect(")");
    return columns;
  }

  private List<Identifier> names(char separator) throws SQLException {
    List<Identifier> names = new ArrayList<>();
    do {
      Identifier name = cursor.takeName();
      if (name == null || name.text().isEmpty()) {
        throw expected(
            cursor.malformed()
                ? "a name, and a closing quote or bracket for each that opens,"
                : "a name",
            cursor.offset());
      }
      names.add(name);
    } while (cursor.take(separator));
    return names;
  }

  private void expect(String symbols) throws SQLException {
    int offset = cursor.offset();
    if (!symbols.chars().allMatch(symbol -> cursor.take((char) symbol))) {
      throw expected("'" + symbols + "'", offset);
    }
  }

  private static SQLException expected(String what, int offset) {
    return Option.HIERARCHY.error(
        "needs %s at character %s; write links as child(column)->parent(column) with commas between them, or none"
            .formatted(what, offset + 1));
  }
}
