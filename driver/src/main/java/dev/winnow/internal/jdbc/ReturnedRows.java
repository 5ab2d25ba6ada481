package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.Written;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what an insert gave back, and divides it between the application and the engine. */
final class ReturnedRows {
  private ReturnedRows() {}

  /** One result for each row that came back, not yet matched with the rows that were sent. */
  static List<Written> read(ResultSet result, Send send) throws SQLException {
    Reading reading = send.reading();
    InsertForm form = send.rows().get(0).form;
    List<Written> rows = new ArrayList<>();
    if (!result.next()) {
      return rows;
    }
    ResultSetMetaData metadata = result.getMetaData();
    int shown =
        reading.wishes().answered() && form.returnsRows()
            ? metadata.getColumnCount() - reading.appended()
            : 0;
    ResultShape shape = form.shape();
    if (shown > 0 && (shape == null || shape.labels().size() != shown)) {
      form.gives(ResultShape.of(metadata, shown, reading.identityOnly()));
    }
    Map<Column, Integer> places = places(metadata, reading);
    do {
      Map<Column, Object> generated = places.isEmpty() ? Map.of() : new LinkedHashMap<>(4);
      for (Map.Entry<Column, Integer> place : places.entrySet()) {
        Object value = ResultValues.plain(result, place.getValue());
        if (value != null) {
          generated.put(
              place.getKey(),
              value instanceof BigInteger key && key.bitLength() < Long.SIZE
                  ? key.longValue()
                  : value);
        }
      }
      rows.add(new Written(1, generated, shown > 0 ? ResultValues.returned(result, shown) : null));
    } while (result.next());
    return rows;
  }

  /** Where in the result each column lies that the engine wants. */
  private static Map<Column, Integer> places(ResultSetMetaData metadata, Reading reading)
      throws SQLException {
    Map<Column, Integer> places = new LinkedHashMap<>(4);
    int width = metadata.getColumnCount();
    for (Column column : reading.wishes().readBack()) {
      // From the end, since the application may have given another column the same label.
      for (int place = width; place > 0 && !places.containsKey(column); place--) {
        String label = metadata.getColumnLabel(place);
        if (reading.identityOnly() ? column.identity() : column.name().equalsIgnoreCase(label)) {
          places.put(column, place);
        }
      }
    }
    return places;
  }
}
