package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SideSessions;
import dev.winnow.internal.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * More connections from where the application's came.
 *
 * @param main the load's own connection; null if the load does not go through JDBC
 */
public record JdbcSessions(
    @Nullable Connection main, Source source, Dialect dialect, boolean pooled)
    implements SideSessions {
  /** Gives a vendor's connection. */
  public interface Source {
    Connection connect() throws SQLException;
  }

  private record Opened(Connection connection, JdbcBackend backend, boolean hadAutoCommit)
      implements Lease {
    @Override
    public void close() {
      try (connection) {
        backend.sessionChanged();
        connection.setAutoCommit(hadAutoCommit);
      } catch (SQLException alreadyLost) {
        // All its work is committed.
      }
    }
  }

  @Override
  public Lease open() throws DatabaseError {
    try {
      Connection second = source.connect();
      // Turning auto-commit on would then commit the application's transaction.
      if (main != null && JdbcBackend.client(second).equals(JdbcBackend.client(main))) {
        if (!second.equals(main)) {
          second.close();
        }
        throw DatabaseError.misconfigured(
            "The data source gave the load's own connection again. Wrap one that can give a second connection.");
      }
      return lease(second);
    } catch (SQLException failure) {
      throw JdbcErrors.of(failure);
    }
  }

  private Lease lease(Connection second) throws SQLException {
    try {
      boolean hadAutoCommit = second.getAutoCommit();
      second.setAutoCommit(true);
      return new Opened(second, new JdbcBackend(second, dialect), hadAutoCommit);
    } catch (SQLException failure) {
      try (second) {
        throw failure;
      }
    }
  }
}
