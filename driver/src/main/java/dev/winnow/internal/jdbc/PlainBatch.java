package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.WriteResult;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Executions of one prepared text that return nothing, as one of the client's batches. It spares
 * each row a {@link OutgoingInsert}.
 */
record PlainBatch(List<JdbcRow> rows, Binder binder, CallingStatement caller)
    implements OwnStatements.Use<PreparedStatement, List<WriteResult>> {
  static boolean fits(List<JdbcRow> rows) {
    InsertForm form = rows.get(0).insert();
    if (rows.size() == 1 || !form.prepared() || form.rowCount() > 1 || form.upsert()) {
      return false;
    }
    for (JdbcRow row : rows) {
      if (!row.insert().equals(form) || row.pins() != null) {
        return false;
      }
    }
    return true;
  }

  @Override
  public List<WriteResult> run(PreparedStatement statement) throws SQLException, DatabaseError {
    for (JdbcRow row : rows) {
      binder.bindAlone(row, statement);
      statement.addBatch();
    }
    int[] counts = statement.executeBatch();
    caller.takeWarnings(statement);
    List<WriteResult> results = new ArrayList<>(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      results.add(counts[i] == 0 ? WriteResult.NONE : WriteResult.ONE);
    }
    return results;
  }
}
