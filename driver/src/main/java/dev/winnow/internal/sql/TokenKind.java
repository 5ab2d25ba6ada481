package dev.winnow.internal.sql;

/** The kinds of token. */
enum TokenKind {
  /** A keyword or a name without quotes. */
  WORD,
  QUOTED_NAME,
  /** {@code @name} or {@code @@name}, where that is no parameter. */
  VARIABLE,
  NUMBER,
  /** In single quotes, or in double quotes where those make a string. */
  STRING,
  ESCAPE_STRING,
  DOLLAR_STRING,
  Q_STRING,
  /** A plain {@code ?} in a prepared statement. */
  PARAMETER,
  /** {@code ?1}, {@code $1} or {@code :name}: its place in the text does not tell its index. */
  LABELLED_PARAMETER,
  /** Punctuation, a bracket or part of an operator. */
  SYMBOL,
  /** A string or name that is never closed, or a NUL. */
  UNREADABLE,
  /** What lies past the last token. */
  END
}
