package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.binding.PlainValues;
import dev.winnow.internal.sql.ReturningList;
import java.math.BigInteger;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads what an insert gave back, and divides it between the application and the engine. */
final class ReturnedRows {

  private ReturnedRows() {}

  /** One result for each row that came back, not yet matched with the rows that were sent. */
  static List<WriteResult> read(ResultSet result, OutgoingInsert insert) throws SQLException {
    ReturnPlan returnPlan = insert.returnPlan();
    InsertForm form = insert.rows().get(0).insert();
    List<WriteResult> rows = new ArrayList<>();
    if (!result.next()) {
      return rows;
    }
    ResultSetMetaData metadata = result.getMetaData();
    int shown =
        returnPlan.options().answered() && form.returnsRows()
            ? metadata.getColumnCount() - returnPlan.appended()
            : 0;
    ResultShape shape = form.shape();
    if (shown > 0 && (shape == null || shape.labels().size() != shown)) {
      form.gives(ResultShape.of(metadata, shown, returnPlan.identityOnly()));
    }
    Map<Column, Integer> places = places(metadata, returnPlan);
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
      rows.add(
          new WriteResult(1, generated, shown > 0 ? ResultValues.returned(result, shown) : null));
    } while (result.next());
    return rows;
  }

  /** The values that the application gets for a row. */
  static List<WriteResult.Cell> cells(InsertForm form, WriteResult result) {
    ResultShape shape = form.shape();
    if (shape == null || !(result.returned() instanceof List<?> values)) {
      return List.of();
    }
    // A label that RETURNING gives need not be its column's name.
    ReturningList returning = form.returning();
    boolean labelsAreColumns = returning == null || returning.onlyColumns();
    List<WriteResult.Cell> cells = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      ReturnedValue returned = (ReturnedValue) values.get(i);
      Object value = returned.value();
      if (value instanceof Timestamp stamp && shape.zoned().get(i)) {
        value = stamp.toInstant().atOffset(ZoneOffset.UTC);
      } else if (value instanceof java.util.Date) {
        value = PlainValues.of(value, null);
      } else if (value instanceof Clob) {
        value = returned.text();
      }
      cells.add(
          new WriteResult.Cell(
              shape.identityOnly() ? null : labelsAreColumns ? shape.labels().get(i) : "", value));
    }
    return cells;
  }

  /** Where in the result each column lies that the engine wants. */
  private static Map<Column, Integer> places(ResultSetMetaData metadata, ReturnPlan returnPlan)
      throws SQLException {
    Map<Column, Integer> places = new LinkedHashMap<>(4);
    int width = metadata.getColumnCount();
    for (Column column : returnPlan.options().readBack()) {
      // From the end, since the application may have given another column the same label.
      for (int place = width; place > 0 && !places.containsKey(column); place--) {
        String label = metadata.getColumnLabel(place);
        if (returnPlan.identityOnly() ? column.identity() : column.name().equalsIgnoreCase(label)) {
          places.put(column, place);
        }
      }
    }
    return places;
  }
}
