package dev.winnow.internal.sql;

import java.util.regex.Pattern;

/**
 * What a statement that passes through may change, as far as its words show. It errs towards yes.
 */
@SuppressWarnings("ImmutableEnumChecker") // A Pattern is immutable.
public enum SideEffect {
  CHANGES_NAMES_OR_KEYS(
      "(?i)search_path|schema|catalog|role|authorization|foreign_key|integrity|auto_increment|unique_checks|mode|\\b(?:use|reset|discard)\\b"),
  CHANGES_SYNTAX("(?i)mode|standard_conforming_strings|\\b(?:reset|discard)\\b"),
  DEFERS_CONSTRAINTS(
      "(?is)\\bconstraints\\b.*\\bdeferred\\b|defer_foreign_keys\\s*[=(]\\s*'?(?:1|on|true|yes)"),
  CHECKS_CONSTRAINTS("(?is)\\bconstraints\\b.*\\bimmediate\\b"),
  /** Locked tables hide all others from the catalog. */
  LOCKS_TABLES("(?i)lock\\s+table");

  private final Pattern words;

  SideEffect(String words) {
    this.words = Pattern.compile(words);
  }

  public boolean possibleIn(String sql) {
    return words.matcher(sql).find();
  }

  /** Whether a query changes a setting. */
  public static boolean setsInQuery(String sql) {
    return sql.contains("set_config") || sql.contains("SET_CONFIG");
  }
}
