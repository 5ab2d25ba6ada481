package dev.winnow.internal.answer;

import dev.winnow.internal.backend.Column;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Sql;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.ResultShape;
import dev.winnow.internal.jdbc.ReturnedValue;
import dev.winnow.internal.outcome.InsertResult;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import javax.sql.rowset.RowSetMetaDataImpl;
import org.jspecify.annotations.Nullable;

/**
 * The generated keys or RETURNING rows of one call: one for each row sent, in order.
 *
 * @param rows each row's values
 */
public record ReturnedTable(ResultShape shape, List<List<ReturnedValue>> rows) {
  /** Gathers what the database gave, and stands in for the rows that it did not take. */
  @SuppressWarnings("unchecked") // That is what this backend puts into a result.
  public static ReturnedTable of(
      InsertResult call, InsertForm form, JdbcBackend backend, Dialect dialect)
      throws SQLException, DatabaseError {
    ResultShape shape = form.shape();
    if (shape == null) {
      shape = PlaceholderRows.shape(form, call.row(0).table(), backend, dialect);
    }
    List<List<ReturnedValue>> rows = new ArrayList<>(call.size());
    List<@Nullable Column> sources = null;
    for (int i = 0; i < call.size(); i++) {
      WriteResult result = call.result(i);
      boolean restored = result != null && result.returned() instanceof WriteResult.Restored;
      if (result != null && result.returned() != null && !restored) {
        rows.add((List<ReturnedValue>) result.returned());
      } else if (result == null || restored || !result.generated().isEmpty()) {
        sources =
            sources == null ? PlaceholderRows.sources(form, shape, call.row(i).table()) : sources;
        // A table that generates no key gives the application none to count on.
        if (!shape.identityOnly() || sources.get(0) != null) {
          rows.add(PlaceholderRows.values(call, i, sources));
        }
      }
    }
    return new ReturnedTable(shape, rows);
  }

  /** SQLite's client offers this after any insert, whether or not keys were asked for. */
  public static ReturnedTable ofLastRowId(JdbcBackend backend, Dialect dialect)
      throws SQLException, DatabaseError {
    String function = Objects.requireNonNull(dialect.generatedKeyLabel());
    Object key = backend.select(Sql.of("SELECT " + function)).get(0).get(0);
    return new ReturnedTable(
        ResultShape.ofIdentity(function), List.of(List.of(new ReturnedValue(key, null))));
  }

  public static ReturnedTable none() {
    return new ReturnedTable(
        new ResultShape(new RowSetMetaDataImpl(), List.of(), new BitSet(), false), List.of());
  }
}
