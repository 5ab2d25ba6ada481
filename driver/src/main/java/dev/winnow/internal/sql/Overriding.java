package dev.winnow.internal.sql;

/** What an INSERT says about the values that it gives for identity columns. */
enum Overriding {
  NOTHING,
  SYSTEM_VALUE,
  USER_VALUE;

  static Overriding read(Cursor cursor) {
    if (cursor.take("OVERRIDING", "SYSTEM", "VALUE")) {
      return SYSTEM_VALUE;
    }
    return cursor.take("OVERRIDING", "USER", "VALUE") ? USER_VALUE : NOTHING;
  }
}
