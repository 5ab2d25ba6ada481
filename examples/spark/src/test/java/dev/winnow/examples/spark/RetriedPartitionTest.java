package dev.winnow.examples.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The stock writer sends two partitions of 100 rows, of which two in each are bad, to a table with
 * no unique key. The first attempt at partition 1 fails.
 */
@ExtendWith(Cluster.class)
class RetriedPartitionTest {
  private static final List<String> EACH_GOOD_ROW_ONCE =
      IntStream.range(0, 200).filter(id -> id % 50 != 0).mapToObj(Integer::toString).toList();

  private enum Fault {
    NONE,
    BEFORE_COMMIT,
    AFTER_COMMIT,
    /** The retry also has one row less. */
    AFTER_COMMIT_WITH_FEWER_ROWS,
    /** The retry has as many rows, but one is another. */
    AFTER_COMMIT_WITH_OTHER_ROWS
  }

  @AutoClose private TestDatabase database;

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MYSQL"})
  void aTaskThatFailsAfterItsCommitLoadsOnce(Database kind, SparkSession spark) {
    createTable(kind);

    writer(spark, Fault.AFTER_COMMIT, "rejectTable=rejects&run=payments&stopOnErrors=4").save();

    assertThat(ids()).isEqualTo(EACH_GOOD_ROW_ONCE);

    assertThat(database.rows("SELECT count(*) FROM rejects")).containsExactly("4");
    assertThat(database.rows("SELECT row_count FROM winnow_spark_partitions"))
        .containsExactly("100", "100");
  }

  @Test
  void aTaskThatCommittedNothingIsLoadedByItsRetry(SparkSession spark) {
    createTable(Database.POSTGRESQL);

    writer(spark, Fault.BEFORE_COMMIT, "rejectTable=rejects").save();

    assertThat(ids()).isEqualTo(EACH_GOOD_ROW_ONCE);
    assertThat(database.rows("SELECT count(*) FROM rejects")).containsExactly("6");
  }

  @Test
  void aSecondWriteIsNoRetryAndClearsOldRecords(SparkSession spark) {
    createTable(Database.POSTGRESQL);
    DataFrameWriter<Row> writer = writer(spark, Fault.NONE, "rejectTable=rejects");

    writer.save();
    writer.save();
    database.execute(
        """
        UPDATE winnow_spark_partitions SET created_at = created_at - INTERVAL '31 days'
        WHERE stage = (SELECT min(stage) FROM winnow_spark_partitions)
        """);
    writer.save();

    assertThat(ids()).hasSize(3 * EACH_GOOD_ROW_ONCE.size());
    assertThat(database.rows("SELECT count(*) FROM winnow_spark_partitions")).containsExactly("4");
  }

  @ParameterizedTest
  @CsvSource({"AFTER_COMMIT_WITH_FEWER_ROWS, 99", "AFTER_COMMIT_WITH_OTHER_ROWS, 100"})
  void aRetryWithOtherRowsIsRefused(Fault fault, int rows, SparkSession spark) {
    createTable(Database.POSTGRESQL);

    assertThatThrownBy(writer(spark, fault, "rejectTable=rejects")::save)
        .hasStackTraceContaining("its " + rows + " rows are not the 100");

    assertThat(ids()).doesNotHaveDuplicates().contains("199");
  }

  /** A table that others point to stops only at the commit. */
  @Test
  void aPartitionThatStoppedAtItsCommitDoesNotPassForLoaded(SparkSession spark) {
    createTable(Database.POSTGRESQL);
    database.execute(
        "ALTER TABLE payments ADD PRIMARY KEY (id)",
        "CREATE TABLE refunds (payment BIGINT REFERENCES payments)");

    assertThatThrownBy(
            writer(spark, Fault.NONE, "rejectTable=rejects&stopOnErrors=1&onStop=commit")::save)
        .hasStackTraceContaining("Winnow");

    assertThat(ids()).doesNotContain("99", "199");
  }

