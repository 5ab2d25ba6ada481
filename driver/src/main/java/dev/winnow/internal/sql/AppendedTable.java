package dev.winnow.internal.sql;

import java.util.List;

/** Finds the table to which a statement would add the same rows again if it ran twice. */
public final class AppendedTable {
  private AppendedTable() {}

  /**
   * Its name's parts; empty if there is none, or if the insert looks out for stored rows.
   *
   * @param statedRows whether rows that the text states count, beside those that it copies
   */
  public static List<Identifier> of(String sql, Syntax syntax, boolean statedRows) {
    Cursor cursor = new Cursor(sql, syntax);
    if (cursor.take("WITH")) {
      while (!cursor.done() && !cursor.take("INSERT", "INTO")) {
        cursor.skip();
      }
    } else if (!cursor.take("INSERT", "INTO")) {
      return List.of();
    }
    Mentions words = Mentions.outsideStrings(sql, syntax);
    boolean repeatable =
        words.hasSequence("ON", "CONFLICT")
            || words.hasSequence("ON", "DUPLICATE")
            || words.hasSequence("NOT", "EXISTS");
    boolean copies = words.hasInOrder("SELECT", "FROM");
    return !repeatable && (copies || statedRows) ? cursor.takeQualifiedName() : List.of();
  }
}
