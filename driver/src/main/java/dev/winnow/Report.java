package dev.winnow;

/**
 * What has become of the rows that a connection's loads sent, since it was opened or last borrowed
 * from a pool. A snapshot, in which {@code received} is the sum of {@code written}, {@code
 * rejected}, {@code ignored}, {@code rolledBack}, {@code unwritten}, {@code held} and {@code
 * passedOver}.
 */
public interface Report {
  /** All rows. */
  long received();

  /** Rows that are committed, or written in the open transaction. */
  long written();

  /** Rows that were left out, recorded, and counted against the limit. */
  long rejected();

  /** Rows that were recorded and, as an option asks, not counted. */
  long ignored();

  /** Rows that were written and then undone, by Winnow, the application or the database. */
  long rolledBack();

  /** Rows that were not written because the load had stopped or their call failed. */
  long unwritten();

  /** Orphans that wait to be tried again at commit. */
  long held();

  /**
   * Rows that the checkpoint already had, as written or as recorded, and rows that the database
   * took without storing them: for {@code INSERT IGNORE}, {@code ON CONFLICT DO NOTHING} or a
   * trigger.
   */
  long passedOver();

  /**
   * How many rows replaced a stored row's values, as {@code lastRow} asks. Each also counts as
   * written, or as rolled back.
   */
  long updated();

  /** How many rows of this kind were recorded, counted or not. */
  long recorded(RejectKind kind);

  /** How many statements inserted rows in a form that Winnow does not intercept. */
  long strictInserts();

  /** How many times the load stopped. */
  long stops();
}
