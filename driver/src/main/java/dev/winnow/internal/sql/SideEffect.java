package dev.winnow.internal.sql;

import dev.winnow.internal.sql.Recognised.Effect;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a statement that Winnow does not intercept may do, as far as its tokens show. Each errs
 * towards yes. A text without any is a plain read.
 */
public enum SideEffect {
  WRITES,
  REMOVES_ROWS,
  CHANGES_SETTING,
  /** It changes a setting through {@code set_config}, though it may look like a query. */
  SETS_BY_FUNCTION,
  /** Tables, their keys, or what their names mean, may change. */
  CHANGES_SCHEMA,
  CHANGES_SYNTAX,
  CHANGES_ENCODING,
  DEFERS_CONSTRAINTS,
  /** The database checks what it has deferred, as it would at commit. */
  CHECKS_CONSTRAINTS,
  /** It locks tables, or unlocks them. */
  LOCKS_TABLES,
  /** It is Spring Batch's note of progress, between a chunk's rows and their commit. */
  ENDS_CHUNK,
  /** The database commits before it runs. Only a dialect can tell that. */
  COMMITS,
  /** The text has several statements, and not all are queries. */
  SEVERAL;

  /**
   * Adds one statement's side effects.
   *
   * @param inScript whether the text has other statements too
   */
  static void find(
      Tokens tokens, Span statement, Effect effect, boolean inScript, Set<SideEffect> into) {
    int verb = statement.from();
    if (effect == Effect.SETTING) {
      into.add(CHANGES_SETTING);
    } else if (effect != Effect.READ) {
      into.add(WRITES);
      addIf(into, CHANGES_SCHEMA, effect == Effect.DEFINITION);
      addIf(
          into,
          REMOVES_ROWS,
          tokens.isAny(verb, "DELETE", "TRUNCATE", "DROP", "WITH", "DO", "BEGIN")
              || tokens.is(verb, '('));
      addIf(
          into,
          LOCKS_TABLES,
          tokens.isAny(verb, "LOCK", "UNLOCK") && tokens.isAny(verb + 1, "TABLE", "TABLES"));
      addIf(into, ENDS_CHUNK, updatesStep(tokens, statement));
    }
    boolean inserts = tokens.isAny(verb, "INSERT", "REPLACE");
    boolean scripted = inScript && effect != Effect.READ;
    if (scripted) {
      Collections.addAll(into, SEVERAL, CHANGES_SETTING);
    }
    // Elsewhere the words and strings are data, which may be long.
    boolean maySet =
        effect == Effect.SETTING || tokens.isAny(verb, "DO", "BEGIN") || (scripted && !inserts);
    if (maySet || Mentions.spells(tokens.text(verb, statement.to()), "SET_CONFIG")) {
      Mentions text = Mentions.of(tokens, statement);
      if (text.hasAny("SET_CONFIG")) {
        Collections.addAll(into, SETS_BY_FUNCTION, CHANGES_SETTING);
        findSettings(text, into);
      } else if (maySet) {
        findSettings(text, into);
      }
    }
  }

  private static void findSettings(Mentions text, Set<SideEffect> into) {
    Set<SideEffect> found = EnumSet.noneOf(SideEffect.class);
    if (text.hasAny("RESET", "DISCARD")) {
      Collections.addAll(found, CHANGES_SCHEMA, CHANGES_SYNTAX, CHANGES_ENCODING);
    }
    boolean names =
        text.hasAny("USE")
            || text.hasPart("SEARCH_PATH", "SCHEMA", "CATALOG", "ROLE", "AUTHORIZATION");
    boolean keys = text.hasPart("FOREIGN_KEY", "INTEGRITY", "AUTO_INCREMENT", "UNIQUE_CHECKS");
    addIf(found, CHANGES_SCHEMA, names || keys || text.hasPart("MODE"));
    addIf(found, CHANGES_SYNTAX, text.hasPart("MODE", "STANDARD_CONFORMING"));
    addIf(found, CHANGES_ENCODING, text.hasPart("ENCODING") || text.hasAny("NAMES"));
    addIf(
        found,
        DEFERS_CONSTRAINTS,
        text.hasInOrder("CONSTRAINTS", "DEFERRED") || defersByPragma(text));
    addIf(found, CHECKS_CONSTRAINTS, text.hasInOrder("CONSTRAINTS", "IMMEDIATE"));
    addIf(into, CHANGES_SETTING, !found.isEmpty());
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

  /** For callers that have only the text. */
  public static boolean setsInQuery(String sql) {
    return Mentions.spells(sql, "SET_CONFIG");
  }
}
