package dev.winnow.internal.wrapper;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.session.LoadSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A check on the parameters of a statement that passes through, made before it runs. */
record ParameterCheck(int parameterCount, Check check) {
  /** Fails if the statement must not run. */
  interface Check {
    void on(List<Object[]> executions) throws SQLException, DatabaseError;
  }

  /**
   * Keeps the rows of a strict table from joining a stored parent in place of one that was left
   * out.
   */
  static ParameterCheck ofStrictInsert(InsertForm form, LoadSession session) {
    return new ParameterCheck(
        form.text().parameterCount(),
        executions -> {
          List<JdbcRow> rows = new ArrayList<>();
          executions.forEach(parameters -> form.addRows(parameters, rows));
          session.checkStrict(RowBatch.of(rows));
        });
  }
}
