package dev.winnow.examples.spark;

import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.SQLException;
import java.util.stream.LongStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Spark's own JDBC writer sends six partitions of 100 rows, of which two in each are bad. */
@ExtendWith(Cluster.class)
class StockWriterTest {
  @AutoClose private final TestDatabase database = Database.POSTGRESQL.create();

  @BeforeEach
  void createTable() {
    database.execute(
        "CREATE TABLE payments (id BIGINT PRIMARY KEY, amount INT CHECK (amount > 0), pid BIGINT)");
  }

  @Test
  void twoExecutorsShareOneCountAndOneRejectTable(SparkSession spark) {
    write(spark, "run=payments&stopOnErrors=12");

    assertThat(database.rows("SELECT id FROM payments ORDER BY id"))
        .isEqualTo(
            LongStream.range(0, 600).filter(id -> id % 50 != 0).mapToObj(Long::toString).toList());
    assertThat(database.rows("SELECT DISTINCT pid FROM payments"))
        .hasSize(2)
        .doesNotContain(Long.toString(ProcessHandle.current().pid()));
    assertThat(database.rows("SELECT (row_values::json->>'id')::int FROM rejects ORDER BY 1"))
        .isEqualTo(LongStream.range(0, 12).mapToObj(n -> Long.toString(n * 50)).toList());
    assertThat(database.rows("SELECT sum(error_count) FROM winnow_run_counts"))
        .containsExactly("12");
  }

  @Test
  void aLimitThatNoPartitionPassesAloneStopsTheJob(SparkSession spark) {
    Throwable thrown = catchThrowable(() -> write(spark, "run=payments&stopOnErrors=5"));

    assertThat(ExceptionUtils.getThrowableList(thrown))
        .filteredOn(SQLException.class::isInstance)
        .extracting(cause -> ((SQLException) cause).getSQLState())
        .contains("WN001");
    // Two whole partitions fit under the limit. A third may stop the run before the second commits.
    assertThat(database.rows("SELECT count(*) FROM payments GROUP BY id / 100"))
        .hasSizeBetween(1, 2)
        .containsOnly("98");
  }

  private void write(SparkSession spark, String options) {
    UDF0<Long> pid = () -> ProcessHandle.current().pid();
    spark
        .range(0, 600, 1, 6)
        .selectExpr("id", "CAST(id % 50 AS INT) AS amount")
        .withColumn("pid", udf(pid, DataTypes.LongType).asNondeterministic().apply())
        .write()
        .format("jdbc")
        .option("driver", "dev.winnow.WinnowDriver")
        .option("url", database.winnowUrl("rejectTable=rejects&" + options))
        .option("dbtable", "payments")
        .mode("append")
        .save();
  }
}
