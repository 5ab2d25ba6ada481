package dev.winnow.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Finds the statements in a text. A semicolon inside a routine's body or a block ends none. */
final class Statements {
  /** Room for {@code CREATE OR REPLACE DEFINER = user@host AGGREGATE} before the object's type. */
  private static final int MAX_ROUTINE_OPENING = 16;

  private Statements() {}

  /** The statements that are not empty, without their semicolons. */
  static List<Span> split(Tokens tokens) {
    List<Span> statements = new ArrayList<>(1);
    int from = 0;
    while (from < tokens.size()) {
      boolean compound = opensBlock(tokens, from) || definesRoutine(tokens, from);
      int to = compound ? endOfCompound(tokens, from) : endOfSimple(tokens, from);
      if (to > from) {
        statements.add(new Span(from, to));
      }
      from = to + 1;
    }
    return statements;
  }

  /** Whether this is the BEGIN of a block of statements, rather than of a transaction. */
  static boolean opensBlock(Tokens tokens, int i) {
    if (!tokens.is(i, "BEGIN") || tokens.is(i - 1, '.')) {
      return false;
    }
    return switch (tokens.word(i + 1)) {
      case "WORK", "TRANSACTION", "TRAN", "DISTRIBUTED", "ISOLATION", "READ", "DEFERRABLE" -> false;
      case "DEFERRED", "IMMEDIATE", "EXCLUSIVE", "CONCURRENT" -> false;
      // A column that is named begin.
      case "ON", "FROM" -> false;
      case "NOT" -> !tokens.is(i + 2, "DEFERRABLE");
      case "" ->
          tokens.kind(i + 1) != TokenKind.END
              && !tokens.is(i + 1, ';')
              && !tokens.is(i + 1, ',')
              && !tokens.is(i + 1, '=');
      default -> true;
    };
  }

  private static boolean definesRoutine(Tokens tokens, int from) {
    if (!tokens.isAny(from, "CREATE", "ALTER")) {
      return false;
    }
    for (int i = from + 1; i < from + MAX_ROUTINE_OPENING; i++) {
      if (tokens.isAny(i, "TRIGGER", "PROCEDURE", "PROC", "FUNCTION", "EVENT", "PACKAGE")) {
        return true;
      }
      if (tokens.is(i, ';') || tokens.isAny(i, "TABLE", "VIEW", "INDEX")) {
        return false;
      }
    }
    return false;
  }

  private static int endOfSimple(Tokens tokens, int from) {
    int i = from;
    while (i < tokens.size() && !tokens.is(i, ';')) {
      i = tokens.after(i);
    }
    return i;
  }

  private static int endOfCompound(Tokens tokens, int from) {
    int blocks = 0;
    // MySQL's bodies may be a bare IF or loop, with no BEGIN around it.
    int bareConstructs = 0;
    for (int i = from; i < tokens.size(); i = tokens.after(i)) {
      if (tokens.is(i, ';') && blocks == 0 && bareConstructs == 0) {
        return i;
      }
      if (opensBlock(tokens, i)) {
        blocks++;
      } else if (closesBlock(tokens, i)) {
        blocks = Math.max(0, blocks - 1);
      } else if (blocks == 0 && opensBareConstruct(tokens, i, bareConstructs > 0)) {
        bareConstructs++;
      } else if (blocks == 0 && tokens.is(i - 1, "END") && isConstruct(tokens, i)) {
        bareConstructs = Math.max(0, bareConstructs - 1);
      }
    }
    return tokens.size();
  }

  /** The END of a CASE expression, or a column named end, never follows a whole statement. */
  private static boolean closesBlock(Tokens tokens, int i) {
    if (!tokens.is(i, "END") || isConstruct(tokens, i + 1) || tokens.is(i + 1, "FOR")) {
      return false;
    }
    return tokens.is(i - 1, ';')
        || tokens.isAny(i - 1, "BEGIN", "ATOMIC")
        || tokens.isAny(i + 1, "TRY", "CATCH");
  }

  private static boolean opensBareConstruct(Tokens tokens, int i, boolean nested) {
    if (!isConstruct(tokens, i)) {
      return false;
    }
    return tokens.isAny(i - 1, "ROW", "DO")
        || tokens.is(i - 1, ')')
        || tokens.is(i - 1, ':')
        || (nested && (tokens.is(i - 1, ';') || tokens.isAny(i - 1, "THEN", "ELSE")));
  }

  private static boolean isConstruct(Tokens tokens, int i) {
    return tokens.isAny(i, "IF", "CASE", "LOOP", "WHILE", "REPEAT");
  }
}
