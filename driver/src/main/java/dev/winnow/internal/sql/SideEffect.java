package dev.winnow.internal.sql;

/**
 * What a statement that Winnow does not intercept may do, as far as its tokens show. Each errs
 * towards yes. A text without any is a plain read.
 */
public enum SideEffect {
  WRITES,
  REMOVES_ROWS,
  CHANGES_SETTING,
  /** It changes a setting through {@code set_config}, though it may look like a query. */
  SETS_BY_FUNCTION,
  /** Tables, their keys, or what their names mean, may change. */
  CHANGES_SCHEMA,
  CHANGES_SYNTAX,
  CHANGES_ENCODING,
  DEFERS_CONSTRAINTS,
  /** The database checks what it has deferred, as it would at commit. */
  CHECKS_CONSTRAINTS,
  /** It locks tables, or unlocks them. */
  LOCKS_TABLES,
  /** It is Spring Batch's note of progress, between a chunk's rows and their commit. */
  ENDS_CHUNK,
  /** The database commits before it runs. Only a dialect can tell that. */
  COMMITS,
  /** The text has several statements, and not all are queries. */
  SEVERAL
}
