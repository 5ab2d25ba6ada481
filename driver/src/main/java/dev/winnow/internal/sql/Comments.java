package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Syntax.Feature;

/** Steps over white space and comments. The inside of an executable comment is left to be read. */
final class Comments {
  /** MariaDB skips comments for this MySQL version and later ones, and older servers do too. */
  private static final int FIRST_DISPUTED_VERSION = 50700;

  /** MariaDB's dumps open with a comment for this version, which no server runs. */
  private static final int NO_VERSION = 999999;

  private final String sql;
  private final Syntax syntax;
  private final Family family;
  private boolean executable;
  private boolean versioned;
  private boolean unclosed;

  Comments(String sql, Syntax syntax, Family family) {
    this.sql = sql;
    this.syntax = syntax;
    this.family = family;
  }

  boolean inExecutable() {
    return executable;
  }

  /** Whether it depends on the server whether the current executable comment is run. */
  boolean versioned() {
    return versioned;
  }

  boolean leftOpen() {
    return unclosed || executable;
  }

  /** The offset of the next token, or the text's length. */
  int skip(int from) {
    int at = from;
    while (at < sql.length()) {
      char c = sql.charAt(at);
      if (isSpace(c)) {
        at++;
      } else if (startsLineComment(c, at)) {
        at = endOfLine(at);
      } else if (c == '/' && sql.startsWith("/*", at)) {
        at = enterOrSkipBlock(at + 2);
      } else if (executable && sql.startsWith("*/", at)) {
        executable = false;
        at += 2;
      } else {
        break;
      }
    }
    return at;
  }

  boolean isSpace(char c) {
    if (c < 0x80) {
      return c == ' ' || (c >= '\t' && c <= '\r');
    }
    return (family == Family.STANDARD || family == Family.ORACLE) && Character.isSpaceChar(c);
  }

  private boolean startsLineComment(char c, int at) {
    return switch (c) {
      case '-' ->
          sql.startsWith("--", at)
              && (family != Family.MYSQL || at + 2 == sql.length() || sql.charAt(at + 2) <= ' ');
      case '#' -> family == Family.MYSQL;
      case '/' -> sql.startsWith("//", at) && syntax.has(Feature.SLASH_COMMENTS);
      default -> false;
    };
  }

  private int endOfLine(int from) {
    boolean returnEndsLine = family == Family.POSTGRESQL || family == Family.STANDARD;
    int at = from;
    while (at < sql.length()
        && sql.charAt(at) != '\n'
        && !(returnEndsLine && sql.charAt(at) == '\r')) {
      at++;
    }
    return at;
  }

  private int enterOrSkipBlock(int body) {
    boolean mariaDbOnly = sql.startsWith("M!", body);
    if (family != Family.MYSQL || !(mariaDbOnly || sql.startsWith("!", body))) {
      return endOfBlock(body);
    }
    int digits = body + (mariaDbOnly ? 2 : 1);
    int at = digits;
    while (at < sql.length() && at < digits + 6 && sql.charAt(at) >= '0' && sql.charAt(at) <= '9') {
      at++;
    }
    boolean hasVersion = at - digits >= 5;
    int version = hasVersion ? Integer.parseInt(sql, digits, at, 10) : 0;
    if (version == NO_VERSION) {
      return endOfBlock(body);
    }
    unclosed |= executable;
    executable = true;
    versioned = mariaDbOnly || version >= FIRST_DISPUTED_VERSION;
    return hasVersion ? at : digits;
  }

  private int endOfBlock(int body) {
    boolean nests = syntax.has(Feature.NESTED_COMMENTS);
    int depth = 1;
    int at = body;
    while (at < sql.length()) {
      if (sql.startsWith("*/", at)) {
        at += 2;
        if (--depth == 0) {
          return at;
        }
      } else if (nests && sql.startsWith("/*", at)) {
        at += 2;
        depth++;
      } else {
        at++;
      }
    }
    unclosed = true;
    return at;
  }
}
