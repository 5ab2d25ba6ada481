package dev.winnow.internal.wrapper;

import dev.winnow.internal.answer.ReturnedTable;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.RowBatch;
import dev.winnow.internal.backend.RowSource;
import dev.winnow.internal.backend.WriteResult;
import dev.winnow.internal.binding.BoundValues;
import dev.winnow.internal.jdbc.CallingStatement;
import dev.winnow.internal.jdbc.JdbcRow;
import dev.winnow.internal.jdbc.ReturnedValue;
import dev.winnow.internal.outcome.InsertResult;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link LoadConnection}'s INSERT of one row, which takes batches of rows with their sources. */
public final class PreparedInsert implements AutoCloseable {
  /**
   * A value that the database generated.
   *
   * @param text as the database spells it
   */
  public record Key(Object value, String text) {}

  /** What became of a batch's rows. One that failed has a result too. */
  public final class Result {
    private final InsertResult rows;
    private final List<List<ReturnedValue>> returned;

    private Result(InsertResult rows, List<List<ReturnedValue>> returned) {
      this.rows = rows;
      this.returned = returned;
    }

    /** Whether the stop, or an error that is no row's fault, ended the batch. */
    public boolean failed() {
      return rows.failure() != null;
    }

    public Result orThrow() throws SQLException {
      DatabaseError failure = rows.failure();
      if (failure != null) {
        throw ExplainedException.of(failure);
      }
      return this;
    }

    /** Whether the database took the row and wrote nothing, as an upsert or a trigger may. */
    public boolean changedNothing(int row) {
      WriteResult result = rows.result(row);
      return result != null && result.count() == 0;
    }

    /** Whether the row has changed a stored one, by its source's rule. */
    public boolean updated(int row) {
      WriteResult result = rows.result(row);
      return result != null && result.count() == WriteResult.UPDATED;
    }

    public boolean passedOver(int row) {
      return rows.passedOver(row);
    }

    /** How many rows were loaded already. */
    public long passedOver() {
      return rows.passedOverRows();
    }

    /**
     * By column, those of the wanted keys that are known. A row that was left out has placeholders.
     */
    public Map<String, Key> keys(int row) {
      if (returned.size() != rows.size()) {
        return Map.of();
      }
      Map<String, Key> known = new HashMap<>();
      for (int i = 0; i < Math.min(keys.size(), returned.get(row).size()); i++) {
        ReturnedValue key = returned.get(row).get(i);
        Object value =
            key.value() instanceof BigInteger number ? new BigDecimal(number) : key.value();
        if (value != null) {
          known.put(keys.get(i), new Key(value, Objects.toString(key.text(), value.toString())));
        }
      }
      return known;
    }
  }

  private final InsertWrapper statement;
  private final List<String> keys;
  private List<JdbcRow> added = new ArrayList<>();

  PreparedInsert(InsertWrapper statement, List<String> keys) {
    this.statement = statement;
    this.keys = keys;
  }

  /** For the setters. */
  public PreparedStatement parameters() {
    return statement;
  }

  /** Whether a value's class tells its setter. */
  public static boolean plain(@Nullable Object value) {
    return value != null && BoundValues.impliesSetter(value);
  }

  /** Binds a value that is {@link #plain}. */
  public void set(int number, Object plain) throws SQLException {
    statement.setPlain(number, plain);
  }

  /** Begins a batch of about so many rows, and drops what a failure has left of the last. */
  public void begin(int rows) {
    added = new ArrayList<>(rows);
  }

  /** Adds a row of the values that are bound now. */
  public void add(RowSource source) throws SQLException {
    added.add(statement.row(source));
  }

  /** Adds a row with a {@link #plain} value for each parameter. It keeps the array. */
  public void add(Object[] plain, RowSource source) {
    added.add(statement.row(plain, source));
  }

  /** Sends the rows that were added. There must be at least one. */
  public Result execute() throws SQLException {
    List<JdbcRow> rows = added;
    begin(0);
    ConnectionContext context = statement.context;
    return context.call(
        () -> {
          InsertResult result =
              context.insert(
                  RowBatch.of(rows),
                  context.session().arrivalOfNewStatement(),
                  new CallingStatement(0, true),
                  context.warnings());
          return new Result(
              result,
              keys.isEmpty() || result.failure() != null
                  ? List.of()
                  : ReturnedTable.of(
                          result, rows.get(0).insert(), context.backend(), context.dialect())
                      .rows());
        });
  }

  @Override
  public void close() throws SQLException {
    statement.close();
  }
}
