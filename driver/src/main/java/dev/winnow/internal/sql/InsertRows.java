package dev.winnow.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT's rows and the columns that they are for.
 *
 * @param assigned for {@link Shape#SET}, each column as the application spelled it
 */
record InsertRows(
    Shape shape, @Nullable List<Identifier> columns, List<String> assigned, List<Tuple> tuples) {

  /** How the rows are written. */
  enum Shape {
    VALUES,
    SET,
    DEFAULT_VALUES
  }
}
