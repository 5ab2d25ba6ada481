package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.MergeLimits;
import dev.winnow.internal.backend.PreparedWrite;
import dev.winnow.internal.backend.WriteOptions;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.statement.Overrides;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how rows travel, and runs the statements that write them. */
final class InsertSender {
  // From here on, the bulk protocol of MariaDB's client is faster than any INSERT text.
  private static final int MIN_ROWS_FOR_BULK = 100;

  private final OwnStatements statements;

  private final Dialect dialect;
  private final Binder binder;
  private final ResultAlignment alignment;
  private final Overrides overrides;
  private final @Nullable PostgresSender postgres;
  private final @Nullable MySqlLiterals literals;
  private final ClientBatching batching;

  InsertSender(
      ClientBatching batching,
      OwnStatements statements,
      Dialect dialect,
      ResultAlignment alignment,
      Overrides overrides,
      @Nullable PostgresSender postgres,
      @Nullable MySqlLiterals literals) {
    this.literals = literals;
    this.statements = statements;

    this.dialect = dialect;
    this.binder = new Binder(dialect.traits());
    this.alignment = alignment;
    this.overrides = overrides;
    this.postgres = postgres;
    this.batching = batching;
  }

  PreparedWrite prepare(List<JdbcRow> rows, WriteOptions writeOptions, CallingStatement caller) {
    boolean reads = rows.get(0).insert().returnPlan(writeOptions, dialect).reads();
    PreparedWrite special =
        postgres == null || reads
            ? null
            : postgres.prepare(
                rows, writeOptions, caller, rest -> ordinary(rest, false, writeOptions, caller));
    return special != null ? special : ordinary(rows, reads, writeOptions, caller);
  }

  private PreparedWrite ordinary(
      List<JdbcRow> rows, boolean reads, WriteOptions writeOptions, CallingStatement caller) {
    MergeLimits mergeLimits = writeOptions.mergeLimits();
    String sql = rows.get(0).insert().text().sql();
    boolean batchIsFaster =
        mergeLimits == null
            || mergeLimits.maxRows() == 1
            || (batching == ClientBatching.BULK && rows.size() >= MIN_ROWS_FOR_BULK);
    if (batchIsFaster
        && !reads
        && !movesLastKey(mergeLimits)
        && isPlainBatch(rows)
        && batching.suits(sql, rows, mergeLimits)) {
      return () -> {
        if (overrides.inspecting()) {
          return new StatementWrite(
                  OutgoingInsert.of(rows, writeOptions, dialect), mergeLimits, caller)
              .write();
        }
        overrides.beforeInsert();
        statements.sendDeferred();
        return statements.prepared(
            sql, KeyRequest.NONE, caller, statement -> runPlainBatch(rows, statement, caller));
      };
    }
    return new StatementWrite(OutgoingInsert.of(rows, writeOptions, dialect), mergeLimits, caller);
  }

  /**
   * Whether the rows are executions of one prepared text, which need no {@link OutgoingInsert}
   * each.
   */
  private static boolean isPlainBatch(List<JdbcRow> rows) {
    InsertForm form = rows.get(0).insert();
    return rows.size() > 1
        && form.prepared()
        && form.rowCount() == 1
        && form.text().selection() == null
        && !form.upsert()
        && JdbcRow.asSentOfOneForm(rows) != null;
  }

  private List<WriteResult> runPlainBatch(
      List<JdbcRow> rows, PreparedStatement statement, CallingStatement caller)
      throws SQLException, DatabaseError {
    for (JdbcRow row : rows) {
      binder.bindAlone(row, statement);
      statement.addBatch();
    }
    int[] counts = statement.executeBatch();
    statements.takeWarnings(caller, statement);

    WriteResult[] results = new WriteResult[rows.size()];
    for (int i = 0; i < results.length; i++) {
      results[i] = counts[i] == 0 ? WriteResult.NONE : WriteResult.ONE;
    }
    return Arrays.asList(results);
  }

  /** Whether sharing a statement would leave the session's last key at an earlier row. */
  private boolean movesLastKey(@Nullable MergeLimits mergeLimits) {
    return mergeLimits != null
        && mergeLimits.generatesKey()
        && dialect.has(Trait.LAST_KEY_IS_FIRST_ROW);
  }

  private final class StatementWrite implements PreparedWrite {
    private final List<OutgoingInsert> inserts;
    private final @Nullable MergeLimits mergeLimits;
    private final CallingStatement caller;
    // Among all the rows, the first of the statement that is being sent.
    private int firstRow;

    StatementWrite(
        List<OutgoingInsert> inserts, @Nullable MergeLimits mergeLimits, CallingStatement caller) {
      this.inserts = inserts;
      this.mergeLimits = mergeLimits;
      this.caller = caller;
    }

    @Override
    public boolean oneStatement() {
      OutgoingInsert insert = inserts.get(0);
      return inserts.size() == 1
          && (insert.rows().size() == 1
              || !insert.returnPlan().reads()
              || insert.returnPlan().identityOnly());
    }

