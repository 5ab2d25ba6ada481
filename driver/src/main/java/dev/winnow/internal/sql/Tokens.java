package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A text's tokens, by index, without its comments. They lie in arrays because a large INSERT has
 * hundreds of thousands. Any index may be asked for its kind, so that looking ahead needs no check.
 */
public final class Tokens {
  // From here on a wrong guess at their number would waste too much.
  private static final int MANY = 1 << 17;

  private final String sql;
  private final Syntax syntax;
  private final Family family;
  private final BitSet inExecutableComment = new BitSet();
  private TokenKind[] kinds = new TokenKind[32];
  private int[] starts = new int[32];
  private int[] ends = new int[32];
  private int[] closers = new int[32];
  // A one-character symbol, or else zero. Readers ask for it many times.
  private char[] symbols = new char[32];
  private int size;
  private boolean malformed;
  private boolean dependsOnVersion;

  Tokens(String sql, Syntax syntax) {
    this.sql = sql;
    this.syntax = syntax;
    this.family = Family.of(syntax);
  }

  void add(TokenKind kind, int start, int end) {
    if (size == kinds.length) {
      // The rest of a long text is much like its start.
      long likely = size * (sql.length() * 9L / 8) / end;
      int room =
          (int) (size < MANY ? Math.max(2L * size, Math.min(64L * size, likely)) : size * 3L / 2);
      kinds = Arrays.copyOf(kinds, room);
      starts = Arrays.copyOf(starts, room);
      ends = Arrays.copyOf(ends, room);
      closers = Arrays.copyOf(closers, room);
      symbols = Arrays.copyOf(symbols, room);
    }
    symbols[size] = kind == TokenKind.SYMBOL && end - start == 1 ? sql.charAt(start) : 0;
    kinds[size] = kind;
    starts[size] = start;
    ends[size] = end;
    closers[size] = size;
    size++;
  }

  /** Makes room without growing. The lexer looks back one token and no more. */
  void keepOnlyLastIfFull() {
    if (size == kinds.length) {
      int last = size - 1;
      size = 0;
      add(kinds[last], starts[last], ends[last]);
    }
  }

  void markLastInExecutableComment(boolean versioned) {
    inExecutableComment.set(size - 1);
    dependsOnVersion |= versioned;
  }

  void markMalformed() {
    malformed = true;
  }

  /** Pairs the brackets, so that a reader can step over any depth of nesting at once. */
  void pairBrackets() {
    int[] open = new int[8];
    int depth = 0;
    for (int i = 0; i < size; i++) {
      char symbol = symbols[i];
      if (symbol == '(' || symbol == '[' || symbol == '{') {
        if (depth == open.length) {
          open = Arrays.copyOf(open, depth * 2);
        }
        open[depth++] = i;
      } else if (symbol == ')' || symbol == ']' || symbol == '}') {
        if (depth > 0 && is(open[depth - 1], "([{".charAt(")]}".indexOf(symbol)))) {
          closers[open[--depth]] = i;
        } else {
          malformed = true;
        }
      }
    }
    malformed |= depth > 0;
  }

  String sql() {
    return sql;
  }

  Syntax syntax() {
    return syntax;
  }

  Family family() {
    return family;
  }

  public int size() {
    return size;
  }

  /** Whether a string, name, comment or bracket is left open, so that nothing here is certain. */
  boolean malformed() {
    return malformed;
  }

  boolean anyInExecutableComment(int from, int to) {
    int first = inExecutableComment.nextSetBit(from);
    return first >= 0 && first < to;
  }

  /** Whether some token is run by one server version and is a comment to another. */
  boolean anyDependsOnVersion() {
    return dependsOnVersion;
  }

  TokenKind kind(int i) {
    return i >= 0 && i < size ? kinds[i] : TokenKind.END;
  }

