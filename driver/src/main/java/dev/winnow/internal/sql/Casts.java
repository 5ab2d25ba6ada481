package dev.winnow.internal.sql;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Sees through casts that leave a value as it is. */
public final class Casts {
  /** What {@link #typeOf} gives for a text that is to be read as JSON. */
  public static final String FORMAT_JSON = "FORMAT JSON";

  private Casts() {}

  /**
   * The type that a parameter or literal is cast to, without any comments; null if there is none.
   */
  public static @Nullable String typeOf(String value, Syntax syntax) {
    if (value.equals("?")) {
      return null;
    }
    Tokens tokens = Lexer.lex(value, syntax, true);
    if (tokens.has(1, "FORMAT", "JSON")) {
      return FORMAT_JSON;
    }
    if (tokens.is(0, "DATE")) {
      return tokens.text(0);
    }
    if (tokens.isDoubleColon(1)) {
      return withoutComments(tokens, 2, tokens.size());
    }
    return tokens.has(0, "CAST", "(") ? withoutComments(tokens, 4, tokens.size() - 1) : null;
  }

  private static String withoutComments(Tokens tokens, int from, int to) {
    StringBuilder text = new StringBuilder();
    for (int i = from; i < to; i++) {
      text.append(i > from && tokens.end(i - 1) < tokens.start(i) ? " " : "")
          .append(tokens.text(i));
    }
    return text.toString();
  }

  /** The one token under such a cast; the span itself if it is anything else. */
  static Span operand(Tokens tokens, Span value) {
    int from = value.from();
    int to = value.to();
    if (to - from > 2
        && tokens.isDoubleColon(from + 1)
        && keepsValue(tokens, new Span(from + 2, to))) {
      return new Span(from, from + 1);
    }
    if (tokens.is(from, "CAST")
        && tokens.is(from + 1, '(')
        && tokens.after(from + 1) == to
        && tokens.is(from + 3, "AS")
        && keepsValue(tokens, new Span(from + 4, to - 1))) {
      return new Span(from + 2, from + 3);
    }
    if (to - from == 3 && tokens.is(from + 1, "FORMAT") && tokens.is(from + 2, "JSON")) {
      return new Span(from, from + 1);
    }
    return value;
  }

  private static boolean keepsValue(Tokens tokens, Span type) {
    // SQLite casts anything to anything ('2026-01-05' AS DATE is 2026); SQL Server cuts at 30.
    if (tokens.family() == Family.SQLITE_OR_SQL_SERVER) {
      return false;
    }
    Cursor cursor = new Cursor(tokens, type);
    var name = cursor.takeQualifiedName();
    if (name.isEmpty()) {
      return false;
    }
    boolean unbounded = cursor.take("VARYING") || cursor.take("LARGE", "OBJECT");
    cursor.take("PRECISION");
    if (cursor.takeAny("WITH", "WITHOUT") && !cursor.take("TIME", "ZONE")) {
      return false;
    }
    cursor.take("ARRAY");
    while (cursor.take('[')) {
      if (!cursor.take(']')) {
        return false;
      }
    }
    return cursor.done()
        && (unbounded || !impliesLimit(name.get(name.size() - 1), tokens.family()));
  }

  /** Some types have a length or a scale even when none is written: CHAR is CHAR(1). */
  private static boolean impliesLimit(Identifier type, Family family) {
    return switch (type.text().toUpperCase(Locale.ROOT)) {
      case "CHAR", "CHARACTER", "NCHAR", "BIT", "BINARY", "NAME" -> true;
      case "REAL", "FLOAT4", "MONEY", "SIGNED", "UNSIGNED", "YEAR" -> true;
      case "DECIMAL", "DEC", "NUMERIC", "FLOAT", "TIME", "DATETIME" -> family != Family.POSTGRESQL;
      default -> false;
    };
  }
}
