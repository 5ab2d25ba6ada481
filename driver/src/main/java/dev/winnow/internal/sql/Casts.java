package dev.winnow.internal.sql;

import dev.winnow.internal.sql.CastType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds what stands under the casts of one text's values. */
public final class Casts {

  /** What {@link #typeOf} gives for a text that is to be read as JSON. */
  public static final String FORMAT_JSON = "FORMAT JSON";

  private static final int MAX_DEPTH = 16;
  private static final int MAX_KNOWN = 4_096;

  /**
   * An expression without the casts and brackets around it.
   *
   * @param types the innermost first
   */
  record Cast(Span operand, List<CastType> types) {

    CastType last() {
      return types.get(types.size() - 1);
    }

    /** Whether each cast leaves a value as the first has read it, its {@link #limit} aside. */
    boolean keepsValue(Family family) {
      CastType limit = limit();
      CastType before = null;
      for (CastType type : types) {
        boolean follows =
            before == null
                || (before.array() == type.array()
                    && (before.sameKind(type)
                        || (before.kind() == Kind.INTEGER && type.kind() == Kind.DECIMAL)));
        boolean judged =
            type.modifiers().isEmpty()
                || (family == Family.POSTGRESQL && type.equals(limit) && type.hasKnownLimit());
        // SQLite casts anything to anything ('2026-01-05' AS DATE is 2026); SQL Server cuts at 30.
        if (!follows
            || !judged
            || type.impliesLimit(family)
            || family == Family.SQLITE_OR_SQL_SERVER) {
          return false;
        }
        before = type;
      }
      return true;
    }

    /** The first type that has modifiers; null if none has. */
    @Nullable CastType limit() {
      for (CastType type : types) {
        if (!type.modifiers().isEmpty()) {
          return type;
        }
      }
      return null;
    }
  }

  private final Tokens tokens;
  // Row after row names the same types.
  private final Map<String, @Nullable CastType> known = new HashMap<>();

  Casts(Tokens tokens) {
    this.tokens = tokens;
  }

  /**
   * The type that a parameter or literal is last cast to, without modifiers and comments; null if
   * there is none.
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
    Cast cast = new Casts(tokens).of(new Span(0, tokens.size()));
    if (cast.types().isEmpty()) {
      return null;
    }
    Tokens type = Lexer.lex(cast.last().element(), syntax);
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < type.size(); i = type.after(i)) {
      if (!type.is(i, '(')) {
        text.append(i > 0 && type.end(i - 1) < type.start(i) ? " " : "").append(type.text(i));
      }
    }
    boolean brackets = tokens.family() == Family.POSTGRESQL;
    return text + (!cast.last().array() ? "" : brackets ? "[]" : " ARRAY");
  }

  /** Takes off casts and brackets. An operand that is itself an operation tells nothing. */
  Cast of(Span value) {
    List<CastType> types = new ArrayList<>(2);
    int from = value.from();
    int to = value.to();
    for (int depth = 0; depth < MAX_DEPTH && to - from > 2; depth++) {
      if (tokens.is(from, '(') && tokens.after(from) == to) {
        from++;
        to--;
        continue;
      }
      boolean call =
          tokens.is(from, "CAST") && tokens.is(from + 1, '(') && tokens.after(from + 1) == to;
      int start = call ? from + 2 : from;
      int end = call ? to - 1 : to;
      int mark = -1;
      for (int i = start; i < end; i = tokens.after(i)) {
        mark = (call ? tokens.isKeyword(i, "AS") : tokens.isDoubleColon(i)) ? i : mark;
      }
      CastType type = mark > start && mark + 1 < end ? type(new Span(mark + 1, end)) : null;
      if (type == null) {
        break;
      }
      types.add(0, type);
      from = start;
      to = mark;
    }
    return new Cast(new Span(from, to), types);
  }

  private @Nullable CastType type(Span span) {
    if (known.size() == MAX_KNOWN) {
      known.clear();
    }
    return known.computeIfAbsent(
        tokens.text(span.from(), span.to()),
        text -> {
          Cursor cursor = new Cursor(tokens, span);
          CastType type = CastType.take(cursor);
          return cursor.done() ? type : null;
        });
  }
}
