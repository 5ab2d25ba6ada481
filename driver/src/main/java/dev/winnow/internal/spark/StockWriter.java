package dev.winnow.internal.spark;

import dev.winnow.internal.answer.Failures;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.backend.SqlStates;
import dev.winnow.internal.jdbc.JdbcSessions;
import dev.winnow.internal.ledger.Fingerprint;
import dev.winnow.internal.options.Options;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets only one attempt of Spark's stock writer load a partition. Spark tries again whenever it has
 * not heard of a task's success, though the task may have committed, or may still be running.
 */
public final class StockWriter {
  /** Opens Winnow's connection around a vendor's. */
  public interface Wrapping {
    Connection around(JdbcSessions.Source source) throws SQLException;
  }

  private interface Call {
    @Nullable Object run(Method method, Object[] arguments) throws Throwable;
  }

  private final SparkTask task;
  private final Connection load;
  private final PartitionRecords records;
  private boolean begun;
  // What an earlier attempt has committed; null if this one loads the partition.
  private PartitionRecords.@Nullable Content loadedBefore;
  private long rows;
  // The sum of the rows' fingerprints, since a shuffle gives them in any order.
  private long fingerprint;
  private long rowFingerprint;

  private StockWriter(SparkTask task, Connection load, PartitionRecords records) {
    this.task = task;
    this.load = load;
    this.records = records;
  }

  /** Opens a connection. For any caller but the writer it is just what the wrapping gives. */
  public static Connection connect(JdbcSessions.Source source, Options options, Wrapping wrapping)
      throws SQLException {
    SparkTask task = options.tolerate() == Options.Tolerate.NONE ? null : SparkTask.connecting();
    if (task == null) {
      return wrapping.around(source);
    }
    List<Connection> vendors = new ArrayList<>();
    Connection load =
        wrapping.around(
            () -> {
              Connection vendor = source.connect();
              vendors.add(vendor);
              return vendor;
            });
    try {
      PartitionRecords records = records(vendors.get(0), task);
      return records == null
          ? load
          : proxy(Connection.class, new StockWriter(task, load, records)::onConnection);
    } catch (SQLException | RuntimeException failure) {
      try (load) {
        throw failure;
      }
    }
  }

  /** Null for a first attempt that may not use the table. Every later one is then refused. */
  private static @Nullable PartitionRecords records(Connection vendor, SparkTask task)
      throws SQLException {
    try {
      PartitionRecords records = new PartitionRecords(vendor);
      records.prepare(task);
      return records;
    } catch (DatabaseError failure) {
      if (!failure.state().equals(SqlStates.CONFIGURATION)) {
        throw Failures.of(failure);
      }
      if (task.first()) {
        return null;
      }
      throw new SQLException(
          "Spark is trying partition %d again, and Winnow cannot tell whether an earlier attempt has loaded it. That attempt's own error is in Spark's log. %s"
              .formatted(task.partition(), failure.message()),
          SqlStates.CONFIGURATION);
    }
  }

  private @Nullable Object onConnection(Method method, Object[] arguments) throws Throwable {
    if (method.getName().equals("commit") && begun) {
      beforeCommit();
    }
    Object result = forward(load, method, arguments);
    return result instanceof PreparedStatement insert
        ? proxy(PreparedStatement.class, (called, given) -> onInsert(insert, called, given))
        : result;
  }

  private @Nullable Object onInsert(PreparedStatement insert, Method method, Object[] arguments)
      throws Throwable {
    if (method.getDeclaringClass() == PreparedStatement.class
        && method.getName().startsWith("set")) {
      note(method.getName().equals("setNull") ? null : arguments[1]);
    } else if (method.getName().equals("addBatch")) {
      rows++;
      fingerprint += rowFingerprint;
      rowFingerprint = 0;
    } else if (method.getName().equals("executeBatch") && passesOver()) {
      insert.clearBatch();
      return new int[0];
    }
    return forward(insert, method, arguments);
  }

  @SuppressWarnings("JavaUtilDate") // JDBC's dates are of that class.
  private void note(@Nullable Object value) throws SQLException {
    // A date's text is slow to make, and an array's may not tell its items.
    Object plain =
        value instanceof Date date
            ? date.getTime()
            : value instanceof Array array ? array.getArray() : value;
    try {
      rowFingerprint = Fingerprint.value(rowFingerprint, plain);
    } catch (DatabaseError failure) {
      throw Failures.of(failure);
    }
  }

  /** The first time, it waits for any other attempt that is writing. */
  private boolean passesOver() throws SQLException {
    try {
      if (!begun && !records.add(task, load)) {
        loadedBefore = records.loaded(task);
        if (loadedBefore == null) {
          throw refusal(
              "an earlier attempt may have committed a part of it",
              "leave Spark's isolationLevel and Winnow's onStop at their defaults");
        }
      }
    } catch (DatabaseError failure) {
      throw Failures.of(failure);
    }
    begun = true;
    return loadedBefore != null;
  }

  private void beforeCommit() throws SQLException {
    PartitionRecords.Content content = new PartitionRecords.Content(rows, fingerprint);
    if (loadedBefore == null) {
      try {
        records.complete(task, content);
      } catch (DatabaseError failure) {
        throw Failures.of(failure);
      }
    } else if (!content.equals(loadedBefore)) {
      throw refusal(
          "its %d rows are not the %d that an earlier attempt has loaded"
              .formatted(rows, loadedBefore.rows()),
          "give the partitions the same rows at every attempt, as Dataset.checkpoint() does");
    } else {
      System.getLogger("dev.winnow")
          .log(
              System.Logger.Level.INFO,
              "Passed over the %d rows of Spark's partition %d, which an earlier attempt has loaded."
                  .formatted(rows, task.partition()));
    }
  }

  private SQLException refusal(String cause, String remedy) {
    return new SQLException(
        "Winnow did not load Spark's partition %d again: %s. Remove this job's rows before you run it again, and %s."
            .formatted(task.partition(), cause, remedy),
        SqlStates.REFUSED);
  }

  private static <T> T proxy(Class<T> type, Call call) {
    return type.cast(
        Proxy.newProxyInstance(
            StockWriter.class.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> call.run(method, arguments)));
  }

  private static @Nullable Object forward(Object target, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw Objects.requireNonNull(thrown.getCause());
    }
  }
}
