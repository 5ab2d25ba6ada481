package dev.winnow.internal.jdbc;

import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.Delivery;
import dev.winnow.internal.backend.Merging;
import dev.winnow.internal.backend.Wishes;
import dev.winnow.internal.backend.Written;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.Traits;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses how rows travel, and runs the statements that write them. */
final class InsertSender {
  // From here on, the bulk protocol of MariaDB's client is faster than any INSERT text.
  private static final int FEWEST_FOR_BULK = 100;

  private final OwnStatements statements;
  private final RidingSavepoints riders;
  private final Dialect dialect;
  private final Binder binder;
  private final Alignment alignment;
  private final @Nullable PostgresClient postgres;
  private final ClientBatching batching;

  InsertSender(
      ClientBatching batching,
      OwnStatements statements,
      RidingSavepoints riders,
      Dialect dialect,
      Alignment alignment,
      @Nullable PostgresClient postgres) {
    this.statements = statements;
    this.riders = riders;
    this.dialect = dialect;
    this.binder = new Binder(dialect.traits());
    this.alignment = alignment;
    this.postgres = postgres;
    this.batching = batching;
  }

  Delivery prepare(List<JdbcRow> rows, Wishes wishes, Caller caller) {
    Merging merging = wishes.merging();
    boolean reads = Reading.of(rows.get(0).form, wishes, dialect).reads();
    Merging.Copy copy = merging == null || reads || caller.timed() ? null : merging.copy();
    byte[] data =
        postgres == null || copy == null || rows.size() < copy.fewestRows()
            ? null
            : CopyText.of(rows, copy.types());
    if (postgres != null && copy != null && data != null) {
      PostgresClient client = postgres;
      return new Whole(
          () -> {
            riders.flush();
            return Alignment.ofCopy(
                rows.size(), client.copy(copy.sql(), data, caller), wishes.answered());
          });
    }
    boolean batchIsFaster =
        merging == null
            || merging.mostRows() == 1
            || (batching == ClientBatching.BULK && rows.size() >= FEWEST_FOR_BULK);
    if (batchIsFaster
        && !reads
        && !movesLastKey(merging)
        && PlainBatch.fits(rows)
        && batching.suits(rows.get(0).form.text().sql(), rows, merging)) {
      return new Whole(
          () -> {
            riders.flush();
            return statements.prepared(
                rows.get(0).form.text().sql(),
                KeyRequest.NONE,
                caller,
                new PlainBatch(rows, binder, caller));
          });
    }
    return new Inserting(Sends.of(rows, wishes, merging, dialect), merging, caller);
  }

  /** Whether sharing a statement would leave the session's last key at an earlier row. */
  private boolean movesLastKey(@Nullable Merging merging) {
    return merging != null
        && merging.generatesKey()
        && dialect.traits().has(Traits.Trait.LAST_KEY_IS_FIRST_ROW);
  }

  /** Rows that travel in one piece, but not as one INSERT. */
  private record Whole(Callable call) implements Delivery {
    interface Callable {
      List<Written> run() throws DatabaseError;
    }

    @Override
    public boolean oneStatement() {
      return false;
    }

    @Override
    public List<Written> write() throws DatabaseError {
      return call.run();
    }
  }

  private final class Inserting implements Delivery {
    private final List<Send> sends;
    private final @Nullable Merging merging;
    private final Caller caller;

    Inserting(List<Send> sends, @Nullable Merging merging, Caller caller) {
      this.sends = sends;
      this.merging = merging;
      this.caller = caller;
    }

    @Override
    public boolean oneStatement() {
      Send send = sends.get(0);
      return sends.size() == 1
          && (send.rows().size() == 1 || !send.reading().reads() || send.reading().identityOnly());
    }

    @Override
    public List<Written> write() throws DatabaseError {
      List<Written> results = new ArrayList<>(sends.size());
      int from = 0;
      while (from < sends.size()) {
        int to = endOfBatch(from);
        try {
          results.addAll(send(sends.subList(from, to), caller));
        } catch (DatabaseError error) {
          int named = to == from + 1 ? dialect.rowNamedBy(error) : -1;
          throw named < 0 ? error : error.atRow(results.size() + named);
        }
        from = to;
      }
      Send last = sends.get(sends.size() - 1);
      String catchUp =
          last.merged() && movesLastKey(merging)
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

    private int endOfBatch(int from) {
      Send first = sends.get(from);
      // The last statement goes alone where it must set the session's last key.
      int end = movesLastKey(merging) ? sends.size() - 1 : sends.size();
      int to = from + 1;
      if (to < end && suitsBatch(first)) {
        while (to < end && first.batchesWith(sends.get(to)) && suitsBatch(sends.get(to))) {
          to++;
        }
      }
      return to;
    }

    private boolean suitsBatch(Send send) {
      return !send.prepared() || batching.suits(send.sql(), send.rows(), merging);
    }
  }

  private List<Written> send(List<Send> batch, Caller caller) throws DatabaseError {
    Send first = batch.get(0);
    if (postgres != null && batch.size() == 1 && first.prepared() && !first.reading().reads()) {
      return statements.prepared(
          riders.before(first.sql()),
          KeyRequest.NONE,
          caller,
          statement -> runWithRiders(first, statement, caller));
    }
    riders.flush();
    return first.prepared()
        ? statements.prepared(
            first.sql(), first.reading().keys(), caller, statement -> run(batch, statement, caller))
        : statements.plain(caller, statement -> runAsText(batch, statement, caller));
  }

  private List<Written> runWithRiders(Send send, PreparedStatement statement, Caller caller)
      throws SQLException, DatabaseError {
    binder.bindRows(send.rows(), statement);
    riders.execute(statement);
    return answers(List.of(send), new int[] {statement.getUpdateCount()}, statement, caller);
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
