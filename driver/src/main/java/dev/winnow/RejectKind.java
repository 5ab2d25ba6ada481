package dev.winnow;

/** Why a row was recorded. */
public enum RejectKind {
  /** Repeats a unique key, in any table but a leaf. */
  DUPLICATE_PARENT,
  /** Repeats a unique key in a leaf: a table that has links and that no link points to. */
  DUPLICATE_CHILD,
  /** Points to a parent that does not exist. */
  ORPHAN,
  /** Points to a row that was rejected. */
  PARENT_REJECTED,
  /** Any other row error: NULL, length, range, type, CHECK, a trigger's refusal. */
  INVALID,
  /** A good row of a hierarchy that was rolled back. */
  ROLLED_BACK
}
