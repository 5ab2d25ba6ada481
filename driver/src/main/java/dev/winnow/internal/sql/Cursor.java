package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads through one statement's tokens. */
final class Cursor {
  private final Tokens tokens;
  private final int end;
  private int at;

  Cursor(Tokens tokens, Span span) {
    this.tokens = tokens;
    this.at = span.from();
    this.end = span.to();
  }

  int index() {
    return at;
  }

  boolean done() {
    return at >= end;
  }

  /** The offset in the text at which the last token taken ends. */
  int offset() {
    return tokens.end(at - 1);
  }

  boolean sees(char symbol) {
    return !done() && tokens.is(at, symbol);
  }

  /** Steps over one token, or one whole bracket. */
  void skip() {
    at = tokens.after(at);
  }

  boolean take(char symbol) {
    return advanceIf(sees(symbol), 1);
  }

  /** Takes these keywords if all of them come next, in this order. */
  boolean take(String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (at + i >= end || !tokens.is(at + i, keywords[i])) {
        return false;
      }
    }
    return advanceIf(true, keywords.length);
  }

  boolean takeAny(String... keywords) {
    return advanceIf(!done() && tokens.isAny(at, keywords), 1);
  }

  @Nullable Identifier takeName() {
    return advanceIf(!done() && tokens.isName(at), 1) ? tokens.identifier(at - 1) : null;
  }

  /** Takes a name and its qualifiers; empty if there is none, or if it ends in a dot. */
  List<Identifier> takeQualifiedName() {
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

  private boolean advanceIf(boolean found, int count) {
    if (found) {
      at += count;
    }
    return found;
  }
}
