package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Syntax.Feature;

/** Keeps PostgreSQL's {@code ?} operators from becoming parameters when a text gets prepared. */
record QuestionMarks(Syntax syntax, boolean prepared) {
  /** The same piece of the statement, as a prepared statement must spell it. */
  String forPreparing(String piece) {
    if (prepared || !syntax.has(Feature.DOUBLED_QUESTION_MARK) || piece.indexOf('?') < 0) {
      return piece;
    }
    Tokens tokens = Lexer.lex(piece, syntax, false);
    StringBuilder doubled = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      if (tokens.is(i, '?')) {
        doubled.append(piece, copied, tokens.end(i)).append('?');
        copied = tokens.end(i);
      }
    }
    return doubled.append(piece, copied, piece.length()).toString();
  }
}
