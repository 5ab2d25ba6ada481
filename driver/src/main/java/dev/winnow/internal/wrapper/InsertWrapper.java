package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.answer.UpdateCounts;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.binding.Parameters;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcRow;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A prepared insert. Its parameters are kept here and its rows go to the engine: the vendor's
 * statement is never run, and only answers questions about itself.
 */
abstract class InsertWrapper extends PreparedWrapper {
  /** Gets the call of every generated setter. */
  final InvocationHandler setters = (self, setter, arguments) -> set(setter, arguments);

  private final InsertForm form;
  private final Parameters parameters;
  private boolean closed;

  InsertWrapper(PreparedStatement prepared, ConnectionWrapper connection, Text text) {
    super(prepared, connection, text);
    this.form = Objects.requireNonNull(text.form());
    this.parameters =
        new Parameters(form.text().parameterCount(), conversation.copies, conversation.spools);
  }

  @Override
  public void clearParameters() throws SQLException {
    requireOpen();
    parameters.clear();
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return query(form, bound());
  }

  @Override
  public boolean execute() throws SQLException {
    return insert(form, bound()).rows != null;
  }

  @Override
  public int executeUpdate() throws SQLException {
    return (int) executeLargeUpdate();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return insert(form, bound()).count;
  }

  @Override
  public void addBatch() throws SQLException {
    if (closed) {
      requireOpen();
    }
    parameters.addToBatch();
  }

  @Override
  public void clearBatch() throws SQLException {
    requireOpen();
    parameters.takeBatch();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return UpdateCounts.narrow(executeLargeBatch());
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<Object[]> batch = parameters.takeBatch();
    if (batch.isEmpty()) {
      clearResults();
      return new long[0];
    }
    List<JdbcRow> rows = new ArrayList<>(batch.size() * form.rowCount());
    for (Object[] values : batch) {
      form.addRows(values, rows);
    }
    return insertBatch(rows, batch.size(), i -> form.rowCount());
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    parameters.clear();
    parameters.takeBatch();
    prepared.close();
  }

  private Object[] bound() throws SQLException {
    requireOpen();
    return parameters.snapshot();
  }

  private @Nullable Object set(Method setter, Object[] arguments) throws SQLException {
    if (closed) {
      requireOpen();
    }
    try {
      parameters.set(setter, (Integer) arguments[0], arguments);
      return null;
    } catch (DatabaseError noRoom) {
      throw Failures.of(noRoom);
    }
  }
}
