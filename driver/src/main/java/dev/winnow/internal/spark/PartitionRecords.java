package dev.winnow.internal.spark;

import dev.winnow.internal.backend.Backend;
import dev.winnow.internal.backend.DatabaseError;
import dev.winnow.internal.dialect.Dialect;
import dev.winnow.internal.dialect.ErrorCode;
import dev.winnow.internal.dialect.RowError;
import dev.winnow.internal.jdbc.JdbcBackend;
import dev.winnow.internal.jdbc.JdbcCatalog;
import dev.winnow.internal.jdbc.JdbcErrors;
import dev.winnow.internal.ledger.OwnTable;
import dev.winnow.internal.vendor.Dialects;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table that has a row for each partition that the stock writer has loaded. The row commits
 * with the partition's own, and until then its key makes another attempt wait.
 */
final class PartitionRecords {
  private static final Duration KEPT = Duration.ofDays(30);
  private static final int MAX_REMOVED = 100;
  private static final String OF_TASK = "stage = ? AND partition_id = ?";

  /** The rows of an attempt, whatever their order. */
  record Content(long rows, long fingerprint) {}

  private final Backend session;
  private final OwnTable table;

  PartitionRecords(Connection vendor) throws SQLException, DatabaseError {
    Dialect dialect = Dialects.of(new JdbcCatalog(vendor).product());
    this.session = new JdbcBackend(vendor, dialect);
    this.table =
        new OwnTable(
            dialect,
            OwnTable.prefix(session, dialect) + "spark_partitions",
            List.of(
                "stage <name> NOT NULL",
                "partition_id <number> NOT NULL",
                "created_at <time> NOT NULL",
                "row_count <number>",
                "fingerprint <number>"),
            "PRIMARY KEY (stage, partition_id)");
  }

  /** Makes the table if it is missing, and fails as misconfigured if this user may not use it. */
  void prepare(SparkTask task) throws DatabaseError {
    table.ensure(session);

    checkWritable();
    if (task.partition() == 0 && task.first()) {
      removeOld();
    }
  }

  /**
   * Adds the task's row as the first write of its transaction.
   *
   * @param load Winnow's connection, which must know that the transaction is no longer empty
   * @return false if an earlier attempt has committed one
   */
  boolean add(SparkTask task, Connection load) throws SQLException {
    String sql = table.insertInto() + "(" + table.format() + ", ?, ?, ?, NULL, NULL)";
    try (PreparedStatement insert = load.prepareStatement(sql)) {
      insert.setString(1, task.stage());
      insert.setLong(2, task.partition());
      insert.setTimestamp(3, Timestamp.valueOf(OwnTable.time(Instant.now())));
      insert.executeUpdate();
      return true;
    } catch (SQLException failure) {
      RowError refusal = table.dialect().rowError(JdbcErrors.of(failure));
      if (refusal == null || refusal.code() != ErrorCode.DUPLICATE_KEY) {
        throw failure;
      }
      if (!load.getAutoCommit()) {
        load.rollback();
      }
      return false;
    }
  }

  /** Notes that the transaction holds the whole partition. It must commit next. */
  void complete(SparkTask task, Content content) throws DatabaseError {
    table.update(
        session,
        "row_count = ?, fingerprint = ? WHERE " + OF_TASK,
        content.rows(),
        content.fingerprint(),
        task.stage(),
        task.partition());
  }

  /** What the committed attempt was given; null unless it is known to have sent it all. */
  @Nullable Content loaded(SparkTask task) throws DatabaseError {
    return table
        .select(
            session,
            "row_count, fingerprint",
            OF_TASK + " AND row_count > 0",
            task.stage(),
            task.partition())
        .stream()
        .map(row -> new Content(OwnTable.number(row.get(0)), OwnTable.number(row.get(1))))
        .findFirst()
        .orElse(null);
  }

  /** By key, since on MySQL a DELETE by age would wait for every running task. */
  private void removeOld() throws DatabaseError {
    LocalDateTime before = OwnTable.time(Instant.now().minus(KEPT));
    List<@Nullable Object> stages =
        table.select(session, "DISTINCT stage", "created_at < ?", before).stream()
            .limit(MAX_REMOVED)
            .<@Nullable Object>map(row -> row.get(0))
            .toList();
    for (Object stage : stages) {
      table.delete(session, "stage = ?", String.valueOf(stage));
    }
  }

  /** A missing privilege must show before a transaction depends on the table. */
  private void checkWritable() throws DatabaseError {
    try {
      table.update(session, "row_count = NULL WHERE 1 = 0");
    } catch (DatabaseError failure) {
      throw failure.state().startsWith("42")
          ? DatabaseError.misconfigured(
              "Grant this user SELECT, INSERT, UPDATE and DELETE on " + table.name() + ".")
          : failure;
    }
  }
}
