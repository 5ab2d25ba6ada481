package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.binding.Parameters;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement that the vendor runs, and whose parameters are also noted for its {@link
 * ParameterCheck}.
 */
abstract class WatchedWrapper extends PreparedWrapper {
  /** Gets the call of every generated setter. */
  final InvocationHandler setters = (self, setter, arguments) -> set(setter, arguments);

  private final Parameters noted;
  private @Nullable List<Object[]> runningBatch;

  WatchedWrapper(PreparedStatement prepared, ConnectionWrapper connection, StatementText text) {
    super(prepared, connection, text);

    this.noted = context.newParameters(Objects.requireNonNull(text.check()).parameterCount());
  }

  @Override
  public void addBatch() throws SQLException {
    super.addBatch();
    noted.addToBatch();
  }

  @Override
  public void clearBatch() throws SQLException {
    super.clearBatch();
    noted.takeBatch();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return withBatch(super::executeBatch);
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return withBatch(super::executeLargeBatch);
  }

  @Override
  List<Object[]> executions() throws SQLException {
    return runningBatch != null ? runningBatch : List.<Object[]>of(noted.snapshot());
  }

  private <T> T withBatch(SqlWork<T> batch) throws SQLException {
    runningBatch = noted.takeBatch();
    try {
      return batch.run();
    } catch (SQLException failure) {
      // After a refusal the vendor still has the rows.
      if (!prepared.isClosed()) {
        prepared.clearBatch();
      }
      throw failure;
    } catch (DatabaseError error) {
      throw Failures.of(error);
    } finally {
      runningBatch = null;
    }
  }

  private @Nullable Object set(Method setter, @Nullable Object[] arguments) throws Throwable {
    try {
      setter.invoke(prepared, arguments);
    } catch (InvocationTargetException thrown) {
      throw Objects.requireNonNull(thrown.getCause());
    }
    // A stream is the vendor's to read, and is no key.
    Object value = arguments[1];
    if (value instanceof InputStream
        || value instanceof Reader
        || value instanceof Blob
        || value instanceof Clob) {
      arguments[1] = null;
    }
    noted.set(setter, (Integer) Objects.requireNonNull(arguments[0]), arguments);
    return null;
  }
}
