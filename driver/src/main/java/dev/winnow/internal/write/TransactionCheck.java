package dev.winnow.internal.write;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;

/**
 * A load goes on after an error only if its transaction is known to be alive. A rollback to a
 * savepoint does not show that: SQL Server's client reports success where none is left.
 */
final class TransactionCheck {
  private TransactionCheck() {}

  /** Comes for each error that the caller is not told of, before any other statement. */
  static void requireAlive(Probes probes, DatabaseError error) throws DatabaseError {
    Dialect dialect = probes.dialect();
    if (dialect.mayEndTransaction(probes.backend(), error)) {
      throw dialect.whyLost(error, error).losingTransaction();
    }
  }
}
