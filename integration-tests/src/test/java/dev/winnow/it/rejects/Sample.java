package dev.winnow.it.rejects;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** A column's type, and one way to bind a value for it. */
record Sample(String column, Setter setter) {
  interface Setter {
    void set(PreparedStatement statement, int index) throws SQLException;
  }

  static Sample object(String column, Object value) {
    return new Sample(column, (statement, index) -> statement.setObject(index, value));
  }

  static Sample object(String column, Object value, int type) {
    return new Sample(column, (statement, index) -> statement.setObject(index, value, type));
  }
}
