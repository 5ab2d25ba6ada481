package dev.winnow.examples.spark;

import static org.apache.spark.sql.functions.col;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads claims, one JSON object a line, and gives each partition to a {@link PartitionLoader}. */
public final class LoadClaims {
  /** Fixed, since another number would move claims from one checkpoint to another. */
  static final int PARTITIONS = 4;

  private static final String SCHEMA =
      "reference STRING, member STRING, lines ARRAY<STRUCT<product_id INT, amount DECIMAL(38, 2)>>";

  private LoadClaims() {}

  public static void main(String[] arguments) {
    if (arguments.length != 3) {
      System.err.println("Usage: LoadClaims WINNOW_URL JOB_NAME CLAIMS_JSONL");
      System.exit(2);
    }
    SparkSession spark = SparkSession.builder().appName(arguments[1]).getOrCreate();
    try {
      read(spark, arguments[2]).foreachPartition(new PartitionLoader(arguments[0], arguments[1]));
    } finally {
      spark.stop();
    }
  }

  /**
   * Every attempt finds the same claims in a partition, in the same order, as a checkpoint asks.
   */
  static Dataset<Row> read(SparkSession spark, String path) {
    return spark
        .read()
        .schema(SCHEMA)
        // By default Spark turns what it cannot parse into NULLs, before Winnow sees it.
        .option("mode", "FAILFAST")
        .json(path)
        // By the unique key, so that two tasks never wait for each other over a repeated claim.
        .repartition(PARTITIONS, col("reference"))
        // By every column: a shuffle delivers rows that tie in any order.
        .sortWithinPartitions("reference", "member", "lines");
  }
}
