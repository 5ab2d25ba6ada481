package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import java.sql.SQLException;

/** Work on the vendor's objects. */
interface SqlWork<T> {
  T run() throws SQLException, DatabaseError;

  static SqlWork<Boolean> of(Step step) {
    return () -> {
      step.run();
      return true;
    };
  }

  /** Such work without a result. */
  interface Step {
    void run() throws SQLException, DatabaseError;
  }
}
