package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Effect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Judges what a statement that passes through may do. In doubt, it writes. */
record Effects(Tokens tokens, Span span) {
  private static final int OPENING_WORDS = 6;

  Effect effect() {
    return switch (verb()) {
      case "SELECT", "VALUES", "TABLE", "WITH" -> ofQuery();
      case "SHOW", "HELP" -> Effect.READ;
      case "EXPLAIN", "DESCRIBE", "DESC" -> analyses() ? ofQuery() : Effect.READ;
      case "SET", "USE", "PRAGMA", "RESET", "DISCARD" ->
          holdsWrite() ? Effect.WRITE : Effect.SETTING;
      case "CREATE", "ALTER", "DROP", "RENAME", "TRUNCATE", "COMMENT", "GRANT", "REVOKE" ->
          Effect.DEFINITION;
      default -> Effect.WRITE;
    };
  }

  /**
   * Adds the statement's side effects.
   *
   * @param inScript whether the text has other statements too
   */
  void addSideEffects(Effect effect, boolean inScript, Set<SideEffect> into) {
    int verb = span.from();
    boolean scripted = inScript && effect != Effect.READ;
    boolean inserts = tokens.isAny(verb, "INSERT", "REPLACE");
    // Elsewhere the words and strings are data, which may be long.
    boolean maySet =
        effect == Effect.SETTING || tokens.isAny(verb, "DO", "BEGIN") || (scripted && !inserts);
    boolean mayCall = maySet || Mentions.spells(tokens.text(verb, span.to()), "SET_CONFIG");
    Mentions text = mayCall ? Mentions.of(tokens, span) : null;
    Mentions settings = text != null && (maySet || text.hasAny("SET_CONFIG")) ? text : null;
    if (effect == Effect.SETTING) {
      into.add(SideEffect.CHANGES_SETTING);
    }
    if (scripted) {
      Collections.addAll(into, SideEffect.SEVERAL, SideEffect.CHANGES_SETTING);
    }
    boolean writes = effect != Effect.READ && effect != Effect.SETTING;
    for (SideEffect possible : SideEffect.values()) {
      if (writes && writeMay(possible, effect)) {
        into.add(possible);
      }
      if (settings != null && settingMay(possible, settings)) {
        Collections.addAll(into, possible, SideEffect.CHANGES_SETTING);
      }
    }
  }

  private boolean writeMay(SideEffect possible, Effect effect) {
    int verb = span.from();
    return switch (possible) {
      case WRITES -> true;
      case CHANGES_SCHEMA -> effect == Effect.DEFINITION;
      case REMOVES_ROWS ->
          tokens.isAny(verb, "DELETE", "TRUNCATE", "DROP", "WITH", "DO", "BEGIN")
              || tokens.is(verb, '(');
      case LOCKS_TABLES ->
          tokens.isAny(verb, "LOCK", "UNLOCK") && tokens.isAny(verb + 1, "TABLE", "TABLES");
      case ENDS_CHUNK -> updatesStep();
      default -> false;
    };
  }

  private static boolean settingMay(SideEffect possible, Mentions text) {
    return switch (possible) {
      case SETS_BY_FUNCTION -> text.hasAny("SET_CONFIG");
      case CHANGES_SCHEMA ->
          text.hasAny("RESET", "DISCARD", "USE")
              || text.hasPart("SEARCH_PATH", "SCHEMA", "CATALOG", "ROLE", "AUTHORIZATION", "MODE")
              || text.hasPart(
                  "FOREIGN_KEY", "INTEGRITY", "AUTO_INCREMENT", "UNIQUE_CHECKS", "SELECT_LIMIT");
      case CHANGES_SYNTAX ->
          text.hasAny("RESET", "DISCARD") || text.hasPart("MODE", "STANDARD_CONFORMING");
      case CHANGES_ENCODING -> text.hasAny("RESET", "DISCARD", "NAMES") || text.hasPart("ENCODING");
      case DEFERS_CONSTRAINTS -> text.hasInOrder("CONSTRAINTS", "DEFERRED") || defersByPragma(text);
      case CHECKS_CONSTRAINTS -> text.hasInOrder("CONSTRAINTS", "IMMEDIATE");
      default -> false;
    };
  }

  private static boolean defersByPragma(Mentions text) {
    return Stream.of("1", "ON", "TRUE", "YES")
        .anyMatch(
            on ->
                text.hasSequence("DEFER_FOREIGN_KEYS", "=", on)
                    || text.hasSequence("DEFER_FOREIGN_KEYS", "(", on));
  }

  private boolean updatesStep() {
    Cursor cursor = new Cursor(tokens, span);
    List<Identifier> name = cursor.take("UPDATE") ? cursor.takeQualifiedName() : List.of();
    String table = name.isEmpty() ? "" : name.get(name.size() - 1).text();
    return table.equalsIgnoreCase("BATCH_STEP_EXECUTION")
        || table.equalsIgnoreCase("BATCH_STEP_EXECUTION_CONTEXT");
  }

  boolean insertsRows() {
    return switch (verb()) {
      case "INSERT", "REPLACE", "MERGE", "UPSERT" -> true;
      case "LOAD" -> tokens.isAny(span.from() + 1, "DATA", "XML");
      case "COPY" -> copiesIn() || holdsInsert();
      case "EXPLAIN", "DESCRIBE", "DESC" -> analyses() && holdsInsert();
      case "CREATE", "ALTER", "DROP", "GRANT", "REVOKE", "DENY", "AUDIT", "PREPARE", "SHOW" ->
          false;
      default -> holdsInsert();
    };
  }

  /** The first words. A system variable counts as a word, without its {@code @@}. */
  List<String> opening() {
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
  boolean holdsWrite() {
    return span.any(i -> i > span.from() && (startsInsert(i) || startsOtherWrite(i)));
  }

  private String verb() {
    int i = span.from();
    while (tokens.is(i, '(')) {
      i++;
    }
    return tokens.word(i);
  }

  private Effect ofQuery() {
    boolean stores =
        span.any(i -> tokens.isKeyword(i, "INTO") && tokens.kind(i + 1) != TokenKind.VARIABLE);
    return stores || holdsWrite() ? Effect.WRITE : Effect.READ;
  }

  private boolean analyses() {
    return span.any(i -> tokens.isKeyword(i, "ANALYZE", "ANALYSE"));
  }

  private boolean copiesIn() {
    return new Cursor(tokens, span).skipUntil(i -> tokens.isKeyword(i, "FROM")).to() < span.to();
  }

  private boolean holdsInsert() {
    return span.any(this::startsInsert);
  }

  private boolean startsInsert(int i) {
    return (tokens.is(i, "INSERT") && isVerb(i))
        || (tokens.is(i, "INTO") && tokens.isKeyword(i - 1, "MERGE", "REPLACE"));
  }

  private boolean startsOtherWrite(int i) {
    if (tokens.kind(i) != TokenKind.WORD || tokens.isLabel(i)) {
      return false;
    }
    return (tokens.is(i, "UPDATE") && !tokens.isAny(i - 1, "FOR", "KEY"))
        || tokens.is(i, "DELETE")
        || (tokens.isAny(i, "MERGE", "CREATE", "ALTER", "DROP", "TRUNCATE", "EXEC", "EXECUTE")
            && isVerb(i));
  }

  /** Not a function such as MySQL's INSERT(), and not a column of that name. */
  private boolean isVerb(int i) {
    return tokens.isName(i + 1) && !tokens.isAny(i + 1, "FROM", "AS") && !tokens.is(i - 1, '.');
  }
}
