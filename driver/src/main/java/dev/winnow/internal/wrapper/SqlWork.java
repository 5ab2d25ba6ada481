package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Work on the vendor's objects. */
interface SqlWork<T extends @Nullable Object> {
  T run() throws SQLException, DatabaseError;

  /** Such work without a result. */
  interface Step {
    void run() throws SQLException, DatabaseError;
  }
}
