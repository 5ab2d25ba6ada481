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
import dev.winnow.internal.wrapper.ClientHabits.Method;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntFunction;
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
  private boolean failsAsClosed;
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
    OwnResults results = own();
    return results == null ? wrapResult(vendor.getResultSet()) : whileOpen(results).rows;
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return own() == null ? vendor.getUpdateCount() : (int) getLargeUpdateCount();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    OwnResults results = own();
    if (results == null) {
      return vendor.getLargeUpdateCount();
    }
    return results.rows == null ? results.count : -1;
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return own() == null ? vendor.getMoreResults() : getMoreResults(CLOSE_CURRENT_RESULT);
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    OwnResults results = own();
    if (results == null) {
      return vendor.getMoreResults(current);
    }
    whileOpen(results).moveOn(current != KEEP_CURRENT_RESULT);
    return false;
  }

  @Override
  public @Nullable ResultSet getGeneratedKeys() throws SQLException {
    OwnResults results = vendor.isClosed() ? null : own;
    if (results == null) {
      return wrapResult(vendor.getGeneratedKeys());
    }
    if (!results.keysAskedFor) {
      context.habits().beforeUnaskedKeys();
    }
    results.givenKeys =
        ReturnedResultSet.of(results.keys == null ? ReturnedTable.none() : results.keys, this);
    return results.givenKeys;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    SQLWarning vendors = databaseWarnings();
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
  public void close() throws SQLException {
    failsAsClosed = context.habits().answersWhenClosed();
    if (own == null && !context.habits().answersWhenClosed()) {
      own = new OwnResults(-1);
    }
    if (own != null) {
      own.moveOn(true);
      if (own.givenKeys != null && context.habits().closesKeys(own.keys != null)) {
        own.givenKeys.close();
      }
    }
    vendor.close();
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
    if (failsAsClosed) {
      return context.exclusively(vendors);
    }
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
  final @Nullable List<JdbcRow> intercepted(StatementText text, Object[] parameters, Method method)
      throws SQLException {
    InsertForm form = text.form();
    if (form == null) {
      return null;
    }
    List<JdbcRow> rows = new ArrayList<>(form.rowCount());
    rowsUnknown = !form.addRows(parameters, rows);
    return !rows.isEmpty() && context.intercepts(rows, arrival, refused(form, method))
        ? rows
        : null;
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
    return !rows.isEmpty()
        && context.intercepts(
            rows, arrival.as(Arrival.Form.BATCH), refused(rows.get(0).insert(), Method.BATCH));
  }

  /** Whether the vendor's client fails the call whatever its rows, and so had best do it itself. */
  private boolean refused(InsertForm form, Method method) throws SQLException {
    ClientHabits habits = context.habits();
    InsertForm ownForm = this instanceof PreparedWrapper wrapper ? wrapper.text.form() : null;
    boolean prepared = this instanceof PreparedStatement;
    return vendor.isClosed()
        || habits.refuses(method, givesRows(form, context.dialect()), prepared)
        || habits.refuses(form.keys(), prepared)
        || (prepared
            && method != Method.BATCH
            && !form.equals(ownForm)
            && habits.refusesTextWhenPrepared());
  }

  /** Whether it gives a result set, and not a count with generated keys. */
  private static boolean givesRows(InsertForm form, Dialect dialect) {
    return form.text().returning() != null
        && !(form.keys().any() && dialect.has(Trait.KEYS_ARE_WHOLE_ROWS));
  }

  /** Runs one intercepted statement, outside a batch. */
  final OwnResults insert(List<JdbcRow> rows) throws SQLException {

    return context.call(
        () -> {
          OwnResults results = clearResults();
          InsertResult result = insert(rows, arrival, results).orThrow();
          results.count = UpdateCounts.ofStatement(result, skippedRowCount());
          if (results.keys == null
              && context.dialect().traits().keyDelivery()
                  == DatabaseTraits.KeyDelivery.LAST_ROW_ID) {
            results.keys = ReturnedTable.ofLastRowId(context.backend(), context.dialect());
          }
          return results;
        });
  }

  /** Runs an intercepted statement for the rows that it returns. */
  final @Nullable ResultSet query(List<JdbcRow> rows) throws SQLException {
    OwnResults results = insert(rows);
    results.keys = null;
    return results.rows;
  }

  /**
   * Runs intercepted statements of a batch as one call.
   *
   * @param formOf gives each statement
   * @param rowsOf how many of the rows each has
   */
  final long[] insertBatch(
      List<JdbcRow> rows, int statements, IntFunction<InsertForm> formOf, IntUnaryOperator rowsOf)
      throws SQLException {
    return context.call(
        () -> {
          OwnResults results = clearResults();
          // A transaction of Winnow's own that is open already has more of the batch to come.
          Arrival how =
              new Arrival(
                  Arrival.Form.BATCH, !context.session().ownsTransaction(), arrival.stopsSeen());
          InsertResult result = insert(rows, how, results);
          long[] counts = UpdateCounts.ofBatch(result, statements, rowsOf, skippedRowCount());
          DatabaseError failure = result.failure();
          if (failure != null) {
            results.failedCounts = counts;
            SQLException thrown = Failures.ofBatch(failure, counts);
            throw TextBatch.isWinnows(thrown)
                    || result.tookAny()
                    || !context.habits().wrapsFailureOfBatch(this instanceof PreparedStatement)
                ? thrown
                : context.habits().batchFailure(thrown, counts);
          }
          for (int i = 0; i < statements; i++) {
            if (counts[i] >= 0 && givesRows(formOf.apply(i), context.dialect())) {
              counts[i] = context.habits().countBesideRows(counts[i]);
            }
          }
          results.moveOn(true);
          return counts;
        });
  }

  /** The true counts of an intercepted batch that has failed, whatever its exception shows. */
  final long[] countsOfFailedBatch() {
    return own == null ? new long[0] : own.failedCounts;
  }

  /**
   * Whether the vendor's statement is sure to run nothing, so that the session need not hear of it.
   */
  final boolean failsAsClosed() {
    return failsAsClosed;
  }

  /** Those of the last call, without Winnow's own for its rejects. */
  final @Nullable SQLWarning databaseWarnings() throws SQLException {
    OwnResults results = own();
    return results == null ? vendor.getWarnings() : results.warnings;
  }

  /** Null where the vendor's statement answers, as most do once they are closed. */
  private @Nullable OwnResults own() throws SQLException {
    return own != null && vendor.isClosed() && context.habits().answersWhenClosed() ? null : own;
  }

  private OwnResults whileOpen(OwnResults results) throws SQLException {
    if (vendor.isClosed()) {
      throw new SQLException("The statement is closed.");
    }
    return results;
  }

  /** Forgets the last call's results, as running the vendor's statement would. */
  final OwnResults clearResults() throws SQLException {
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
    InsertForm form = rows.get(0).insert();
    results.warnings = caller.warnings();
    results.keysAskedFor = form.keys().any();
    if (result.failure() != null) {
      return result;
    }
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
    long[] failedCounts = {};
    boolean keysAskedFor;
    @Nullable ResultSet rows;
    @Nullable ReturnedTable keys;
    @Nullable ResultSet givenKeys;
    @Nullable SQLWarning warnings;

    OwnResults(long count) {
      this.count = count;
    }

    /** Takes what an insert gave back, as the vendor would offer it. */
    void returned(ReturnedTable table, InsertForm form, Dialect dialect, Statement statement) {
      if (givesRows(form, dialect)) {
        rows = ReturnedResultSet.of(table, statement);
      } else {
        keys = table;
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
