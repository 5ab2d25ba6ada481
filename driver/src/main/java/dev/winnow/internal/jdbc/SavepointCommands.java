package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Map;

/** Sets, releases and rolls back to savepoints by name. */
interface SavepointCommands {
  void set(String name) throws DatabaseError;

  void rollBackTo(String name) throws DatabaseError;

  void release(String name) throws DatabaseError;

  /**
   * As text, which works in a transaction that the client does not know to be open.
   *
   * @param nested whether a name can be in use twice. If not, its next use releases it for free.
   */
  record InSql(OwnStatements statements, boolean nested) implements SavepointCommands {
    @Override
    public void set(String name) throws DatabaseError {
      statements.command("SAVEPOINT " + name);
    }

    @Override
    public void rollBackTo(String name) throws DatabaseError {
      statements.command("ROLLBACK TO SAVEPOINT " + name);
    }

    @Override
    public void release(String name) throws DatabaseError {
      if (nested) {
        statements.command("RELEASE SAVEPOINT " + name);
      }
    }
  }

  /** Through the client, for databases whose spelling is not known. */
  record InJdbc(Connection connection, Dialect dialect, Map<String, Savepoint> byName)
      implements SavepointCommands {
    @Override
    public void set(String name) throws DatabaseError {
      try {
        byName.put(name, connection.setSavepoint(name));
      } catch (SQLException failure) {
        throw JdbcErrors.of(failure);
      }
    }

    /** Some clients forget a savepoint once it is rolled back to, so it is set again. */
    @Override
    public void rollBackTo(String name) throws DatabaseError {
      try {
        connection.rollback(byName.get(name));
      } catch (SQLException failure) {
        throw JdbcErrors.of(failure);
      }
      release(name);
      set(name);
    }

    @Override
    public void release(String name) throws DatabaseError {
      try {
        connection.releaseSavepoint(byName.remove(name));
      } catch (SQLException failure) {
        // Oracle and SQL Server have no such command. There the savepoint is just forgotten.
        DatabaseError error = JdbcErrors.of(failure);
        if (dialect.endsTransaction(error)) {
          throw error;
        }
      }
    }
  }
}
