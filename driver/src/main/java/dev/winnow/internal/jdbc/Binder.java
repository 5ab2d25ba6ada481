package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Row;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.binding.ValueGuard;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.sql.ValueText;
import dev.winnow.internal.statement.TextRow;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Binds rows and Winnow's own values to the vendor's statements. */
final class Binder {
  private final ValueGuard guard;
  private final boolean untypedText;

  Binder(DatabaseTraits traits) {
    this.guard = new ValueGuard(traits);
    this.untypedText = traits.has(Trait.STRICT_PARAMETER_TYPES);
  }

  /** Binds the rows of one statement, and the parameters that follow them. */
  void bindRows(List<JdbcRow> rows, PreparedStatement statement) throws DatabaseError {
    if (TextRow.wholeQuery(rows)) {
      bindQuery(rows, statement);
      return;
    }
    int index = 1;
    for (int i = 0; i < rows.size(); i++) {
      index = bindRow(rows.get(i), statement, index);
    }
    bindTail(rows.get(0), statement, index);
  }

  /** Binds a statement of one row. */
  void bindAlone(JdbcRow row, PreparedStatement statement) throws DatabaseError {
    bindTail(row, statement, bindRow(row, statement, 1));
  }

  /** Checks the values that are spelled out in the rows' text. */
  void checkLiterals(List<JdbcRow> rows) throws DatabaseError {
    for (JdbcRow row : rows) {
      for (int position = 0; position < row.width(); position++) {
        try {
          guard.check(row.valueText(position).literal());
        } catch (DatabaseError error) {
          throw error.atValue(position);
        }
      }
    }
  }

  /** Binds one of a row's values as the application did, and gives the next free index. */
  int bindValue(JdbcRow row, int position, PreparedStatement statement, int index)
      throws DatabaseError {
    ValueText value = row.valueText(position);
    try {
      for (int i = 0; i < value.parameterCount(); i++) {
        bindSent(row.parameter(value.firstParameter() + i), statement, index + i);
      }
    } catch (DatabaseError error) {
      throw error.atValue(position);
    }
    return index + value.parameterCount();
  }

  /** Binds a value that Winnow read from the database, or worked out. */
  void bindOwn(@Nullable Object value, PreparedStatement statement, int index)
      throws DatabaseError {
    guard.check(value);
    try {
      if (value == null) {
        statement.setNull(index, Types.NULL);
      } else if (value instanceof Long number) {
        statement.setLong(index, number);
      } else if (value instanceof String && untypedText) {
        statement.setObject(index, value, Types.OTHER);
      } else {
        statement.setObject(
            index, value instanceof BigInteger number ? new BigDecimal(number) : value);
      }
    } catch (SQLException | RuntimeException failure) {
      throw JdbcErrors.of(failure, DatabaseError.Origin.BINDING);
    }
  }

  /** Binds the parameters that the application bound, having checked the elements of its arrays. */
  private void bindQuery(List<JdbcRow> rows, PreparedStatement statement) throws DatabaseError {
    for (JdbcRow row : rows) {
      for (int position = 0; position < row.width(); position++) {
        ValueText value = row.valueText(position);
        try {
          for (int i = 0; i < value.parameterCount(); i++) {
            guard.check(row.parameter(value.firstParameter() + i));
          }
        } catch (DatabaseError error) {
          throw error.atValue(position);
        }
      }
    }
    int index = 1;
    for (Object bound : rows.get(0).writtenParameters()) {
      bindSent(bound, statement, index++);
    }
  }

  private void bindTail(JdbcRow row, PreparedStatement statement, int first) throws DatabaseError {
    if (row.insert().text().tailParameterCount() > 0) {
      int index = first;
      for (Object bound : row.tailParameters()) {
        bindSent(bound, statement, index++);
      }
    }
  }

  private int bindRow(JdbcRow row, PreparedStatement statement, int first) throws DatabaseError {
    Row.Pins pins = row.pins();
    int index = first;
    for (int position = 0; position < row.width(); position++) {
      if (pins != null && pins.replaced().containsKey(position)) {
        bindOwn(pins.replaced().get(position), statement, index++);
      } else {
        index = bindValue(row, position, statement, index);
      }
    }
    if (pins != null) {
      for (Object value : pins.added().values()) {
        bindOwn(value, statement, index++);
      }
    }
    return index;
  }

  private void bindSent(Object bound, PreparedStatement statement, int index) throws DatabaseError {
    guard.check(bound);
    try {
      BoundValues.apply(bound, statement, index);
    } catch (SQLException | RuntimeException failure) {
      throw JdbcErrors.of(failure, DatabaseError.Origin.BINDING);
    }
  }
}
