package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Syntax.Feature;

/** The databases that give the same tokens another meaning, told apart by their lexical rules. */
enum Family {
  MYSQL,
  POSTGRESQL,
  SQLITE_OR_SQL_SERVER,
  ORACLE,
  STANDARD;

  static Family of(Syntax syntax) {
    if (syntax.has(Feature.MYSQL_COMMENTS)) {
      return MYSQL;
    }
    // H2 borrows other vendors' quotes in its compatibility modes, but keeps its own meanings.
    if (syntax.has(Feature.SLASH_COMMENTS)) {
      return STANDARD;
    }
    if (syntax.has(Feature.ESCAPE_STRINGS)) {
      return POSTGRESQL;
    }
    if (syntax.has(Feature.BRACKET_NAMES)) {
      return SQLITE_OR_SQL_SERVER;
    }
    return syntax.has(Feature.Q_QUOTES) ? ORACLE : STANDARD;
  }
}
