package dev.winnow.internal.backend;

import java.util.List;

/** Rows of one table that are ready to be inserted. */
public interface PreparedWrite {
  /** Whether they go as one statement whose answer is sure to be understood. */
  default boolean oneStatement() {
    return false;
  }

  /**
   * Inserts the rows, in order. After a failure any of them may be in the table.
   *
   * @return one result for each row
   */
  List<WriteResult> write() throws DatabaseError;
}
