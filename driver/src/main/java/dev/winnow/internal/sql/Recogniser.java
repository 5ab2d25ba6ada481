package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Control;
import dev.winnow.internal.sql.Recognised.Effect;
import dev.winnow.internal.sql.Recognised.PassThrough;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Tells what a statement's text is. */
public final class Recogniser {
  private Recogniser() {}

  /**
   * Recognises a text. Never fails: what it cannot make sense of passes through.
   *
   * @param prepared whether {@code ?} is a parameter
   */
  public static Recognised recognise(String sql, Syntax syntax, boolean prepared) {
    Tokens tokens = Lexer.lex(sql, syntax, prepared);
    List<Span> statements = Statements.split(tokens);
    boolean alone = statements.size() == 1 && !tokens.malformed();
    Span only = alone ? withoutTimeLimit(tokens, statements.get(0)) : null;
    if (only != null && tokens.is(only.from(), "INSERT") && !readsLastCount(tokens, only)) {
      InsertText insert = InsertReader.read(tokens, only, prepared);
      if (insert != null) {
        return insert;
      }
    }
    Effect strongest = tokens.malformed() ? Effect.WRITE : Effect.READ;
    int strictInserts = 0;
    Set<SideEffect> sideEffects =
        tokens.malformed() ? EnumSet.of(SideEffect.WRITES) : EnumSet.noneOf(SideEffect.class);
    List<List<String>> openings = new ArrayList<>(statements.size());
    List<StatementWork> work = new ArrayList<>(statements.size());
    if (tokens.malformed()) {
      work.add(StatementWork.ANY_WRITE);
    }
    for (Span written : statements) {
      Span statement = withoutSettings(tokens, written);
      Control control = new ControlReader(tokens, statement).read();
      if (control != null) {
        return alone && !tokens.anyDependsOnVersion() ? control : ControlReader.UNTRACEABLE;
      }
      Effects effects = new Effects(tokens, statement);
      Effect effect = effects.effect();
      if (effect.compareTo(strongest) > 0) {
        strongest = effect;
      }
      if (effect == Effect.WRITE && effects.insertsRows()) {
        strictInserts++;
      }
      openings.add(effects.opening());
      work.add(new WorkReader(tokens, statement).read(effect));
      effects.addSideEffects(effect, statements.size() > 1, sideEffects);
    }
    return new PassThrough(
        strongest,
        strictInserts,
        List.copyOf(openings),
        Collections.unmodifiableSet(sideEffects),
        StatementWork.ofAll(work),
        syntax);
  }

  /** The statements of a script, each as it is written there, without its semicolon. */
  public static List<String> split(String script, Syntax syntax) {
    Tokens tokens = Lexer.lex(script, syntax);
    List<String> statements = new ArrayList<>();
    for (Span span : Statements.split(tokens)) {
      // From semicolon to semicolon if the server may run what stands in a comment.
      boolean wide = tokens.anyInExecutableComment(span.from(), span.to());
      int from =
          !wide ? tokens.start(span.from()) : span.from() == 0 ? 0 : tokens.end(span.from() - 1);
      int to = span.to() < tokens.size() ? tokens.start(span.to()) : script.length();
      statements.add(script.substring(from, to));
    }
    return statements;
  }

  /** MariaDB's clients send a timeout so. Any other setting might change what the rows mean. */
  private static Span withoutTimeLimit(Tokens tokens, Span statement) {
    Cursor cursor = new Cursor(tokens, statement);
    boolean limited =
        cursor.take("SET", "STATEMENT", "MAX_STATEMENT_TIME")
            && cursor.take('=')
            && cursor.takeNumber() != null
            && cursor.take("FOR");
    return limited ? withoutSettings(tokens, statement) : statement;
  }

  /** The statement that MariaDB's {@code SET STATEMENT … FOR} runs, or else the one given. */
  private static Span withoutSettings(Tokens tokens, Span statement) {
    Cursor cursor = new Cursor(tokens, statement);
    if (cursor.take("SET", "STATEMENT")) {
      cursor.skipUntil(i -> tokens.is(i, "FOR"));
      cursor.take("FOR");
    }
    return cursor.done() ? statement : new Span(cursor.index(), statement.to());
  }

  /** Such an insert must directly follow the statement before it, and stay in one piece. */
  private static boolean readsLastCount(Tokens tokens, Span statement) {
    return statement.any(
        i ->
            tokens.is(i + 1, '(')
                && tokens.is(i + 2, ')')
                && tokens.isAny(i, "ROW_COUNT", "FOUND_ROWS", "CHANGES"));
  }
}
