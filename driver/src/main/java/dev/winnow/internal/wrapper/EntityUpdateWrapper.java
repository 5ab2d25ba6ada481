package dev.winnow.internal.wrapper;

import dev.winnow.internal.skipped.EntityUpdate;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/**
 * A statement that may be an {@link EntityUpdate}, and is prepared after a row was left out. It
 * notes the parameters that may be keys, so that the session can judge each execution.
 */
abstract class EntityUpdateWrapper extends PreparedWrapper {
  private final Map<Integer, Object> values = new HashMap<>();

  EntityUpdateWrapper(
      PreparedStatement prepared, ConnectionWrapper connection, StatementText text) {
    super(prepared, connection, text);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    prepared.setInt(index, value);
    values.put(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    prepared.setLong(index, value);
    values.put(index, value);
  }

  @Override
  public void setString(int index, String value) throws SQLException {
    prepared.setString(index, value);
    values.put(index, value);
  }

  @Override
  public void setBytes(int index, byte[] value) throws SQLException {
    prepared.setBytes(index, value);
    values.put(index, value);
  }

  @Override
  public void setObject(int index, Object value) throws SQLException {
    prepared.setObject(index, value);
    values.put(index, value);
  }

  @Override
  public void setObject(int index, Object value, int type) throws SQLException {
    prepared.setObject(index, value, type);
    values.put(index, value);
  }

  @Override
  public int executeUpdate() throws SQLException {
    check();
    return super.executeUpdate();
  }

  @Override
  public void addBatch() throws SQLException {
    check();
    super.addBatch();
  }

  private void check() throws SQLException {
    try {
      context.run(() -> context.session().checkUpdate(text.command(), at -> values.get(at + 1)));
    } finally {
      // Another setter may replace one unseen.
      values.clear();
    }
  }
}
