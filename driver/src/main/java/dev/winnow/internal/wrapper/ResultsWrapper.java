package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.answer.ReturnedResultSet;
import dev.winnow.internal.answer.ReturnedTable;
import dev.winnow.internal.answer.UpdateCounts;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.dialect.DatabaseTraits;
import dev.winnow.internal.dialect.DatabaseTraits.Trait;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.engine.Command;
import dev.winnow.internal.jdbc.CallingStatement;
import dev.winnow.internal.jdbc.InsertForm;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.outcome.InsertResult;
import dev.winnow.internal.session.Arrival;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A statement's results and settings: the vendor's, or Winnow's own after an intercepted call. */
abstract class ResultsWrapper extends AbstractWrapper implements Statement {
  final Statement vendor;
  final ConnectionWrapper connection;
  final ConnectionContext context;
  private final Arrival arrival;
  private @Nullable OwnResults own;
  private @Nullable RejectWarnings rejectWarnings;
  private boolean inTextBatch;
  // Whether the call that goes to the vendor next has an array that could not be divided into rows.
  private boolean rowsUnknown;
  private @Nullable ResultSetWrapper lastResult;
  private volatile @Nullable CallingStatement running;
  private int timeoutSeconds;
  private boolean escapeProcessing = true;

  ResultsWrapper(Statement vendor, ConnectionWrapper connection) {
    super(vendor);
    this.vendor = vendor;
    this.connection = connection;
    this.context = connection.context;
    this.arrival = context.session().arrivalOfNewStatement();
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    return own == null ? wrapResult(vendor.getResultSet()) : own.rows;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return own == null ? vendor.getUpdateCount() : (int) getLargeUpdateCount();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    if (own == null) {
      return vendor.getLargeUpdateCount();
    }
    return own.rows == null ? own.count : -1;
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return own == null ? vendor.getMoreResults() : getMoreResults(CLOSE_CURRENT_RESULT);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    if (own == null) {
      return vendor.getMoreResults(current);
    }
    own.moveOn(current != KEEP_CURRENT_RESULT);
    return false;
  }

  @Override
  public @Nullable ResultSet getGeneratedKeys() throws SQLException {
    return own == null
        ? wrapResult(vendor.getGeneratedKeys())
        : ReturnedResultSet.of(own.keys == null ? ReturnedTable.none() : own.keys, this);
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    SQLWarning vendors = own == null ? vendor.getWarnings() : own.warnings;
    return rejectWarnings == null ? vendors : rejectWarnings.before(vendors);
  }

