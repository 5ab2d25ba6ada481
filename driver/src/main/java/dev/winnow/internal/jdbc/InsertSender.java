package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Wishes;
import dev.winnow.internal.backend.Written;
import dev.winnow.internal.dialect.Dialect;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Runs the statements that write rows. */
final class InsertSender {
  private final OwnStatements statements;
  private final Dialect dialect;
  private final Binder binder;
  private final Alignment alignment;

  InsertSender(OwnStatements statements, Dialect dialect, Binder binder, Alignment alignment) {
    this.statements = statements;
    this.dialect = dialect;
    this.binder = binder;
    this.alignment = alignment;
  }

  List<Written> write(List<JdbcRow> rows, Wishes wishes, Caller caller) throws DatabaseError {
    List<Send> sends = Send.of(rows, wishes, dialect);
    List<Written> results = new ArrayList<>(rows.size());
    int from = 0;
    while (from < sends.size()) {
      Send first = sends.get(from);
      int to = from + 1;
      while (to < sends.size() && first.batchesWith(sends.get(to))) {
        to++;
      }
      List<Send> batch = sends.subList(from, to);
      results.addAll(
          first.prepared()
              ? statements.prepared(
                  first.sql(),
                  first.reading().keys(),
                  caller,
                  statement -> run(batch, statement, caller))
              : statements.plain(caller, statement -> runAsText(batch, statement, caller)));
      from = to;
    }
    return results;
  }

  private List<Written> run(List<Send> batch, PreparedStatement statement, Caller caller)
      throws SQLException, DatabaseError {
    Send first = batch.get(0);
    if (batch.size() > 1) {
      for (Send send : batch) {
        binder.bindRows(send.rows(), statement);
        statement.addBatch();
      }
      return answers(batch, statement.executeBatch(), statement, caller);
    }
    binder.bindRows(first.rows(), statement);
    return first.reading().query()
        ? answers(first, statement.executeQuery())
        : answers(batch, new int[] {statement.executeUpdate()}, statement, caller);
  }

  private List<Written> runAsText(List<Send> batch, Statement statement, Caller caller)
      throws SQLException, DatabaseError {
    Send first = batch.get(0);
    for (Send send : batch) {
      binder.checkLiterals(send.rows());
    }
    if (batch.size() > 1) {
      for (Send send : batch) {
        statement.addBatch(send.sql());
      }
      return answers(batch, statement.executeBatch(), statement, caller);
    }
    return first.reading().query()
        ? answers(first, statement.executeQuery(first.sql()))
        : answers(
            batch,
            new int[] {first.reading().keys().execute(statement, first.sql())},
            statement,
            caller);
  }

  private List<Written> answers(Send send, ResultSet returned) throws SQLException, DatabaseError {
    try (returned) {
      List<Written> rows = ReturnedRows.read(returned, send);
      return alignment.of(List.of(send), new int[] {rows.size()}, rows);
    }
  }

  private List<Written> answers(List<Send> batch, int[] counts, Statement statement, Caller caller)
      throws SQLException, DatabaseError {
    List<Written> rows = List.of();
    if (batch.get(0).reading().reads()) {
      try (ResultSet keys = statement.getGeneratedKeys()) {
        rows = keys == null ? rows : ReturnedRows.read(keys, batch.get(0));
      }
    }
    caller.takeWarnings(statement);
    return alignment.of(batch, counts, rows);
  }
}
