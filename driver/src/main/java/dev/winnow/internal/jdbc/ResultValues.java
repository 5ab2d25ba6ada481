package dev.winnow.internal.jdbc;

import dev.winnow.internal.binding.Lobs;
import dev.winnow.internal.binding.PlainValues;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.NClob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads values out of the vendor's result sets so that they outlive them. */
final class ResultValues {
  private ResultValues() {}

  /** Whether the column holds instants, though the client gives them as timestamps. */
  static boolean zoned(ResultSetMetaData metadata, int column) throws SQLException {
    return metadata.getColumnType(column) == Types.TIMESTAMP
        && "timestamptz".equals(metadata.getColumnTypeName(column));
  }

  /** The value as the engine sees it. */
  static @Nullable Object plain(ResultSet result, int column) throws SQLException {
    Object value = result.getObject(column);
    if (value instanceof Clob clob) {
      return clob.getSubString(1, Math.toIntExact(clob.length()));
    }
    if (value instanceof Blob blob) {
      return blob.getBytes(1, Math.toIntExact(blob.length()));
    }
    if (value instanceof java.sql.Array array) {
      return PlainValues.of(array.getArray(), null);
    }
    if (value instanceof java.sql.SQLXML xml) {
      return xml.getString();
    }
    if (value instanceof Timestamp stamp && zoned(result.getMetaData(), column)) {
      return stamp.toInstant().atOffset(ZoneOffset.UTC);
    }
    return value instanceof java.util.Date ? PlainValues.of(value, null) : value;
  }

  interface Getter<T> {
    @Nullable T get(ResultSet result, int column) throws SQLException;
  }

  /** Reads all values, and closes the result. */
  static <T> List<List<@Nullable T>> rows(ResultSet result, Getter<T> getter) throws SQLException {
    try (result) {
      int width = result.getMetaData().getColumnCount();
      List<List<@Nullable T>> rows = new ArrayList<>();
      while (result.next()) {
        List<@Nullable T> row = new ArrayList<>(width);
        for (int column = 1; column <= width; column++) {
          row.add(getter.get(result, column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** The current row's first columns, as the application is to get them. */
  static List<ReturnedValue> returned(ResultSet result, int width) throws SQLException {
    List<ReturnedValue> values = new ArrayList<>(width);
    for (int column = 1; column <= width; column++) {
      Object value = result.getObject(column);
      if (value instanceof Clob || value instanceof Blob) {
        Object content = Objects.requireNonNull(plain(result, column));
        values.add(
            content instanceof String text
                ? new ReturnedValue(Lobs.standIn(NClob.class, text), text)
                : new ReturnedValue(Lobs.standIn(Blob.class, content), null));
      } else {
        boolean spellsItself =
            value == null
                || value instanceof String
                || value instanceof Long
                || value instanceof Integer;
        values.add(new ReturnedValue(value, spellsItself ? null : result.getString(column)));
      }
    }
    return values;
  }
}
