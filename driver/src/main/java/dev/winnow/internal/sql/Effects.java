package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Effect;
import java.util.ArrayList;
import java.util.List;

/** Judges what a statement that passes through may do. In doubt, it writes. */
final class Effects {
  private static final int OPENING_WORDS = 6;

  private Effects() {}

  static Effect of(Tokens tokens, Span span) {
    return switch (verb(tokens, span)) {
      case "SELECT", "VALUES", "TABLE", "WITH" -> ofQuery(tokens, span);
      case "SHOW", "HELP" -> Effect.READ;
      case "EXPLAIN", "DESCRIBE", "DESC" ->
          analyses(tokens, span) ? ofQuery(tokens, span) : Effect.READ;
      case "SET", "USE", "PRAGMA", "RESET", "DISCARD" ->
          holdsWrite(tokens, span) ? Effect.WRITE : Effect.SETTING;
      case "CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "COMMENT", "GRANT", "REVOKE" ->
          Effect.DEFINITION;
      default -> Effect.WRITE;
    };
  }

  static boolean insertsRows(Tokens tokens, Span span) {
    return switch (verb(tokens, span)) {
      case "INSERT", "REPLACE", "MERGE", "UPSERT" -> true;
      case "LOAD" -> tokens.isAny(span.from() + 1, "DATA", "XML");
      case "COPY" -> copiesIn(tokens, span) || holdsInsert(tokens, span);
      case "EXPLAIN", "DESCRIBE", "DESC" -> analyses(tokens, span) && holdsInsert(tokens, span);
      case "CREATE", "ALTER", "DROP", "GRANT", "REVOKE", "DENY", "AUDIT", "PREPARE", "SHOW" ->
          false;
      default -> holdsInsert(tokens, span);
    };
  }

  /** The first words. A system variable counts as a word, without its {@code @@}. */
  static List<String> opening(Tokens tokens, Span span) {
    List<String> words = new ArrayList<>(OPENING_WORDS);
    for (int i = span.from(); i < span.to() && words.size() < OPENING_WORDS; i++) {
      if (tokens.kind(i) == TokenKind.WORD || tokens.kind(i) == TokenKind.VARIABLE) {
        String word = tokens.upperCase(i);
        words.add(word.startsWith("@@") ? word.substring(2) : word);
      }
    }
    return List.copyOf(words);
  }

  /** Whether a write is nested in the statement, or follows it without a semicolon. */
  static boolean holdsWrite(Tokens tokens, Span span) {
    for (int i = span.from() + 1; i < span.to(); i++) {
      if (startsInsert(tokens, i) || startsOtherWrite(tokens, i)) {
        return true;
      }
    }
    return false;
  }

  private static String verb(Tokens tokens, Span span) {
    int i = span.from();
    while (tokens.is(i, '(')) {
      i++;
    }
    return tokens.word(i);
  }

  private static Effect ofQuery(Tokens tokens, Span span) {
    if (holdsWrite(tokens, span)) {
      return Effect.WRITE;
    }
    for (int i = span.from(); i < span.to(); i++) {
      if (tokens.is(i, "INTO") && tokens.kind(i + 1) != TokenKind.VARIABLE) {
        return Effect.WRITE;
      }
    }
    return Effect.READ;
  }

  private static boolean analyses(Tokens tokens, Span span) {
    for (int i = span.from(); i < span.to(); i++) {
      if (tokens.isAny(i, "ANALYZE", "ANALYSE")) {
        return true;
      }
    }
    return false;
  }

  private static boolean copiesIn(Tokens tokens, Span span) {
    for (int i = span.from(); i < span.to(); i = tokens.after(i)) {
      if (tokens.is(i, "FROM")) {
        return true;
      }
    }
    return false;
  }

  private static boolean holdsInsert(Tokens tokens, Span span) {
    for (int i = span.from(); i < span.to(); i++) {
      if (startsInsert(tokens, i)) {
        return true;
      }
    }
    return false;
  }

  private static boolean startsInsert(Tokens tokens, int i) {
    return (tokens.is(i, "INSERT") && isVerb(tokens, i))
        || (tokens.is(i, "INTO") && tokens.isAny(i - 1, "MERGE", "REPLACE"));
  }

  private static boolean startsOtherWrite(Tokens tokens, int i) {
    if (tokens.kind(i) != TokenKind.WORD) {
      return false;
    }
    if (tokens.is(i, "UPDATE")) {
      return !tokens.isAny(i - 1, "FOR", "KEY") && !tokens.is(i - 1, '.');
    }
    return (tokens.is(i, "DELETE") && !tokens.is(i - 1, '.'))
        || (tokens.isAny(i, "MERGE", "CREATE", "ALTER", "DROP", "TRUNCATE", "EXEC", "EXECUTE")
            && isVerb(tokens, i));
  }

  /** Not a function such as MySQL's INSERT(), and not a column of that name. */
  private static boolean isVerb(Tokens tokens, int i) {
    return tokens.isName(i + 1) && !tokens.isAny(i + 1, "FROM", "AS") && !tokens.is(i - 1, '.');
  }
}
