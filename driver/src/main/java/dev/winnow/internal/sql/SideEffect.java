package dev.winnow.internal.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a statement that passes through may change, as far as its words show. It errs towards yes.
 */
public enum SideEffect {
  /** It changes a setting through {@code set_config}, though it may look like a query. */
  SETS_BY_FUNCTION,
  CHANGES_NAMES_OR_KEYS,
  CHANGES_SYNTAX,
  CHANGES_ENCODING,
  DEFERS_CONSTRAINTS,
  CHECKS_CONSTRAINTS,
  /** Locked tables hide all others from the catalog. */
  LOCKS_TABLES,
  /** Spring Batch notes its progress, which it does between a chunk's rows and its commit. */
  ENDS_CHUNK;

  /**
   * Adds one statement's side effects.
   *
   * @param onlyData whether it is known to work on rows alone, unless it calls {@code set_config}
   */
  static void find(Tokens tokens, Span statement, boolean onlyData, Set<SideEffect> into) {
    if (updatesStep(tokens, statement)) {
      into.add(ENDS_CHUNK);
    }
    if (!onlyData || Mentions.spells(tokens.text(statement.from(), statement.to()), "SET_CONFIG")) {
      Mentions mentions = Mentions.of(tokens, statement);
      Arrays.stream(values()).filter(effect -> effect.shownBy(mentions)).forEach(into::add);
    }
  }

  private boolean shownBy(Mentions text) {
    return switch (this) {
      case SETS_BY_FUNCTION -> text.hasAny("SET_CONFIG");
      case CHANGES_NAMES_OR_KEYS ->
          text.hasPart("SEARCH_PATH", "SCHEMA", "CATALOG", "ROLE", "AUTHORIZATION", "MODE")
              || text.hasPart("FOREIGN_KEY", "INTEGRITY", "AUTO_INCREMENT", "UNIQUE_CHECKS")
              || text.hasAny("USE", "RESET", "DISCARD");
      case CHANGES_SYNTAX ->
          text.hasPart("MODE", "STANDARD_CONFORMING") || text.hasAny("RESET", "DISCARD");
      case CHANGES_ENCODING -> text.hasPart("ENCODING") || text.hasAny("NAMES", "RESET", "DISCARD");
      case DEFERS_CONSTRAINTS -> text.hasInOrder("CONSTRAINTS", "DEFERRED") || defersByPragma(text);
      case CHECKS_CONSTRAINTS -> text.hasInOrder("CONSTRAINTS", "IMMEDIATE");
      case LOCKS_TABLES ->
          Stream.of("LOCK", "UNLOCK")
              .anyMatch(
                  verb -> text.hasSequence(verb, "TABLE") || text.hasSequence(verb, "TABLES"));
      case ENDS_CHUNK -> false;
    };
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

  /** For callers that have only the text. */
  public boolean possibleIn(String sql) {
    return shownBy(Mentions.of(sql, Syntax.of(Syntax.Feature.MYSQL_COMMENTS)));
  }

  /** For callers that have only the text. */
  public static boolean setsInQuery(String sql) {
    return Mentions.spells(sql, "SET_CONFIG");
  }
}
