package dev.winnow.internal.schema;

/**
 * Columns in which no two rows may be equal.
 *
 * @param constraint its name; empty for the parent's side of a declared link
 */
public record UniqueKey(KeySpace space, String constraint, Checked checked) {
  /** Who checks the key, and when. */
  public enum Checked {
    BY_DATABASE,
    AT_COMMIT,
    BY_WINNOW
  }
}
