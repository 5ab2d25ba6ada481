package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Syntax.Feature;

/**
 * Cuts a text into tokens, in one pass. Comments are dropped, but the inside of an executable
 * comment is read.
 */
public final class Lexer {
  /** MariaDB skips comments for this MySQL version and later ones, and older servers do too. */
  private static final int FIRST_DISPUTED_VERSION = 50700;

  /** MariaDB's dumps open with a comment for this version, which no server runs. */
  private static final int NO_VERSION = 999999;

  private final String sql;
  private final Syntax syntax;
  private final Family family;
  private final boolean prepared;
  private final Tokens tokens;
  private int at;
  private boolean inExecutableComment;

  /** Whether it depends on the server whether the current executable comment is run. */
  private boolean versioned;

  private Lexer(String sql, Syntax syntax, boolean prepared) {
    this.sql = sql;
    this.syntax = syntax;
    this.prepared = prepared;
    this.tokens = new Tokens(sql, syntax);
    this.family = tokens.family();
  }

  /** The tokens of a text in which {@code ?} is no parameter. */
  public static Tokens lex(String sql, Syntax syntax) {
    return lex(sql, syntax, false);
  }

  static Tokens lex(String sql, Syntax syntax, boolean prepared) {
    return new Lexer(sql, syntax, prepared).readAll();
  }

  /** Shows each token to a scale, in constant memory. */
  static void scan(String sql, Syntax syntax, TextWeight scale) {
    Lexer lexer = new Lexer(sql, syntax, false);
    while (lexer.skipToToken()) {
      int start = lexer.at;
      TokenKind kind = lexer.read(sql.charAt(start));
      lexer.tokens.keepOnlyLastIfFull();
      lexer.tokens.add(kind, start, lexer.at);
      scale.add(lexer.tokens, lexer.tokens.size() - 1);
    }
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private Tokens readAll() {
    while (skipToToken()) {
      int start = at;
      TokenKind kind = read(sql.charAt(at));
      tokens.add(kind, start, at);
      if (inExecutableComment) {
        tokens.markLastInExecutableComment(versioned);
      }
    }
    if (inExecutableComment) {
      tokens.markMalformed();
    }
    tokens.pairBrackets();
    return tokens;
  }

  /** Steps over white space and comments; false at the end of the text. */
  private boolean skipToToken() {
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (isSpace(c)) {
        at++;
      } else if (startsLineComment(c)) {
        skipLine();
      } else if (c == '/' && peek(1) == '*') {
        at += 2;
        enterOrSkipBlock();
      } else if (inExecutableComment && sql.startsWith("*/", at)) {
        inExecutableComment = false;
        at += 2;
      } else {
        return true;
      }
    }
    return false;
  }

  private boolean startsLineComment(char c) {
    return switch (c) {
      case '-' -> peek(1) == '-' && (family != Family.MYSQL || peek(2) <= ' ');
      case '#' -> family == Family.MYSQL;
      case '/' -> peek(1) == '/' && syntax.has(Feature.SLASH_COMMENTS);
      default -> false;
    };
  }

  private void skipLine() {
    boolean returnEndsLine = family == Family.POSTGRESQL || family == Family.STANDARD;
    while (at < sql.length() && peek(0) != '\n' && !(returnEndsLine && peek(0) == '\r')) {
      at++;
    }
  }

  private void enterOrSkipBlock() {
    boolean mariaDbOnly = sql.startsWith("M!", at);
    boolean executable = family == Family.MYSQL && (mariaDbOnly || peek(0) == '!');
    int mark = mariaDbOnly ? 2 : 1;
    int digits = 0;
    while (digits < 6 && isDigit(peek(mark + digits))) {
      digits++;
    }
    boolean hasVersion = digits >= 5;
    int version = hasVersion ? Integer.parseInt(sql, at + mark, at + mark + digits, 10) : 0;
    if (!executable || version == NO_VERSION) {
      skipBlock();
      return;
    }
    if (inExecutableComment) {
      tokens.markMalformed();
    }
    inExecutableComment = true;
    versioned = mariaDbOnly || version >= FIRST_DISPUTED_VERSION;
    at += hasVersion ? mark + digits : mark;
  }

  private void skipBlock() {
    boolean nests = syntax.has(Feature.NESTED_COMMENTS);
    int depth = 1;
    while (depth > 0 && at < sql.length()) {
      if (sql.startsWith("*/", at)) {
        at += 2;
        depth--;
      } else if (nests && sql.startsWith("/*", at)) {
        at += 2;
        depth++;
      } else {
        at++;
      }
    }
    if (depth > 0) {
      tokens.markMalformed();
    }
  }

  private TokenKind read(char c) {
    return switch (c) {
      case '(', ')', ',' -> symbol(1);
      // PostgreSQL continues an E'' string in the next one, under the same rules.
      case '\'' ->
          tokens.kind(tokens.size() - 1) == TokenKind.ESCAPE_STRING
              ? quoted(TokenKind.ESCAPE_STRING, c, true)
              : string(c);
      case '"' -> syntax.has(Feature.DOUBLE_QUOTED_STRINGS) ? string(c) : quotedName(c);
      case '`' -> syntax.has(Feature.BACKTICK_NAMES) ? quotedName(c) : symbol(1);
      case '[' -> syntax.has(Feature.BRACKET_NAMES) ? quotedName(']') : symbol(1);
      case '?' -> questionMark();
      case '$' -> dollar();
      case ':' -> colon();
      case '@' -> variable();
      case '.' -> isDigit(peek(1)) && !followsName() ? number() : symbol(1);
      // SQLite and the C clients stop reading here, so the rest may or may not be run.
      case '\0' -> unreadable(at + 1);
      default -> isDigit(c) ? number() : isWordPart(c) ? wordOrPrefixedString(c) : symbol(1);
    };
  }

