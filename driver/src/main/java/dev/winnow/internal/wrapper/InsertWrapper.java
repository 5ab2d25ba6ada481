package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.answer.UpdateCounts;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.Parameters;
import dev.winnow.internal.binding.SetterCall;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.sql.Identifier;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A prepared insert. Its parameters are kept here, since only its execution shows whether it is a
 * load. If it is, its rows go to the engine. If not, the vendor's statement gets them and runs.
 */
abstract class InsertWrapper extends PreparedWrapper {
  private static final Method SET_OBJECT = setter("setObject", Object.class);
  private static final Method SET_NULL = setter("setNull", int.class);
  private static final SetterCall NULL_TEXT = SetterCall.ofNull(setter("setString", String.class));
  private static final SetterCall NULL_NUMBER =
      SetterCall.ofNull(setter("setBigDecimal", BigDecimal.class));

  /** Gets the call of every generated setter. */
  final InvocationHandler setters = (self, setter, arguments) -> set(setter, arguments);

  private final InsertForm form;
  private final Parameters parameters;
  // From then on the vendor's statement gets each call, and fails in its own way.
  private boolean closed;

  InsertWrapper(PreparedStatement prepared, ConnectionWrapper connection, StatementText text) {
    super(prepared, connection, text);
    this.form = Objects.requireNonNull(text.form());
    this.parameters = context.newParameters(form.text().parameterCount());
  }

  // The commonest setters skip the generated ones, which box their arguments into an array.
  @Override
  public void setInt(int number, int value) throws SQLException {
    setPlain(number, value);
  }

  @Override
  public void setLong(int number, long value) throws SQLException {
    setPlain(number, value);
  }

  @Override
  public void setString(int number, @Nullable String value) throws SQLException {
    setPlain(number, value == null ? NULL_TEXT : value);
  }

  @Override
  public void setBigDecimal(int number, @Nullable BigDecimal value) throws SQLException {
    setPlain(number, value == null ? NULL_NUMBER : value);
  }

  @Override
  public void setNull(int number, int type) throws SQLException {
    setPlain(number, new SetterCall(SET_NULL, SetterCall.Form.ABSENT, null, List.of(type)));
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    if (value != null && BoundValues.impliesSetObject(value)) {
      setPlain(number, value);
    } else {
      set(SET_OBJECT, new Object[] {number, value});
    }
  }

  @Override
  public void clearParameters() throws SQLException {
    if (closed) {
      prepared.clearParameters();
    }
    parameters.clear();
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    List<JdbcRow> rows = interceptedOrBound(ClientHabits.Method.QUERY);
    return rows == null ? super.executeQuery() : query(rows);
  }

  @Override
  public boolean execute() throws SQLException {
    List<JdbcRow> rows = interceptedOrBound(ClientHabits.Method.EXECUTE);
    return rows == null ? super.execute() : insert(rows).rows != null;
  }

  @Override
  public int executeUpdate() throws SQLException {
    List<JdbcRow> rows = interceptedOrBound(ClientHabits.Method.UPDATE);
    return rows == null ? super.executeUpdate() : (int) insert(rows).count;
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    List<JdbcRow> rows = interceptedOrBound(ClientHabits.Method.UPDATE);
    return rows == null ? super.executeLargeUpdate() : insert(rows).count;
  }

  @Override
  public void addBatch() throws SQLException {
    if (closed) {
      prepared.addBatch();
    } else {
      parameters.addToBatch();
    }
  }

  @Override
  public void clearBatch() throws SQLException {
    super.clearBatch();
    parameters.takeBatch();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    try {
      long[] counts = interceptBatch();
      return counts == null ? super.executeBatch() : UpdateCounts.narrow(counts);
    } finally {
      parameters.takeBatch();
    }
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    try {
      long[] counts = interceptBatch();
      return counts == null ? super.executeLargeBatch() : counts;
    } finally {
      parameters.takeBatch();
    }
  }

  /** Gives the counts; null if the batch is no load, and is now in the vendor's statement. */
  private long @Nullable [] interceptBatch() throws SQLException {
    List<Object[]> batch = parameters.batch();
    if (vendor.isClosed()) {
      return null;
    }
    if (batch.isEmpty()) {
      clearResults();
      return new long[0];
    }
    List<JdbcRow> rows = new ArrayList<>(batch.size() * form.rowCount());
    int[] sizes = addRows(form, batch, rows);
    if (interceptsBatch(rows)) {
      // The engine keeps the temporary files from here on.
      parameters.takeBatch();
      return insertBatch(rows, batch.size(), i -> form, i -> sizes[i]);
    }
    super.clearBatch();
    for (Object[] values : batch) {
      bindToVendor(values);
      super.addBatch();
    }
    return null;
  }

  /** The values that are bound now, as a row of a one-row insert. For {@link PreparedInsert}. */
  final JdbcRow row(RowSource source) throws SQLException {
    return row(parameters.snapshot(), source);
  }

  final JdbcRow row(Object[] values, RowSource source) {
    return form.row(values, source);
  }

  @Override
  public void close() throws SQLException {
    closed = true;
    parameters.clear();
    parameters.takeBatch();
    super.close();
  }

  /** Null if the statement is no load, and the vendor's now has its parameters. */
  private @Nullable List<JdbcRow> interceptedOrBound(ClientHabits.Method method)
      throws SQLException {
    if (vendor.isClosed()) {
      return null;
    }
    Object[] values = parameters.snapshot();
    List<JdbcRow> rows = intercepted(text, values, method);
    if (rows == null) {
      bindToVendor(values);
    }
    return rows;
  }

  private void bindToVendor(Object[] values) throws SQLException {
    for (int i = 0; i < values.length; i++) {
      BoundValues.apply(values[i], prepared, i + 1);
    }
  }

  private static Method setter(String name, Class<?> type) {
    try {
      return PreparedStatement.class.getMethod(name, int.class, type);
    } catch (NoSuchMethodException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  final void setPlain(int number, Object value) throws SQLException {
    if (closed) {
      BoundValues.apply(value, prepared, number);
    }
    parameters.setPlain(number, value);
  }

  private @Nullable Object set(Method setter, Object[] arguments) throws SQLException {
    if (closed) {
      prepared.clearParameters();
    }
    try {
      parameters.set(setter, (Integer) arguments[0], arguments);
      return null;
    } catch (DatabaseError noRoom) {
      throw Failures.of(noRoom);
    }
  }

  final List<Identifier> table() {
    return form.table();
  }
}