  @Override
  public void clearWarnings() throws SQLException {
    vendor.clearWarnings();
    rejectWarnings = null;
    if (own != null) {
      own.warnings = null;
    }
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    vendor.setQueryTimeout(seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public void setEscapeProcessing(boolean enable) throws SQLException {
    vendor.setEscapeProcessing(enable);
    escapeProcessing = enable;
  }

  @Override
  public void cancel() throws SQLException {
    CallingStatement caller = running;
    if (caller == null) {
      vendor.cancel();
    } else {
      caller.cancel();
    }
  }

  @Override
  final @Nullable ResultSet wrapResult(@Nullable ResultSet result) {
    if (result == null) {
      return null;
    }
    if (lastResult == null || !lastResult.vendor.equals(result)) {
      lastResult = Forwarders.resultSet(result, connection, this);
    }
    return lastResult;
  }

  /**
   * Runs a statement that is not an intercepted insert.
   *
   * @param withoutResult the answer if Winnow carries it out itself; null if that is an error
   */
  final <T> T other(StatementText text, int times, @Nullable T withoutResult, SqlWork<T> vendors)
      throws SQLException {
    own = null;
    forgetRejectWarnings();

    Command command = rowsUnknown ? text.command().strict() : text.command();
    rowsUnknown = false;
    T result = context.execute(command.times(times), vendors);
    if (result != null) {
      return result;
    }
    own = new OwnResults(0);
    if (withoutResult == null) {
      throw noRows();
    }
    return withoutResult;
  }

  /**
   * The rows of a statement outside a batch; null unless it is an insert that is intercepted now.
   */
  final @Nullable List<JdbcRow> intercepted(StatementText text, Object[] parameters)
      throws SQLException {
    InsertForm form = text.form();
    if (form == null) {
      return null;
    }
    List<JdbcRow> rows = new ArrayList<>(form.rowCount());
    rowsUnknown = !form.addRows(parameters, rows);
    return !rows.isEmpty() && context.intercepts(rows, arrival) ? rows : null;
  }

  /**
   * Adds the rows of a prepared batch, or none if some are unknown. Gives each execution's number
   * of rows.
   */
  final int[] addRows(InsertForm form, List<Object[]> batch, List<JdbcRow> rows) {
    int[] sizes = new int[batch.size()];
    rowsUnknown = false;
    for (int i = 0; i < sizes.length && !rowsUnknown; i++) {
      int before = rows.size();
      rowsUnknown = !form.addRows(batch.get(i), rows);
      sizes[i] = rows.size() - before;
    }
    if (rowsUnknown) {
      rows.clear();
    }
    return sizes;
  }

  final boolean interceptsBatch(List<JdbcRow> rows) throws SQLException {
    return !rows.isEmpty() && context.intercepts(rows, arrival.as(Arrival.Form.BATCH));
  }

  /** Runs one intercepted statement, outside a batch. */
  final OwnResults insert(List<JdbcRow> rows) throws SQLException {
    InsertForm form = rows.get(0).insert();

    return context.call(
        () -> {
          OwnResults results = clearResults();
          InsertResult result = insert(rows, arrival, results).orThrow();
          results.count = UpdateCounts.ofStatement(result, skippedRowCount());
          if (!form.keys().any()
              && context.dialect().traits().keyDelivery()
                  == DatabaseTraits.KeyDelivery.LAST_ROW_ID) {
            results.keys = ReturnedTable.ofLastRowId(context.backend(), context.dialect());
          }
          return results;
        });
  }

  /** Runs an intercepted statement for the rows that it returns. */
  final ResultSet query(List<JdbcRow> rows) throws SQLException {
    if (rows.get(0).insert().text().returning() == null) {
      throw noRows();
    }
    OwnResults results = insert(rows);
    return results.rows != null ? results.rows : Objects.requireNonNull(getGeneratedKeys());
  }

  /**
   * Runs intercepted statements of a batch as one call.
   *
   * @param rowsOf how many of the rows each statement has
   */
  final long[] insertBatch(List<JdbcRow> rows, int statements, IntUnaryOperator rowsOf)
      throws SQLException {

    return context.call(
        () -> {
          OwnResults results = clearResults();
          InsertResult result = insert(rows, arrival.as(Arrival.Form.BATCH), results);
          long[] counts = UpdateCounts.ofBatch(result, statements, rowsOf, skippedRowCount());
          DatabaseError failure = result.failure();
          if (failure != null) {
            throw Failures.ofBatch(failure, counts);
          }
          results.moveOn(true);
          return counts;
        });
  }

  final void requireOpen() throws SQLException {
    if (vendor.isClosed()) {
      throw new SQLException("The statement is closed.", "HY010");
    }
  }

  /** Forgets the last call's results, as running the vendor's statement would. */
  final OwnResults clearResults() throws SQLException {
    requireOpen();
    if (lastResult != null) {
      lastResult.close();
      lastResult = null;
    }
    forgetRejectWarnings();
    own = new OwnResults(-1);
    return own;
  }

  /** Says whether the next calls are parts of one batch, whose warnings add up. */
  final void inTextBatch(boolean in) {
    inTextBatch = in;
  }

  private void forgetRejectWarnings() {
    if (!inTextBatch) {
      rejectWarnings = null;
    }
  }

  private InsertResult insert(List<JdbcRow> rows, Arrival how, OwnResults results)
      throws SQLException, DatabaseError {
    CallingStatement caller = new CallingStatement(timeoutSeconds, escapeProcessing);
    rejectWarnings = rejectWarnings == null ? new RejectWarnings() : rejectWarnings;
    InsertResult result;
    running = caller;
    try {
      result = context.insert(RowBatch.of(rows), how, caller, rejectWarnings);
    } finally {
      running = null;
    }
    if (result.failure() != null) {
      return result;
    }
    results.warnings = caller.warnings();
    InsertForm form = rows.get(0).insert();
    if (form.returnsRows()
        && (form.text().bindsArrays() || form.equals(rows.get(rows.size() - 1).insert()))) {
      ReturnedTable table = ReturnedTable.of(result, form, context.backend(), context.dialect());
      results.returned(table, form, context.dialect(), this);
    }
    return result;
  }

  private OptionalInt skippedRowCount() {
    return context.session().options().skippedRowCount();
  }

  private static SQLException noRows() {
    return new SQLException(
        "This statement returns no rows. Run it with executeUpdate or execute.", "07005");
  }

  /** The results of a statement that Winnow ran, and the vendor's statement knows nothing of. */
  static final class OwnResults {
    long count;
    @Nullable ResultSet rows;
    @Nullable ReturnedTable keys;
    @Nullable SQLWarning warnings;

    OwnResults(long count) {
      this.count = count;
    }

    /** Takes what an insert gave back, as the vendor would offer it. */
    void returned(ReturnedTable table, InsertForm form, Dialect dialect, Statement statement) {
      boolean asKeys =
          form.text().returning() == null
              || (form.keys().any() && dialect.has(Trait.KEYS_ARE_WHOLE_ROWS));
      if (asKeys) {
        keys = table;
      } else {
        rows = ReturnedResultSet.of(table, statement);
      }
    }

    void moveOn(boolean closeRows) throws SQLException {
      if (rows != null && closeRows) {
        rows.close();
      }
      rows = null;
      count = -1;
    }
  }
}
