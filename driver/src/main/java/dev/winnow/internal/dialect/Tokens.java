package dev.winnow.internal.dialect;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.sql.Syntax;
import dev.winnow.internal.sql.Syntax.Feature;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The tokens of SQL that a database gives back: a table's definition, or part of an error. */
public final class Tokens {
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    SYMBOL,
    END
  }

  /**
   * One token.
   *
   * @param text without quotes
   * @param start its offset in the SQL
   */
  public record Token(Kind kind, String text, int start) {
    /** Whether this is the given keyword or symbol. */
    public boolean is(String expected) {
      return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
    }

    public boolean isName() {
      return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }
  }

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private int position;

  public Tokens(String sql, Syntax syntax) {
    this.sql = sql;
    while (position < sql.length()) {
      readNext(syntax);
    }
  }

  public int size() {
    return tokens.size();
  }

  /** The token at an index; outside the text, one that matches nothing. */
  public Token get(int index) {
    return index >= 0 && index < size() ? tokens.get(index) : new Token(Kind.END, "", sql.length());
  }

  /** Whether these keywords or symbols start at the index. */
  public boolean has(int index, String... expected) {
    for (int i = 0; i < expected.length; i++) {
      if (!get(index + i).is(expected[i])) {
        return false;
      }
    }
    return true;
  }

  /** The index of the next such keyword or symbol, or {@link #size}. */
  public int find(int from, String expected) {
    int index = from;
    while (index < size() && !get(index).is(expected)) {
      index++;
    }
    return Math.min(index, size());
  }

  /** The index of the parenthesis that closes the one at {@code open}, or {@link #size}. */
  public int closing(int open) {
    int depth = 0;
    for (int index = open; index < size(); index++) {
      if (get(index).is("(")) {
        depth++;
      } else if (get(index).is(")") && --depth == 0) {
        return index;
      }
    }
    return size();
  }

  /** The index after this token or, if it opens a parenthesis, after all that it encloses. */
  public int skip(int index) {
    return (get(index).is("(") ? closing(index) : index) + 1;
  }

  /** The first token of each item in the list that opens at an index. */
  public List<String> itemHeads(int open) {
    List<String> heads = new ArrayList<>();
    int close = closing(open);
    for (int index = open + 1; index < close; index = skip(index)) {
      if (index == open + 1 || get(index - 1).is(",")) {
        heads.add(get(index).text());
      }
    }
    return List.copyOf(heads);
  }

  /** Which of the columns the expression in the parentheses at an index reads. */
  public List<String> columnsRead(int open, List<Column> columns) {
    Set<String> names = new HashSet<>();
    int close = closing(open);
    for (int index = open + 1; index < close; index++) {
      if (get(index).isName() && !get(index + 1).is("(") && !get(index + 1).is(".")) {
        names.add(QuotedNames.asciiLowerCase(get(index).text()));
      }
    }
    return columns.stream()
        .map(Column::name)
        .filter(name -> names.contains(QuotedNames.asciiLowerCase(name)))
        .toList();
  }

  /** The SQL inside the parentheses that open at an index, as written. */
  public String textInside(int open) {
    return sql.substring(get(open).start() + 1, get(closing(open)).start());
  }

  private void readNext(Syntax syntax) {
    int start = position;
    char first = sql.charAt(start);
    if (first <= ' ') {
      position++;
    } else if (sql.startsWith("--", start) && !syntax.has(Feature.MYSQL_COMMENTS)) {
      skipPast("\n");
    } else if (sql.startsWith("/*", start)) {
      position += 2;
      skipPast("*/");
    } else if (first == '\'') {
      tokens.add(
          new Token(Kind.STRING, quoted('\'', syntax.has(Feature.BACKSLASH_ESCAPES)), start));
    } else if (first == '"' || first == '`') {
      tokens.add(new Token(Kind.QUOTED_NAME, quoted(first, false), start));
    } else if (first == '[' && syntax.has(Feature.BRACKET_NAMES)) {
      tokens.add(new Token(Kind.QUOTED_NAME, quoted(']', false), start));
    } else if (sql.startsWith("U&\"", start)) {
      position += 2;
      tokens.add(new Token(Kind.QUOTED_NAME, UnicodeEscapes.decode(quoted('"', false)), start));
    } else if (inWord(first)) {
      while (position < sql.length() && inWord(sql.charAt(position))) {
        position++;
      }
      tokens.add(new Token(Kind.WORD, sql.substring(start, position), start));
    } else {
      position++;
      tokens.add(new Token(Kind.SYMBOL, String.valueOf(first), start));
    }
  }

  private static boolean inWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$' || c > 127;
  }

  private void skipPast(String end) {
    int found = sql.indexOf(end, position);
    position = found < 0 ? sql.length() : found + end.length();
  }

  private String quoted(char close, boolean backslashEscapes) {
    StringBuilder text = new StringBuilder();
    position++;
    while (position < sql.length()) {
      char c = sql.charAt(position++);
      boolean more = position < sql.length();
      if (c == '\\' && backslashEscapes && more) {
        c = sql.charAt(position++);
      } else if (c == close) {
        if (!more || sql.charAt(position) != close) {
          break;
        }
        position++;
      }
      text.append(c);
    }
    return text.toString();
  }
}
