package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Effect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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

  /**
   * Adds one statement's side effects.
   *
   * @param inScript whether the text has other statements too
   */
  static void addSideEffects(
      Tokens tokens, Span statement, Effect effect, boolean inScript, Set<SideEffect> into) {
    int verb = statement.from();
    if (effect == Effect.SETTING) {
      into.add(SideEffect.CHANGES_SETTING);
    } else if (effect != Effect.READ) {
      into.add(SideEffect.WRITES);
      addIf(into, SideEffect.CHANGES_SCHEMA, effect == Effect.DEFINITION);
      addIf(
          into,
          SideEffect.REMOVES_ROWS,
          tokens.isAny(verb, "DELETE", "TRUNCATE", "DROP", "WITH", "DO", "BEGIN")
              || tokens.is(verb, '('));
      addIf(
          into,
          SideEffect.LOCKS_TABLES,
          tokens.isAny(verb, "LOCK", "UNLOCK") && tokens.isAny(verb + 1, "TABLE", "TABLES"));
      addIf(into, SideEffect.ENDS_CHUNK, updatesStep(tokens, statement));
    }
    boolean inserts = tokens.isAny(verb, "INSERT", "REPLACE");
    boolean scripted = inScript && effect != Effect.READ;
    if (scripted) {
      Collections.addAll(into, SideEffect.SEVERAL, SideEffect.CHANGES_SETTING);
    }
    // Elsewhere the words and strings are data, which may be long.
    boolean maySet =
        effect == Effect.SETTING || tokens.isAny(verb, "DO", "BEGIN") || (scripted && !inserts);
    if (maySet || Mentions.spells(tokens.text(verb, statement.to()), "SET_CONFIG")) {
      Mentions text = Mentions.of(tokens, statement);
      if (text.hasAny("SET_CONFIG")) {
        Collections.addAll(into, SideEffect.SETS_BY_FUNCTION, SideEffect.CHANGES_SETTING);
        addSettingEffects(text, into);
      } else if (maySet) {
        addSettingEffects(text, into);
      }
    }
  }

  private static void addSettingEffects(Mentions text, Set<SideEffect> into) {
    Set<SideEffect> found = EnumSet.noneOf(SideEffect.class);
    if (text.hasAny("RESET", "DISCARD")) {
      Collections.addAll(
          found, SideEffect.CHANGES_SCHEMA, SideEffect.CHANGES_SYNTAX, SideEffect.CHANGES_ENCODING);
    }
    boolean names =
        text.hasAny("USE")
            || text.hasPart("SEARCH_PATH", "SCHEMA", "CATALOG", "ROLE", "AUTHORIZATION");
    boolean keys = text.hasPart("FOREIGN_KEY", "INTEGRITY", "AUTO_INCREMENT", "UNIQUE_CHECKS");
    addIf(found, SideEffect.CHANGES_SCHEMA, names || keys || text.hasPart("MODE"));
    addIf(found, SideEffect.CHANGES_SYNTAX, text.hasPart("MODE", "STANDARD_CONFORMING"));
    addIf(found, SideEffect.CHANGES_ENCODING, text.hasPart("ENCODING") || text.hasAny("NAMES"));
    addIf(
        found,
        SideEffect.DEFERS_CONSTRAINTS,
        text.hasInOrder("CONSTRAINTS", "DEFERRED") || defersByPragma(text));
    addIf(found, SideEffect.CHECKS_CONSTRAINTS, text.hasInOrder("CONSTRAINTS", "IMMEDIATE"));
    addIf(into, SideEffect.CHANGES_SETTING, !found.isEmpty());
    into.addAll(found);
  }

  private static boolean defersByPragma(Mentions text) {
    return Stream.of("1", "ON", "TRUE", "YES")
        .anyMatch(
            on ->
                text.hasSequence("DEFER_FOREIGN_KEYS", "=", on)
                    || text.hasSequence("DEFER_FOREIGN_KEYS", "(", on));
  }

  private static boolean updatesStep(Tokens tokens, Span statement) {
    Cursor cursor = new Cursor(tokens, statement);
    List<Identifier> name = cursor.take("UPDATE") ? cursor.takeQualifiedName() : List.of();
    String table = name.isEmpty() ? "" : name.get(name.size() - 1).text();
    return table.equalsIgnoreCase("BATCH_STEP_EXECUTION")
        || table.equalsIgnoreCase("BATCH_STEP_EXECUTION_CONTEXT");
  }

  private static void addIf(Set<SideEffect> effects, SideEffect effect, boolean possible) {
    if (possible) {
      effects.add(effect);
    }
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
