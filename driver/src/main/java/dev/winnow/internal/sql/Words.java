package dev.winnow.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads through a text's tokens, for a front end that has statements of its own to recognise. */
public final class Words {
  private final Tokens tokens;
  private final Cursor cursor;

  /** Starts at the first token. Semicolons at the end are left out. */
  public Words(String sql, Syntax syntax) {
    this.tokens = Lexer.lex(sql, syntax, false);
    int end = tokens.size();
    while (tokens.is(end - 1, ';')) {
      end--;
    }
    this.cursor = new Cursor(tokens, new Span(0, end));
  }

  /** Whether a string, name, comment or bracket is left open. */
  public boolean malformed() {
    return tokens.malformed();
  }

  public boolean done() {
    return cursor.done();
  }

  public boolean sees(char symbol) {
    return cursor.sees(symbol);
  }

  public boolean take(char symbol) {
    return cursor.take(symbol);
  }

  /** Takes these keywords, given in upper case, if all of them come next. */
  public boolean take(String... keywords) {
    return cursor.take(keywords);
  }

  public boolean takeAny(String... keywords) {
    return cursor.takeAny(keywords);
  }

  public @Nullable Identifier takeName() {
    return cursor.takeName();
  }

  /** Takes a name and its qualifiers; empty if there is none. */
  public List<Identifier> takeQualifiedName() {
    return cursor.takeQualifiedName();
  }

  /** Takes a string and gives its value; null if none comes next, or its value is not certain. */
  public @Nullable String takeString() {
    String value = done() ? null : Strings.decode(tokens, cursor.index());
    if (value != null) {
      cursor.skip();
    }
    return value;
  }

  /** Takes a number without a sign, as it is spelled. */
  public @Nullable String takeNumber() {
    return tokens.kind(cursor.index()) == TokenKind.NUMBER ? takeToken() : null;
  }

  /** Takes {@code @name} or {@code @@name}, as it is spelled. */
  public @Nullable String takeVariable() {
    return tokens.kind(cursor.index()) == TokenKind.VARIABLE ? takeToken() : null;
  }

  /** Takes any one token, as it is spelled. A bracket is taken without what it holds. */
  public String takeToken() {
    String text = tokens.text(cursor.index());
    if (!cursor.take(text.charAt(0))) {
      cursor.skip();
    }
    return text;
  }

  /** Steps over one token, or one whole bracket. */
  public void skip() {
    cursor.skip();
  }

  /** Where in the text the next token starts. */
  public int offset() {
    return tokens.start(cursor.index());
  }

  /** The present place, for {@link #textSince}. */
  public int place() {
    return cursor.index();
  }

  /** The text of the tokens that were taken since a place. */
  public String textSince(int place) {
    return place == cursor.index() ? "" : tokens.text(place, cursor.index());
  }
}
