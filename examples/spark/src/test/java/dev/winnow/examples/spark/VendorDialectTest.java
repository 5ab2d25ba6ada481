package dev.winnow.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Under Spark's default dialect these writes fail, and reads give the columns' names as data. */
@ExtendWith(Cluster.class)
class VendorDialectTest {
  private static final String ROWS =
      """
      SELECT * FROM VALUES (1, 'Ada', true, DATE '2026-01-31', 12.50),
                           (2, 'O\\'Neil', false, DATE '2026-02-28', 7.25),
                           (3, NULL, true, DATE '2026-03-31', 0.99)
        AS claims (id, `order`, paid, due, amount)
      """;

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "MARIADB"})
  void sparkCreatesWritesTruncatesAndReadsATable(
      Database kind, SparkSession spark, @TempDir Path folder) throws Exception {
    Path rejects = folder.resolve("rejects.jsonl");
    try (TestDatabase database = kind.create()) {
      Map<String, String> table =
          Map.of(
              "driver", "dev.winnow.WinnowDriver",
              "url", database.winnowUrl("rejectFile=" + rejects),
              "dbtable", "claims");
      Dataset<Row> claims = spark.sql(ROWS).coalesce(1);

      claims.write().format("jdbc").options(table).save();
      // The key outlives the overwrite only if the dialect lets Spark truncate.
      database.execute("ALTER TABLE claims ADD PRIMARY KEY (id)");
      claims
          .union(claims.where("id = 2"))
          .coalesce(1)
          .write()
          .format("jdbc")
          .options(table)
          .option("truncate", true)
          .mode("overwrite")
          .save();
      Dataset<Row> read = spark.read().format("jdbc").options(table).load();

      assertThat(database.rows("SELECT id, `order`, paid + 0, due, amount FROM claims ORDER BY id"))
          .containsExactly(
              "1|Ada|1|2026-01-31|12.50", "2|O'Neil|0|2026-02-28|7.25", "3|null|1|2026-03-31|0.99");
      assertThat(Files.readAllLines(rejects)).singleElement().asString().contains("DUPLICATE_KEY");
      assertThat(read.collectAsList()).containsExactlyInAnyOrderElementsOf(claims.collectAsList());
      assertThat(read.where("`order` = 'Ada'").collectAsList())
          .extracting(row -> row.getInt(0))
          .containsExactly(1);
    }
  }

  @Test
  void aDatabaseWhoseDialectWinnowLacksIsRefused(SparkSession spark) {
    DataFrameReader derby =
        spark
            .read()
            .format("jdbc")
            .option("driver", "dev.winnow.WinnowDriver")
            .option("url", "jdbc:winnow:derby:memory:claims")
            .option("dbtable", "claims");

    assertThatThrownBy(derby::load)
        .hasStackTraceContaining("Spark would not use this database's SQL dialect");
  }
}