  int count(TokenKind kind, int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      count += kinds[i] == kind ? 1 : 0;
    }
    return count;
  }

  int start(int i) {
    return starts[i];
  }

  int end(int i) {
    return ends[i];
  }

  /** The index after this token, or after the whole bracket that it opens. */
  public int after(int i) {
    return (i < size ? closers[i] : i) + 1;
  }

  /** The index of the bracket that closes the one at {@code open}, or {@link #size}. */
  public int closing(int open) {
    return open < size && closers[open] > open ? closers[open] : size;
  }

  /** Whether these keywords, in upper case, or one-character symbols start at the index. */
  public boolean has(int i, String... expected) {
    for (int ahead = 0; ahead < expected.length; ahead++) {
      String token = expected[ahead];
      if (!is(i + ahead, token) && !(token.length() == 1 && is(i + ahead, token.charAt(0)))) {
        return false;
      }
    }
    return true;
  }

  /** The index of the next such keyword or symbol, or {@link #size}. */
  public int find(int from, String expected) {
    int i = from;
    while (i < size && !has(i, expected)) {
      i++;
    }
    return Math.min(i, size);
  }

  /** The first token of each item in the list that opens at an index, without its quotes. */
  public List<String> itemHeads(int open) {
    List<String> heads = new ArrayList<>();
    for (int i = open + 1; i < closing(open); i = after(i)) {
      if (i == open + 1 || is(i - 1, ',')) {
        heads.add(unquoted(i));
      }
    }
    return List.copyOf(heads);
  }

  /** The text inside the bracket that opens at an index, as it is written. */
  public String textInside(int open) {
    return sql.substring(ends[open], closing(open) < size ? starts[closing(open)] : sql.length());
  }

  boolean is(int i, char symbol) {
    return i >= 0 && i < size && symbol != 0 && symbols[i] == symbol;
  }

  /** Whether the token is this keyword, given in upper case. */
  boolean is(int i, String keyword) {
    if (kind(i) != TokenKind.WORD || ends[i] - starts[i] != keyword.length()) {
      return false;
    }
    for (int at = 0; at < keyword.length(); at++) {
      char c = sql.charAt(starts[i] + at);
      if ((c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c) != keyword.charAt(at)) {
        return false;
      }
    }
    return true;
  }

  public boolean isAny(int i, String... keywords) {
    for (String keyword : keywords) {
      if (is(i, keyword)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the token is one of these keywords, and no qualified name, qualifier or alias. */
  boolean isKeyword(int i, String... keywords) {
    return isAny(i, keywords) && !isLabel(i);
  }

  /** Beside a dot and after AS, even a reserved word is a name. */
  boolean isLabel(int i) {
    return is(i - 1, '.')
        || is(i + 1, '.')
        || (is(i - 1, "AS") && !is(i - 2, '.') && !is(i - 2, "AS"));
  }

  boolean isString(int i) {
    return kind(i) == TokenKind.STRING
        || kind(i) == TokenKind.ESCAPE_STRING
        || kind(i) == TokenKind.DOLLAR_STRING;
  }

  boolean isDoubleColon(int i) {
    return kind(i) == TokenKind.SYMBOL && sql.startsWith("::", starts[i]);
  }

  public boolean isName(int i) {
    return kind(i) == TokenKind.WORD || kind(i) == TokenKind.QUOTED_NAME;
  }

  String text(int i) {
    return sql.substring(starts[i], ends[i]);
  }

  /** The text of the tokens from one index up to another, with the comments between them. */
  String text(int from, int to) {
    return sql.substring(starts[from], ends[to - 1]);
  }

  /** The whole text, with another spelling for each token for which the function gives one. */
  String replace(IntFunction<@Nullable String> spelling) {
    StringBuilder text = new StringBuilder(sql.length());
    int copied = 0;
    for (int i = 0; i < size; i++) {
      String other = spelling.apply(i);
      if (other != null) {
        text.append(sql, copied, starts[i]).append(other);
        copied = ends[i];
      }
    }
    return text.append(sql, copied, sql.length()).toString();
  }

  String upperCase(int i) {
    return text(i).toUpperCase(Locale.ROOT);
  }

  /** The word in upper case; empty if the token is no word. */
  String word(int i) {
    return kind(i) == TokenKind.WORD ? upperCase(i) : "";
  }

  /** The token's value; null if it is no string, or if its value depends on the server. */
  @Nullable String string(int i) {
    return kind(i) == TokenKind.END
        ? null
        : Strings.decode(kinds[i], sql, starts[i], ends[i], syntax);
  }

  /** A name or string without its quotes, any other token as it is, and nothing past the end. */
  public String unquoted(int i) {
    Identifier name = identifier(i);
    String text = name == null ? string(i) : name.text();
    return text != null ? text : kind(i) == TokenKind.END ? "" : text(i);
  }

  public @Nullable Identifier identifier(int i) {
    if (kind(i) != TokenKind.QUOTED_NAME) {
      return kind(i) == TokenKind.WORD ? new Identifier(text(i), false) : null;
    }
    String quote = sql.substring(ends[i] - 1, ends[i]);
    boolean escaped = sql.charAt(starts[i]) == 'U';
    String name =
        sql.substring(starts[i] + (escaped ? 3 : 1), ends[i] - 1).replace(quote + quote, quote);
    return new Identifier(escaped ? Strings.decodeUnicodeEscapes(name) : name, true);
  }
}
