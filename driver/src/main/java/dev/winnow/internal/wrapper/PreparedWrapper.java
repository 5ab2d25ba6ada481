package dev.winnow.internal.wrapper;

import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A prepared or callable statement that passes through. */
abstract class PreparedWrapper extends StatementWrapper implements PreparedStatement {
  final PreparedStatement prepared;
  final @Nullable CallableStatement callable;
  final StatementText text;
  private int batched;

  PreparedWrapper(PreparedStatement prepared, ConnectionWrapper connection, StatementText text) {
    super(prepared, connection);
    this.prepared = prepared;
    this.callable = prepared instanceof CallableStatement call ? call : null;
    this.text = text;
  }

  @Override
  public @Nullable ResultSet executeQuery() throws SQLException {
    return wrapResult(other(text, 1, null, prepared::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return other(text, 1, false, prepared::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return other(text, 1, 0, prepared::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return other(text, 1, 0L, prepared::executeLargeUpdate);
  }

  @Override
  public void addBatch() throws SQLException {
    prepared.addBatch();
    batched++;
  }

  /** Some clients take this, and would run an insert in it past the engine. */
  @Override
  public final void addBatch(String sql) throws SQLException {
    throw new SQLException(
        "A prepared statement's batch takes no SQL text. Use a plain Statement for it.", "HY010");
  }

  @Override
  public void clearBatch() throws SQLException {
    prepared.clearBatch();
    batched = 0;
  }

  @Override
  public int[] executeBatch() throws SQLException {
    return batch(new int[batched], prepared::executeBatch);
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    return batch(new long[batched], prepared::executeLargeBatch);
  }

  private <T> T batch(T zeros, SqlWork<T> vendors) throws SQLException {
    int times = batched;
    batched = 0;
    return times == 0 ? context.call(vendors) : other(text, times, zeros, vendors);
  }
}
