package dev.winnow.it.model.program;

import java.util.Locale;

/** The tables that programs work on. All have the columns of a {@link Row}. */
enum Table {
  /** Has a primary key, and a unique code. */
  CLAIMS("code"),
  /** Has a primary key, and points to a claim. */
  CLAIM_LINES("claim_id"),
  /** A log, with no key and no link. */
  NOTES("topic");

  private final String refColumn;

  Table(String refColumn) {
    this.refColumn = refColumn;
  }

  String refColumn() {
    return refColumn;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
