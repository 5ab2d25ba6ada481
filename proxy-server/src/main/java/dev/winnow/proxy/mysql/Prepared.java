package dev.winnow.proxy.mysql;

import dev.winnow.internal.sql.InsertText;
import dev.winnow.internal.sql.Recognised;
import dev.winnow.internal.sql.Recogniser;
import dev.winnow.proxy.mysql.backend.SessionVariables;
import dev.winnow.proxy.rows.WireInsert;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One prepared statement. An insert that is too large to keep parsed is read again when it runs.
 */
final class Prepared {
  private static final Recognised STRICT_INSERT =
      new Recognised.PassThrough(Recognised.Effect.WRITE, 1, List.of(List.of("INSERT")));

  final String sql;
  final SessionVariables facts;
  final int parameterCount;
  final ParameterBindings bindings;

  /** About how much memory it takes while it is parsed. */
  final long weight;

  /** What it is, unless it {@link #inserts}. */
  final Recognised meaning;

  private final boolean inserts;
  private final @Nullable WireInsert parsed;

  Prepared(
      String sql,
      Recognised meaning,
      SessionVariables facts,
      int parameterCount,
      long weight,
      boolean staysParsed) {
    this.sql = sql;
    this.facts = facts;
    this.parameterCount = parameterCount;
    this.bindings = new ParameterBindings(parameterCount);
    this.weight = weight;
    this.meaning = meaning instanceof InsertText ? STRICT_INSERT : meaning;
    this.inserts = meaning instanceof InsertText text && text.parameterCount() == parameterCount;
    this.parsed =
        inserts && staysParsed ? new WireInsert((InsertText) meaning, facts.textRules(true)) : null;
  }

  /** Whether it is an insert that is understood. */
  boolean inserts() {
    return inserts;
  }

  long keptWeight() {
    return parsed == null ? 0 : weight;
  }

  WireInsert insert() {
    return parsed != null
        ? parsed
        : new WireInsert(
            (InsertText) Recogniser.recognise(sql, facts.syntax(), true), facts.textRules(true));
  }
}
