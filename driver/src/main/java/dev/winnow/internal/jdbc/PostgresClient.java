package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What PostgreSQL's own client can do beyond JDBC. It is called by name: this jar depends on no
 * vendor.
 */
final class PostgresClient {
  private static final Pattern COPY_LINE = Pattern.compile("(?m)^COPY .*?, line (\\d{1,9})");

  private final Object connection;
  private final Object copier;
  private final Method copyIn;
  private final Method cancel;
  private final Method transactionState;
  // Null where the client would spell an array into the statement's text.
  private final @Nullable Constructor<?> binaryArray;

  private PostgresClient(Class<?> api, Object connection) throws ReflectiveOperationException {
    this.connection = connection;
    this.copier = api.getMethod("getCopyAPI").invoke(connection);
    this.copyIn = copier.getClass().getMethod("copyIn", String.class, InputStream.class);
    this.cancel = api.getMethod("cancelQuery");
    ClassLoader loader = api.getClassLoader();
    Class<?> base = Class.forName("org.postgresql.core.BaseConnection", false, loader);
    this.transactionState = base.getMethod("getTransactionState");
    this.binaryArray =
        String.valueOf(api.getMethod("getPreferQueryMode").invoke(connection)).equals("SIMPLE")
            ? null
            : Class.forName("org.postgresql.jdbc.PgArray", false, loader)
                .getConstructor(base, int.class, byte[].class);
  }

  /**
   * Null for any other client, and for one that sets savepoints of its own around each statement.
   */
  static @Nullable PostgresClient of(Connection vendor) {
    try {
      Class<?> api =
          Class.forName("org.postgresql.PGConnection", false, vendor.getClass().getClassLoader());
      boolean usable =
          api.isInstance(vendor)
              && String.valueOf(api.getMethod("getAutosave").invoke(vendor)).equals("NEVER");
      return usable ? new PostgresClient(api, vendor) : null;
    } catch (ReflectiveOperationException anotherClient) {
      return null;
    }
  }

  static boolean rewritesBatches(Connection vendor) {
    try {
      Object executor = vendor.getClass().getMethod("getQueryExecutor").invoke(vendor);
      return (Boolean)
          executor.getClass().getMethod("isReWriteBatchedInsertsEnabled").invoke(executor);
    } catch (ReflectiveOperationException anotherClient) {
      return false;
    }
  }

  /** As the server's last answer has said. */
  boolean aborted() {
    try {
      return String.valueOf(transactionState.invoke(connection)).equals("FAILED");
    } catch (ReflectiveOperationException unforeseen) {
      throw new LinkageError("PostgreSQL's client has not told its state.", unforeseen);
    }
  }

  boolean takesArrays() {
    return binaryArray != null;
  }

  /** A parameter that is sent as just these bytes. */
  Object array(int oid, byte[] bytes) {
    try {
      return Objects.requireNonNull(binaryArray).newInstance(connection, oid, bytes);
    } catch (ReflectiveOperationException unforeseen) {
      throw new LinkageError("PostgreSQL's client has made no array.", unforeseen);
    }
  }

  /** Runs a COPY, and gives the number of rows that it stored. */
  long copy(String sql, InputStream data, CallingStatement caller) throws DatabaseError {
    try {
      caller.secondsLeft();
      caller.runs(() -> call(cancel, connection));
      return (Long) Objects.requireNonNull(call(copyIn, copier, sql, data));
    } catch (SQLException failure) {
      DatabaseError error = JdbcErrors.of(failure);
      Matcher line = COPY_LINE.matcher(JdbcErrors.context(failure));
      throw line.find() ? error.atRow(Integer.parseInt(line.group(1)) - 1) : error;
    } finally {
      caller.runs(null);
    }
  }

  private static @Nullable Object call(Method method, Object target, Object... arguments)
      throws SQLException {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException thrown) {
      if (thrown.getCause() instanceof Error error) {
        throw error;
      }
      throw thrown.getCause() instanceof SQLException failure
          ? failure
          : new SQLException("COPY failed.", "08006", thrown.getCause());
    }
  }
}