  private TokenKind symbol(int length) {
    at += length;
    return TokenKind.SYMBOL;
  }

  private TokenKind string(char quote) {
    return quoted(TokenKind.STRING, quote, syntax.has(Feature.BACKSLASH_ESCAPES));
  }

  private TokenKind quotedName(char closer) {
    return quoted(TokenKind.QUOTED_NAME, closer, false);
  }

  private TokenKind quoted(TokenKind kind, char closer, boolean backslashes) {
    at++;
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      if (c == closer && peek(0) != closer) {
        return kind;
      }
      if (c == closer || (backslashes && c == '\\')) {
        at++;
      }
    }
    return unreadable(sql.length());
  }

  private TokenKind closedBy(TokenKind kind, String closer, int body) {
    int found = sql.indexOf(closer, body);
    if (found < 0) {
      return unreadable(sql.length());
    }
    at = found + closer.length();
    return kind;
  }

  private TokenKind unreadable(int end) {
    tokens.markMalformed();
    at = end;
    return TokenKind.UNREADABLE;
  }

  private TokenKind wordOrPrefixedString(char c) {
    if ((c == 'E' || c == 'e') && peek(1) == '\'' && syntax.has(Feature.ESCAPE_STRINGS)) {
      at++;
      return quoted(TokenKind.ESCAPE_STRING, '\'', true);
    }
    if (c == 'U' && peek(1) == '&' && peek(2) == '"' && syntax.has(Feature.UNICODE_NAMES)) {
      at += 2;
      return quotedName('"');
    }
    int q = c == 'N' || c == 'n' ? 1 : 0;
    if ((peek(q) == 'Q' || peek(q) == 'q') && peek(q + 1) == '\'' && syntax.has(Feature.Q_QUOTES)) {
      char opener = peek(q + 2);
      int bracket = "([{<".indexOf(opener);
      char closer = bracket < 0 ? opener : ")]}>".charAt(bracket);
      return closedBy(TokenKind.Q_STRING, closer + "'", at + q + 3);
    }
    return restOfWord(TokenKind.WORD);
  }

  private TokenKind restOfWord(TokenKind kind) {
    do {
      at++;
    } while (isWordPart(peek(0)));
    return kind;
  }

  private TokenKind number() {
    skipDigits();
    boolean whole = peek(0) != '.';
    if (!whole) {
      at++;
      skipDigits();
    }
    int sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(1 + sign))) {
      at += 1 + sign;
      skipDigits();
      return TokenKind.NUMBER;
    }
    // 0x1F, 1_000, 5L, or a MySQL name such as 2024_claims.
    return whole && isWordPart(peek(0)) ? restOfWord(TokenKind.WORD) : TokenKind.NUMBER;
  }

  private void skipDigits() {
    while (isDigit(peek(0))) {
      at++;
    }
  }

  private TokenKind questionMark() {
    if (peek(1) == '?' && syntax.has(Feature.DOUBLED_QUESTION_MARK)) {
      return symbol(2);
    }
    if (!prepared) {
      return symbol(1);
    }
    at++;
    return isDigit(peek(0)) ? restOfWord(TokenKind.LABELLED_PARAMETER) : TokenKind.PARAMETER;
  }

  private TokenKind dollar() {
    if (isDigit(peek(1)) && family != Family.MYSQL) {
      return restOfWord(TokenKind.LABELLED_PARAMETER);
    }
    if (syntax.has(Feature.DOLLAR_QUOTES)) {
      int length = 1;
      while (peek(length) != '$' && isWordPart(peek(length))) {
        length++;
      }
      if (peek(length) == '$') {
        int body = at + length + 1;
        return closedBy(TokenKind.DOLLAR_STRING, sql.substring(at, body), body);
      }
    }
    return restOfWord(
        syntax.has(Feature.NAMED_PARAMETERS) ? TokenKind.LABELLED_PARAMETER : TokenKind.WORD);
  }

  private TokenKind colon() {
    if (peek(1) == ':') {
      return symbol(2);
    }
    // Elsewhere a colon may belong to an array slice, a JSON pair or a label.
    int last = tokens.size() - 1;
    boolean startsValue = tokens.is(last, '(') || tokens.is(last, ',') || tokens.is(last, '=');
    return isWordPart(peek(1)) && (startsValue || syntax.has(Feature.NAMED_PARAMETERS))
        ? restOfWord(TokenKind.LABELLED_PARAMETER)
        : symbol(1);
  }

  private TokenKind variable() {
    boolean system = peek(1) == '@';
    if (family == Family.POSTGRESQL || !isWordPart(peek(system ? 2 : 1))) {
      return symbol(1);
    }
    if (system) {
      at++;
    }
    boolean parameter = !system && syntax.has(Feature.NAMED_PARAMETERS);
    return restOfWord(parameter ? TokenKind.LABELLED_PARAMETER : TokenKind.VARIABLE);
  }

  private boolean followsName() {
    int last = tokens.size() - 1;
    return tokens.isName(last) && tokens.end(last) == at;
  }

  private boolean isWordPart(char c) {
    if (c >= 0x80) {
      return !isSpace(c);
    }
    return (c >= 'a' && c <= 'z')
        || (c >= 'A' && c <= 'Z')
        || isDigit(c)
        || c == '_'
        || c == '$'
        || (c == '#' && (family == Family.SQLITE_OR_SQL_SERVER || family == Family.ORACLE));
  }

  private boolean isSpace(char c) {
    if (c < 0x80) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return (family == Family.STANDARD || family == Family.ORACLE) && Character.isSpaceChar(c);
  }

  private char peek(int ahead) {
    return at + ahead < sql.length() ? sql.charAt(at + ahead) : '\0';
  }
}
