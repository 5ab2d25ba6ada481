package dev.winnow.internal.sql;

/** The earlier name of {@link Cursor}. */
public final class Words extends Cursor {
  public Words(String sql, Syntax syntax) {
    super(sql, syntax);
  }

  public int place() {
    return index();
  }
}
