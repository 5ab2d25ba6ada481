package dev.winnow.cli.plan;

import com.zaxxer.hikari.HikariDataSource;
import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The bounded pool from which each running scenario has one connection. */
final class ScenarioConnections implements AutoCloseable {
  private static final long MILLIS_BETWEEN_LOOKS = 100;

  private final HikariDataSource hikari = new HikariDataSource();
  // Waiting for a turn may take hours, and waiting for a connection must not.
  private final Semaphore turns;

  ScenarioConnections(DatabaseOptions database, int size) {
    hikari.setDataSource(dataSource(database));
    hikari.setMaximumPoolSize(size);
    // Only a pool with a minimum replaces each connection that is evicted.
    hikari.setMinimumIdle(size);
    hikari.setMaxLifetime(0);
    hikari.setAutoCommit(false);
    this.turns = new Semaphore(size, true);
  }

  int size() {
    return hikari.getMaximumPoolSize();
  }

  /** Waits for a turn; null if the scope ends first. */
  @Nullable Session session(CancelScope scope) {
    try {
      while (!scope.ended()) {
        if (turns.tryAcquire(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS)) {
          return new Session();
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  @Override
  public void close() {
    hikari.close();
  }

  /** One scenario's turn. Its tasks share a connection, and so temporary tables and settings. */
  final class Session implements AutoCloseable {
    private @Nullable Connection connection;
    private boolean hasSettings;

    /**
     * The connection, outside any transaction and with auto-commit off.
     *
     * @param maySet whether the task may leave settings or temporary tables that later ones rely on
     */
    Connection connection(boolean maySet) throws SQLException {
      if (connection == null && hasSettings) {
        throw Failure.fatal(
            "The scenario's connection is lost, and with it any settings and temporary tables, so this task was not run. An onError of a step above the scenario has a connection of its own.");
      }
      connection = connection == null ? hikari.getConnection() : connection;
      hasSettings |= maySet;
      return connection;
    }

    /** Drops a failed task's work, and the connection too if that is lost. */
    void recover() {
      try {
        if (connection != null) {
          connection.setAutoCommit(false);
          connection.rollback();
        }
      } catch (SQLException lost) {
        discard();
      }
    }

    @Override
    public void close() {
      discard();
      turns.release();
    }

    /** No connection is used twice, lest one scenario see another's settings. */
    private void discard() {
      if (connection != null) {
        hikari.evictConnection(connection);
        connection = null;
      }
    }
  }

  /** The pool needs only {@code getConnection}, and to be humoured about its login timeout. */
  private static DataSource dataSource(DatabaseOptions database) {
    return (DataSource)
        Proxy.newProxyInstance(
            ScenarioConnections.class.getClassLoader(),
            new Class<?>[] {DataSource.class},
            (self, method, arguments) ->
                switch (method.getName()) {
                  case "getConnection" -> database.plain();
                  case "getLoginTimeout" -> 0;
                  case "toString" -> "the plan's database";
                  default -> null;
                });
  }
}
