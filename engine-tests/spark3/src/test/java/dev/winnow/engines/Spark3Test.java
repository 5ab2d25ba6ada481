package dev.winnow.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.TaskCompletionListener;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Spark 3's stock writer sends two partitions of 100 rows, of which two in each are bad. */
@ParameterizedClass
@EnumSource(names = {"POSTGRESQL", "MYSQL"})
class Spark3Test {
  @AutoClose private static SparkSession spark;

  @AutoClose private final TestDatabase db;

  Spark3Test(Database kind) {
    db = kind.create();
    db.execute("CREATE TABLE payments (id BIGINT, amount INT CHECK (amount > 0))");
  }

  @BeforeAll
  static void startSpark(@TempDir Path folder) {
    spark =
        SparkSession.builder()
            // Two threads, and two attempts at a task.
            .master("local[2,2]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.warehouse.dir", folder.toString())
            .getOrCreate();
  }

  @Test
  void theVendorsUrlLoadsEachGoodRowOnceThoughATaskFailsAfterItsCommit() {
    String url = db.url("winnow.stopOnErrors=4&winnow.run=payments&winnow.rejectTable=rejects");
    Dataset<Row> payments =
        payments().mapPartitions(failingOnceAfterTheCommit(), Encoders.row(payments().schema()));

    writer(payments, url).save();

    assertThat(db.rows("SELECT id FROM payments ORDER BY id"))
        .isEqualTo(
            IntStream.range(0, 200)
                .filter(id -> id % 50 != 0)
                .mapToObj(Integer::toString)
                .toList());
    assertThat(db.rows("SELECT COUNT(*) FROM rejects")).containsExactly("4");
    // Under the wrong dialect, a read from MySQL gives the columns' names as data.
    Dataset<Row> read =
        spark
            .read()
            .format("jdbc")
            .option("driver", "dev.winnow.WinnowDriver")
            .option("url", url)
            .option("dbtable", "payments")
            .load();
    assertThat(read.where("id = 51").first().getInt(1)).isEqualTo(1);
  }

  @Test
  void tooManyBadRowsFailTheJob() {
    DataFrameWriter<Row> writer =
        writer(payments(), db.url())
            .option("winnow.stopOnErrors", 1)
            .option("winnow.rejectTable", "rejects");

    assertThatThrownBy(writer::save).hasStackTraceContaining("stopOnErrors");

    assertThat(db.rows("SELECT id FROM payments")).isEmpty();
  }

  @Test
  void aWinnowUrlIsRefusedWithTheRemedy() {
    assertThatThrownBy(writer(payments(), db.winnowUrl(""))::save)
        .hasStackTraceContaining("Use the vendor's own URL");
  }

  private static Dataset<Row> payments() {
    return spark.range(0, 200, 1, 2).selectExpr("id", "CAST(id % 50 AS INT) AS amount");
  }

  private static DataFrameWriter<Row> writer(Dataset<Row> rows, String url) {
    return rows.write()
        .format("jdbc")
        .option("driver", "dev.winnow.WinnowDriver")
        .option("url", url)
        .option("dbtable", "payments")
        .mode("append");
  }

  private static MapPartitionsFunction<Row, Row> failingOnceAfterTheCommit() {
    return rows -> {
      TaskContext task = TaskContext.get();
      if (task.partitionId() == 1 && task.attemptNumber() == 0) {
        task.addTaskCompletionListener(
            (TaskCompletionListener)
                ended -> {
                  throw new IllegalStateException("The test breaks this attempt");
                });
      }
      return rows;
    };
  }
}
