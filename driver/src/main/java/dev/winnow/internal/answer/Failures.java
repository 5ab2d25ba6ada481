package dev.winnow.internal.answer;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.jdbc.JdbcErrors;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Statement;
import java.util.Arrays;

/** Turns the engine's errors into what the application catches. */
public final class Failures {
  private Failures() {}

  /** The vendor's own exception where there is one. An unchecked one is thrown from here. */
  public static SQLException of(DatabaseError error) {
    if (error.getCause() instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    return checked(error);
  }

  /**
   * The failure of a batch call.
   *
   * @param counts what became of each of the call's statements
   */
  public static SQLException ofBatch(DatabaseError error, long[] counts) {
    SQLException failure = of(error);
    boolean stop = error.state().equals(SqlStates.STOPPED);
    // Clients report a row's own fault as the batch's.
    boolean ofRow = error.state().startsWith("22") || error.state().startsWith("23");
    if (!stop
        && !ofRow
        && !(error.getCause() instanceof BatchUpdateException)
        && Arrays.stream(counts).allMatch(count -> count == Statement.EXECUTE_FAILED)) {
      return failure;
    }
    // The vendor's own batch was not the application's, so its counts would mislead.
    BatchUpdateException batch =
        new BatchUpdateException(
            failure.getMessage(),
            failure.getSQLState(),
            failure.getErrorCode(),
            counts,
            stop ? failure.getCause() : failure);
    // Frameworks translate the next exception, and must not take a stop for a duplicate.
    if (!stop) {
      batch.setNextException(failure);
    }
    return batch;
  }

  private static SQLException checked(DatabaseError error) {
    Throwable cause = error.getCause();
    if (cause instanceof SQLException vendors
        && JdbcErrors.underlying(vendors) instanceof SQLException single) {
      return single;
    }
    Throwable why = cause instanceof DatabaseError rowError ? checked(rowError) : cause;
    return error.state().startsWith("40")
        ? new SQLTransactionRollbackException(error.message(), error.state(), error.code(), why)
        : new SQLException(error.message(), error.state(), error.code(), why);
  }
}
