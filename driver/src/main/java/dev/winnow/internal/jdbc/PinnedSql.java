package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Row;
import dev.winnow.internal.sql.InsertText;
import java.util.Arrays;
import java.util.List;

/** The text for a row some of whose values have been fixed. */
final class PinnedSql {
  /** A text, and what it was made from. */
  record Known(InsertText text, int tuple, Row.Pins pins, String sql) {}

  private PinnedSql() {}

  static String of(InsertText text, JdbcRow row, Row.Pins pins) {
    Known known = row.form.lastPinned;
    if (known == null
        || !known.text().equals(text)
        || known.tuple() != row.tuple
        || !sameColumns(known.pins(), pins)) {
      String sql =
          text.sqlWithParameters(
              row.text(),
              pins.replaced().keySet(),
              List.copyOf(pins.added().keySet()),
              pins.implied(),
              pins.overriding());
      known = new Known(text, row.tuple, pins, sql);
      row.form.lastPinned = known;
    }
    return known.sql();
  }

  private static boolean sameColumns(Row.Pins one, Row.Pins other) {
    return one.overriding() == other.overriding()
        && one.replaced().keySet().equals(other.replaced().keySet())
        && Arrays.equals(one.added().keySet().toArray(), other.added().keySet().toArray())
        && one.implied().equals(other.implied());
  }
}
