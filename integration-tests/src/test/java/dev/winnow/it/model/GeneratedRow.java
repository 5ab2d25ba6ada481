package dev.winnow.it.model;

import java.util.List;

/**
 * A row, with its keys as small numbers that the runner spells for the database.
 *
 * @param serial unique in a scenario
 * @param parents the key for each of the table's links; null for none
 * @param other its value in the second unique key
 */
record GeneratedRow(int serial, int table, int key, List<Integer> parents, int other, Flaw flaw) {
  enum Flaw {
    NONE,
    NULL,
    TOO_LONG,
    CHECK
  }

  @Override
  public String toString() {
    return "#"
        + serial
        + " t"
        + table
        + " k"
        + key
        + parents
        + " u"
        + other
        + (flaw == Flaw.NONE ? "" : " " + flaw);
  }
}
