package dev.winnow.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.sql.Connection;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext$;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.jdbc.JDBCOptions;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.jdbc.JdbcDialects;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Two attempts at one partition run at once. The test calls Spark's writer itself, since Spark
 * starts a twin by the clock.
 */
@ExtendWith(Cluster.class)
@Timeout(120)
class SpeculativeTwinTest {
  @AutoClose private TestDatabase database;

  @ParameterizedTest
  @CsvSource({"POSTGRESQL, true", "POSTGRESQL, false", "MYSQL, true", "MYSQL, false"})
  void theTwinWaitsAndLoadsOnlyIfTheFirstFails(
      Database kind, boolean firstCommits, SparkSession running) throws Exception {
    database = kind.create();
    database.execute("CREATE TABLE payments (id INT)");
    FutureTask<Void> twin = new FutureTask<>(() -> attempt(1, id -> {}), null);
    FutureTask<Void> first =
        new FutureTask<>(
            () ->
                attempt(
                    1,
                    id -> {
                      if (id == 15) {
                        new Thread(twin).start();
                        awaitWaiting(twin);
                        if (!firstCommits) {
                          throw new IllegalStateException("The test breaks this attempt");
                        }
                      }
                    }),
            null);

    first.run();
    twin.get();

    assertThat(database.rows("SELECT count(*), count(DISTINCT id) FROM payments"))
        .containsExactly("30|30");
  }

  @Test
  void aSecondWriteOfOneAttemptIsNoRetry(SparkSession running) {
    database = Database.POSTGRESQL.create();
    database.execute("CREATE TABLE payments (id INT)");

    attempt(2, id -> {});
    attempt(2, id -> {});

    assertThat(database.rows("SELECT count(*), count(DISTINCT id) FROM payments"))
        .containsExactly("60|30");
  }

  private void awaitWaiting(Future<?> twin) {
    String waiting =
        database.kind() == Database.POSTGRESQL
            ? "SELECT 1 FROM pg_locks WHERE NOT granted"
            : "SELECT 1 FROM performance_schema.data_lock_waits";
    while (!twin.isDone() && database.rows(waiting).isEmpty()) {
      Thread.onSpinWait();
    }
  }

  private void attempt(int writes, IntConsumer beforeRow) {
    String url = database.winnowUrl("");
    Map<String, String> options =
        Map.of("driver", "dev.winnow.WinnowDriver", "url", url, "dbtable", "payments");
    TaskContext$.MODULE$.setTaskContext(TaskContext$.MODULE$.empty());
    try {
      for (int i = 0; i < writes; i++) {
        JdbcUtils.savePartition(
            "payments",
            CollectionConverters.asScala(
                IntStream.range(0, 30).peek(beforeRow).mapToObj(RowFactory::create).iterator()),
            StructType.fromDDL("id INT"),
            "INSERT INTO payments (id) VALUES (?)",
            10,
            JdbcDialects.get(url),
            Connection.TRANSACTION_READ_UNCOMMITTED,
            new JDBCOptions(
                scala.collection.immutable.Map.from(CollectionConverters.asScala(options))));
      }
    } finally {
      TaskContext$.MODULE$.unset();
    }
  }
}