    @Override
    public List<WriteResult> write() throws DatabaseError {
      overrides.beforeInsert();
      List<WriteResult> results = new ArrayList<>(inserts.size());
      OutgoingInsert last = null;
      int from = 0;
      while (from < inserts.size()) {
        int to = overrides.inspecting() || spells(inserts.get(from)) ? from + 1 : endOfBatch(from);
        firstRow = results.size();
        try {
          results.addAll(send(inserts.subList(from, to)));
        } catch (DatabaseError error) {
          if (error.origin() == DatabaseError.Origin.ALIGNMENT) {
            caller.undone();
          }
          int named = to == from + 1 && error.rowIndex() < 0 ? dialect.rowNamedBy(error) : -1;
          throw named < 0 ? error : error.atRow(results.size() + named);
        }
        // A statement that passes over all its rows leaves the session's last key alone.
        last = results.get(results.size() - 1).count() == 0 ? last : inserts.get(to - 1);
        from = to;
      }
      String catchUp =
          last != null && last.merged() && movesLastKey(mergeLimits)
              ? dialect.lastKeyAfterMerging(last.rows().size())
              : null;
      try {
        if (catchUp != null) {
          statements.command(catchUp);
        }
      } catch (DatabaseError error) {
        throw error.losingTransaction();
      }
      return results;
    }

    private boolean spells(OutgoingInsert insert) {
      return insert.merged() && literals != null && !insert.returnPlan().reads();
    }

    private int endOfBatch(int from) {
      OutgoingInsert first = inserts.get(from);
      // The last statement goes alone where it must set the session's last key.
      int end = movesLastKey(mergeLimits) ? inserts.size() - 1 : inserts.size();
      int to = from + 1;
      if (to < end && suitsBatch(first)) {
        while (to < end && first.batchesWith(inserts.get(to)) && suitsBatch(inserts.get(to))) {
          to++;
        }
      }
      return to;
    }

    private boolean suitsBatch(OutgoingInsert insert) {
      return !insert.prepared() || batching.suits(insert.sql(), insert.rows(), mergeLimits);
    }

    private List<WriteResult> send(List<OutgoingInsert> batch) throws DatabaseError {
      OutgoingInsert first = batch.get(0);
      if (postgres != null
          && batch.size() == 1
          && first.prepared()
          && !first.returnPlan().reads()) {
        return statements.prepared(
            statements.afterDeferred(first.sql()),
            KeyRequest.NONE,
            caller,
            statement -> {
              binder.bindRows(first.rows(), statement);
              statements.execute(statement);
              return answers(batch, statement, statement.getUpdateCount());
            });
      }
      String spelled =
          literals != null && spells(first) && batch.size() == 1
              ? literals.insert(first.returnPlan().text(), first.rows())
              : null;
      if (spelled != null) {
        return statements.plain(
            caller,
            false,
            statement -> answers(batch, statement, statement.executeUpdate(spelled)));
      }
      statements.sendDeferred();
      return first.prepared()
          ? statements.prepared(
              first.sql(), first.returnPlan().keys(), caller, statement -> run(batch, statement))
          : statements.plain(caller, statement -> runAsText(batch, statement));
    }

    private List<WriteResult> run(List<OutgoingInsert> batch, PreparedStatement statement)
        throws SQLException, DatabaseError {
      OutgoingInsert first = batch.get(0);
      if (batch.size() > 1) {
        for (OutgoingInsert insert : batch) {
          binder.bindRows(insert.rows(), statement);
          statement.addBatch();
        }
        return answers(batch, statement, statement.executeBatch());
      }
      binder.bindRows(first.rows(), statement);
      return first.returnPlan().query()
          ? answers(first, statement, statement.executeQuery())
          : answers(batch, statement, statement.executeUpdate());
    }

    private List<WriteResult> runAsText(List<OutgoingInsert> batch, Statement statement)
        throws SQLException, DatabaseError {
      OutgoingInsert first = batch.get(0);
      for (OutgoingInsert insert : batch) {
        binder.checkLiterals(insert.rows());
      }
      if (batch.size() > 1) {
        for (OutgoingInsert insert : batch) {
          statement.addBatch(insert.sql());
        }
        return answers(batch, statement, statement.executeBatch());
      }
      if (first.returnPlan().query()) {
        return answers(first, statement, statement.executeQuery(first.sql()));
      }
      if (dialect.traits().keyDelivery() != DatabaseTraits.KeyDelivery.LAST_ROW_ID) {
        return answers(batch, statement, first.returnPlan().keys().execute(statement, first.sql()));
      }
      // SQLite's executeUpdate would count a trigger's rows too.
      statement.execute(first.sql());
      return answers(batch, statement, statement.getUpdateCount());
    }

    private List<WriteResult> answers(
        OutgoingInsert insert, Statement statement, ResultSet returned)
        throws SQLException, DatabaseError {
      try (returned) {
        List<WriteResult> rows = ReturnedRows.read(returned, insert);
        overrides.afterStatement(firstRow);
        statements.takeWarnings(caller, statement);
        return alignment.of(List.of(insert), new int[] {rows.size()}, rows);
      }
    }

    private List<WriteResult> answers(
        List<OutgoingInsert> batch, Statement statement, int... counts)
        throws SQLException, DatabaseError {
      boolean reads = batch.get(0).returnPlan().reads();
      // SQLite's client opens a query for the key unasked, and an open query stops a VACUUM.
      boolean open =
          reads || dialect.traits().keyDelivery() == DatabaseTraits.KeyDelivery.LAST_ROW_ID;
      List<WriteResult> rows;
      try (ResultSet keys = open ? statement.getGeneratedKeys() : null) {
        rows = keys == null || !reads ? List.of() : ReturnedRows.read(keys, batch.get(0));
      }
      overrides.afterStatement(firstRow);

      statements.takeWarnings(caller, statement);
      return alignment.of(batch, counts, rows);
    }
  }
}
