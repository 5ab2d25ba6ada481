package dev.winnow.internal.sql;

import dev.winnow.internal.sql.ValueText.Form;
import org.jspecify.annotations.Nullable;

/** Reads a statement's values in order, numbering their parameters as it goes. */
final class ValueReader {
  private final Tokens tokens;
  private final Family family;
  private final Literals literals;
  private int parameters;

  ValueReader(Tokens tokens) {
    this.tokens = tokens;
    this.family = Family.of(tokens.syntax());
    this.literals = new Literals(tokens, family);
  }

  /** How many parameters the values read so far hold. */
  int parameters() {
    return parameters;
  }

  ValueText read(Span value) {
    TokenKind kind = value.to() - value.from() == 1 ? tokens.kind(value.from()) : TokenKind.END;
    Object constant =
        kind == TokenKind.NUMBER
            ? literals.valueOf(value.from(), value.to())
            : kind == TokenKind.STRING ? literals.string(value.from()) : null;
    return constant == null
        ? readAny(value)
        : new ValueText(tokens.text(value.from()), Form.LITERAL, parameters, 0, constant);
  }

  private ValueText readAny(Span value) {
    Span bare = withoutBrackets(value);
    Span operand = Casts.operand(tokens, family, bare);
    int first = operand.from();
    boolean cast = !operand.equals(bare);
    if (operand.to() - first == 1) {
      if (tokens.kind(first) == TokenKind.PARAMETER) {
        return value(value, Form.PARAMETER, null);
      }
      if (tokens.is(first, "NULL")) {
        return value(value, Form.LITERAL, null);
      }
      if (operand.equals(value) && tokens.is(first, "DEFAULT")) {
        return value(value, Form.DEFAULT, null);
      }
    }
    // A cast may round a number, so under one only a string is certain.
    Object literal = cast ? literals.string(first) : literals.valueOf(first, operand.to());
    return value(value, literal == null ? Form.EXPRESSION : Form.LITERAL, literal);
  }

  /** PostgreSQL's JDBC driver puts brackets around each parameter that it spells out. */
  private Span withoutBrackets(Span value) {
    boolean enclosed =
        family == Family.POSTGRESQL
            && value.to() - value.from() > 2
            && tokens.is(value.from(), '(')
            && tokens.after(value.from()) == value.to();
    return enclosed ? new Span(value.from() + 1, value.to() - 1) : value;
  }

  private ValueText value(Span span, Form form, @Nullable Object literal) {
    int first = parameters;
    parameters += tokens.count(TokenKind.PARAMETER, span.from(), span.to());
    return new ValueText(
        tokens.text(span.from(), span.to()), form, first, parameters - first, literal);
  }
}