  @Test
  void withoutTransactionsARetryIsRefused(SparkSession spark) {
    createTable(Database.POSTGRESQL);

    assertThatThrownBy(
            writer(spark, Fault.BEFORE_COMMIT, "rejectTable=rejects")
                    .option("isolationLevel", "NONE")
                ::save)
        .hasStackTraceContaining("leave Spark's isolationLevel");

    assertThat(ids()).doesNotHaveDuplicates().contains("101");
  }

  @Test
  void aUserWhoMayMakeNoTableLoadsButIsRefusedARetry(SparkSession spark) {
    createTable(Database.POSTGRESQL);
    String role = database.name();
    database.execute(
        "CREATE ROLE " + role,
        "GRANT USAGE ON SCHEMA %1$s TO %1$s".formatted(role),
        "GRANT SELECT, INSERT ON payments TO " + role);
    String options = "rejectFile=rejects.jsonl&options=-c%20role%3D" + role;

    writer(spark, Fault.NONE, options).save();
    assertThat(ids()).isEqualTo(EACH_GOOD_ROW_ONCE);

    database.execute("DELETE FROM payments");
    assertThatThrownBy(writer(spark, Fault.AFTER_COMMIT, options)::save)
        .hasStackTraceContaining("cannot tell whether an earlier attempt has loaded it")
        .hasStackTraceContaining("CREATE TABLE");
    assertThat(ids()).doesNotHaveDuplicates().contains("199");
  }

  /** Under coalesce, the reader connects while the writer is already on the stack. */
  @Test
  void aTaskMayReadThroughWinnowAsItWrites(SparkSession spark) {
    createTable(Database.POSTGRESQL);
    database.execute("CREATE TABLE source AS SELECT id, 1 AS amount FROM generate_series(1, 9) id");

    spark
        .read()
        .format("jdbc")
        .options(options("", "source"))
        .options(
            Map.of(
                "partitionColumn",
                "id",
                "lowerBound",
                "1",
                "upperBound",
                "9",
                "numPartitions",
                "3"))
        .load()
        .coalesce(1)
        .write()
        .format("jdbc")
        .options(options("", "payments"))
        .mode("append")
        .save();

    assertThat(ids()).hasSize(9).doesNotHaveDuplicates();
    assertThat(database.rows("SELECT row_count FROM winnow_spark_partitions")).containsExactly("9");
  }

  private void createTable(Database kind) {
    database = kind.create();
    database.execute("CREATE TABLE payments (id BIGINT, amount INT CHECK (amount > 0), day DATE)");
  }

  private List<String> ids() {
    return database.rows("SELECT id FROM payments ORDER BY id");
  }

  private Map<String, String> options(String winnow, String table) {
    return Map.of(
        "driver", "dev.winnow.WinnowDriver", "url", database.winnowUrl(winnow), "dbtable", table);
  }

  private DataFrameWriter<Row> writer(SparkSession spark, Fault fault, String options) {
    UDF1<Long, Long> read = id -> read(id, fault);
    return spark
        .range(0, 200, 1, 2)
        .select(udf(read, DataTypes.LongType).asNondeterministic().apply(col("id")).as("id"))
        .where("id >= 0")
        .selectExpr("id", "CAST(id % 50 AS INT) AS amount", "DATE '2024-01-31' AS day")
        .write()
        .format("jdbc")
        .options(options(options, "payments"))
        .option("batchsize", 20)
        .mode("append");
  }

  /** Gives the row's id at this attempt, or -1 to drop the row. */
  private static long read(long id, Fault fault) {
    TaskContext task = TaskContext.get();
    if (id != 170 || fault == Fault.NONE) {
      return id;
    }
    if (task.attemptNumber() > 0) {
      return switch (fault) {
        case AFTER_COMMIT_WITH_FEWER_ROWS -> -1;
        case AFTER_COMMIT_WITH_OTHER_ROWS -> 270;
        default -> id;
      };
    }
    TaskCompletionListener failure =
        ended -> {
          throw new IllegalStateException("The test breaks this attempt");
        };
    if (fault == Fault.BEFORE_COMMIT) {
      failure.onTaskCompletion(task);
    }
    task.addTaskCompletionListener(failure);
    return id;
  }
}
