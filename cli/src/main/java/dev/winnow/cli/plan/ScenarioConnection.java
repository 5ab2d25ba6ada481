package dev.winnow.cli.plan;

import dev.winnow.cli.command.DatabaseOptions;
import dev.winnow.cli.command.Failure;
import dev.winnow.internal.wrapper.DirectConnection;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One running scenario's turn among the plan's connections. Its tasks share a connection, and so
 * temporary tables and settings. No connection is used twice, lest one scenario see another's.
 */
final class ScenarioConnection implements AutoCloseable {
  private static final long MILLIS_BETWEEN_LOOKS = 100;
  private static final int TENTHS_BEFORE_ABORT = 30;
  static final int MAX_SECONDS_TO_CONNECT = 30;
  private static final long MILLIS_BETWEEN_CONNECTS = 500;

  private final DatabaseOptions database;
  private final Semaphore turns;
  private final Set<Statement> statements =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private volatile @Nullable DirectConnection connection;
  private boolean hasSettings;

  private ScenarioConnection(DatabaseOptions database, Semaphore turns) {
    this.database = database;
    this.turns = turns;
  }

  /** Waits for a turn; null if the scope ends first. */
  static @Nullable ScenarioConnection await(
      DatabaseOptions database, Semaphore turns, CancelScope scope) {
    try {
      while (!scope.ended()) {
        if (turns.tryAcquire(MILLIS_BETWEEN_LOOKS, TimeUnit.MILLISECONDS)) {
          return new ScenarioConnection(database, turns);
        }
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    return null;
  }

  /**
   * Gives a task the connection, outside any transaction and with auto-commit off. Closing it
   * leaves the session open.
   *
   * @param maySet whether the task may leave settings or temporary tables that later ones rely on
   */
  DirectConnection borrow(boolean maySet, CancelScope scope)
      throws SQLException, InterruptedException {
    DirectConnection own = connection;
    if (own == null && hasSettings) {
      throw Failure.fatal(
          "The scenario's connection is lost, and with it any settings and temporary tables, so this task was not run. An onError of a step above the scenario has a connection of its own.");
    }
    if (own == null) {
      own = connect(scope);
      connection = own;
      own.jdbc().setAutoCommit(false);
    }
    hasSettings |= maySet;
    return own.through(watched(own.jdbc()));
  }

  /** Cancels what the task is running, and aborts the connection if that has long been in vain. */
  void interrupt(int tenths) {
    for (Statement statement : statements.toArray(new Statement[0])) {
      try {
        statement.cancel();
      } catch (SQLException closed) {
        // It is not running.
      }
    }
    DirectConnection own = connection;
    try {
      if (own != null && tenths == TENTHS_BEFORE_ABORT) {
        own.jdbc().abort(Runnable::run);
      }
    } catch (SQLException cannotAbort) {
      // The task then ends when its statement does.
    }
  }

  /** Drops a failed task's work, and the connection too if that is lost. */
  void recover() {
    DirectConnection own = connection;
    try {
      if (own != null) {
        own.jdbc().setAutoCommit(false);
        own.jdbc().rollback();
      }
    } catch (SQLException lost) {
      disconnect();
    }
  }

  @Override
  public void close() {
    disconnect();
    turns.release();
  }

  /** A server at its limit of connections has room again once another scenario has ended. */
  private DirectConnection connect(CancelScope scope) throws SQLException, InterruptedException {
    long start = System.nanoTime();
    while (true) {
      try {
        return connectOnce(scope);
      } catch (SQLException refused) {
        long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
        if (scope.ended() || seconds >= MAX_SECONDS_TO_CONNECT) {
          throw refused;
        }
        Thread.sleep(MILLIS_BETWEEN_CONNECTS);
      }
    }
  }

  /** JDBC cannot cancel connecting, so another thread does it, and is left behind if need be. */
  private DirectConnection connectOnce(CancelScope scope)
      throws SQLException, InterruptedException {
    CompletableFuture<DirectConnection> attempt = new CompletableFuture<>();
    Thread connecting = new Thread(() -> connectFor(attempt), "winnow-connect");
    connecting.setDaemon(true);
    connecting.start();
    while (!attempt.isDone() && !scope.ended()) {
      connecting.join(MILLIS_BETWEEN_LOOKS);
    }
    // An embedded database may be at work on its files.
    connecting.join(TENTHS_BEFORE_ABORT * 100L);
    // This changes nothing once the attempt has ended.
    attempt.cancel(false);
    try {
      return attempt.get();
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof SQLException refused) {
        throw refused;
      }
      throw Failure.of(Objects.requireNonNullElse(failed.getCause(), failed));
    }
  }

  private void connectFor(CompletableFuture<DirectConnection> attempt) {
    try {
      DirectConnection opened = database.connect();
      if (!attempt.complete(opened)) {
        opened.close();
      }
    } catch (SQLException | RuntimeException | LinkageError failure) {
      attempt.completeExceptionally(failure);
    }
  }

  private void disconnect() {
    try (DirectConnection own = connection) {
      connection = null;
    } catch (SQLException lost) {
      // The database ends the session itself.
    }
  }

  /** JDBC can cancel only statements, so each that the task or the driver makes is noted. */
  private Connection watched(Connection vendor) {
    InvocationHandler handler =
        (self, method, arguments) -> {
          try {
            Object result =
                method.getName().equals("close") ? null : method.invoke(vendor, arguments);
            if (result instanceof Statement statement) {
              statements.add(statement);
            }
            return result;
          } catch (InvocationTargetException thrown) {
            throw Objects.requireNonNullElse(thrown.getCause(), thrown);
          }
        };
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {Connection.class}, handler);
  }
}
