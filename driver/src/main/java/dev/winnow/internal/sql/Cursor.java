package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads through one statement's tokens. Keywords are given in upper case, and match in any. */
public final class Cursor {
  private final Tokens tokens;
  private final int end;
  private int at;

  Cursor(Tokens tokens, Span span) {
    this.tokens = tokens;
    this.at = span.from();
    this.end = span.to();
  }

  /** Starts at the text's first token. Semicolons at its end are left out. */
  public Cursor(String sql, Syntax syntax) {
    this.tokens = Lexer.lex(sql, syntax);
    int size = tokens.size();
    while (tokens.is(size - 1, ';')) {
      size--;
    }
    this.end = size;
  }

  /** Whether a string, name, comment or bracket is left open. */
  public boolean malformed() {
    return tokens.malformed();
  }

  /** The index of the next token. */
  public int index() {
    return at;
  }

  /** The offset in the text at which the next token starts, or else the last one ends. */
  public int offset() {
    return at < tokens.size() ? tokens.start(at) : at == 0 ? 0 : takenEnd();
  }

  /** The text of the tokens that were taken since the cursor stood at this index. */
  public String textSince(int index) {
    return index == at ? "" : tokens.text(index, at);
  }

  public boolean done() {
    return at >= end;
  }

  /** The offset in the text at which the last token taken ends. */
  int takenEnd() {
    return tokens.end(at - 1);
  }

  public boolean sees(char symbol) {
    return !done() && tokens.is(at, symbol);
  }

  /** Steps over one token, or one whole bracket. */
  public void skip() {
    at = tokens.after(at);
  }

  /** Steps to the end, or to the first index outside brackets that passes the test. */
  Span skipUntil(IntPredicate stop) {
    int from = at;
    while (!done() && !stop.test(at)) {
      skip();
    }
    return new Span(from, at);
  }

  public boolean take(char symbol) {
    return advanceIf(sees(symbol), 1);
  }

  /** Takes these keywords if all of them come next, in this order. */
  public boolean take(String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (at + i >= end || !tokens.is(at + i, keywords[i])) {
        return false;
      }
    }
    return advanceIf(true, keywords.length);
  }

  public boolean takeDoubleColon() {
    return advanceIf(!done() && tokens.isDoubleColon(at), 1);
  }

  public boolean takeAny(String... keywords) {
    return advanceIf(!done() && tokens.isAny(at, keywords), 1);
  }

  public @Nullable Identifier takeName() {
    return advanceIf(!done() && tokens.isName(at), 1) ? tokens.identifier(at - 1) : null;
  }

  /** Takes a name and its qualifiers; empty if there is none, or if it ends in a dot. */
  public List<Identifier> takeQualifiedName() {
    List<Identifier> parts = new ArrayList<>();
    do {
      Identifier part = takeName();
      if (part == null) {
        return List.of();
      }
      parts.add(part);
    } while (take('.'));
    return List.copyOf(parts);
  }

  /**
   * Takes a round bracket, and gives the tokens in it as they are spelled; empty if there is none.
   */
  List<String> takeBracket() {
    if (!sees('(')) {
      return List.of();
    }
    int open = at;
    skip();
    // An empty bracket is not the lack of one.
    return at == open + 2
        ? List.of("")
        : IntStream.range(open + 1, at - 1).mapToObj(tokens::text).toList();
  }

  /** Takes a string and gives its value; null if none comes next, or its value is not certain. */
  public @Nullable String takeString() {
    String value = done() ? null : tokens.string(at);
    if (value != null) {
      skip();
    }
    return value;
  }

  /** Takes a number without a sign, as it is spelled. */
  public @Nullable String takeNumber() {
    return tokens.kind(at) == TokenKind.NUMBER ? takeToken() : null;
  }

  /** Takes {@code @name} or {@code @@name}, as it is spelled. */
  public @Nullable String takeVariable() {
    return tokens.kind(at) == TokenKind.VARIABLE ? takeToken() : null;
  }

  /** Takes any one token, as it is spelled. A bracket is taken without what it holds. */
  public String takeToken() {
    String text = tokens.text(at);
    if (!take(text.charAt(0))) {
      skip();
    }
    return text;
  }

  private boolean advanceIf(boolean found, int count) {
    if (found) {
      at += count;
    }
    return found;
  }
}
