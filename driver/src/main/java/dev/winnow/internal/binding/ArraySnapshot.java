package dev.winnow.internal.binding;

import java.io.Serializable;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Map;

/**
 * What an SQL array held when it was bound. Frameworks free the original after the call.
 *
 * @param literal the array's own text, which is what PostgreSQL's client sends
 */
record ArraySnapshot(String typeName, int type, Object elements, String literal)
    implements Array, Serializable {
  /** Other clients take only arrays of their own making. */
  static boolean canStandInFor(Array array) {
    String name = array.getClass().getName();
    return name.startsWith("org.postgresql.") || name.startsWith("org.h2.");
  }

  static ArraySnapshot of(Array array) throws SQLException {
    String typeName = array.getBaseTypeName();
    String literal = array.toString();
    try {
      return new ArraySnapshot(typeName, array.getBaseType(), array.getArray(), literal);
    } catch (SQLException | IllegalArgumentException badElement) {
      if (literal == null || !literal.startsWith("{")) {
        throw badElement;
      }
      // PostgreSQL's client sends it all the same, and the server judges it.
      return new ArraySnapshot(typeName, array.getBaseType(), literal, literal);
    }
  }

  @Override
  public String getBaseTypeName() {
    return typeName;
  }

  @Override
  public int getBaseType() {
    return type;
  }

  @Override
  public Object getArray() {
    return elements;
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) {
    return elements;
  }

  @Override
  public Object getArray(long index, int count) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    throw new SQLFeatureNotSupportedException();
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return literal;
  }
}
