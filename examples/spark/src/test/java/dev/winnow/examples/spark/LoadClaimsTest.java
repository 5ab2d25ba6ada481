package dev.winnow.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The example, on two executors and PostgreSQL. */
@ExtendWith(Cluster.class)
class LoadClaimsTest {
  private static final int CLAIMS = 800;

  /** One claim in 20 has a bad line, one is bad with its two lines, and one is sent twice. */
  private static final int ERRORS = CLAIMS / 20 * (1 + 3 + 3);

  private static final String ROWS =
      """
      SELECT reference, member, product_id, amount
      FROM claims LEFT JOIN claim_lines ON claim_id = id ORDER BY 1, 3, 4
      """;

  /** Without claim_id, as generated keys differ from load to load. */
  private static final String REJECTS =
      """
      SELECT checkpoint_name, row_position, kind, table_name, row_values::jsonb - 'claim_id', error_codes
      FROM claim_rejects ORDER BY 1, 2
      """;

  private static final String COUNT = "SELECT sum(error_count) FROM winnow_run_counts";

  @AutoClose private final TestDatabase database = Database.POSTGRESQL.create();

  @Test
  void theSampleLoadsOnceThoughItIsSubmittedTwice(SparkSession spark) throws IOException {
    Dataset<Row> claims = LoadClaims.read(spark, "claims.jsonl");
    PartitionLoader loader = loaderInto(database);

    claims.foreachPartition(loader);
    claims.foreachPartition(loader);

    assertThat(database.rows(ROWS))
        .containsExactly(
            "C-1|Ada|1|12.50",
            "C-1|Ada|2|80.00",
            "C-2|Ben|3|19.99",
            "C-4|Dev|2|5.00",
            "C-5|Eve|null|null");
    assertThat(database.rows("SELECT kind FROM claim_rejects"))
        .containsExactlyInAnyOrder("ORPHAN", "INVALID", "PARENT_REJECTED", "INVALID");
    assertThat(database.rows(COUNT)).containsExactly("4");
  }

  @Test
  void aTaskThatFailsAfterACommitChangesNothing(
      SparkSession spark, @TempDir Path input, @TempDir File attempts) throws IOException {
    Path file = Files.write(input.resolve("claims.jsonl"), dirtyClaims());
    Dataset<Row> claims = LoadClaims.read(spark, file.toString());
    try (TestDatabase undisturbed = Database.POSTGRESQL.create()) {
      claims.foreachPartition(loaderInto(undisturbed));
      claims.foreachPartition(new FailsOnce(loaderInto(database), attempts.toString()));

      assertThat(attempts.list())
          .containsExactlyInAnyOrder(
              "partition-0-attempt-0",
              "partition-1-attempt-1",
              "partition-2-attempt-0",
              "partition-3-attempt-0");
      assertThat(Arrays.stream(attempts.listFiles()).map(Assertions::contentOf).distinct())
          .hasSize(2)
          .doesNotContain(Long.toString(ProcessHandle.current().pid()));
      assertThat(database.rows(ROWS))
          .hasSize(CLAIMS * 2 - CLAIMS / 20 * (1 + 2))
          .isEqualTo(undisturbed.rows(ROWS));
      assertThat(database.rows(REJECTS)).hasSize(ERRORS).isEqualTo(undisturbed.rows(REJECTS));
      assertThat(database.rows(COUNT))
          .containsExactly(Integer.toString(ERRORS))
          .isEqualTo(undisturbed.rows(COUNT));
    }
  }

  /** The limit leaves no room for an error that is counted twice, even for a moment. */
  private static PartitionLoader loaderInto(TestDatabase database) throws IOException {
    database.execute(Files.readString(Path.of("schema.sql")));
    return new PartitionLoader(database.winnowUrl("stopOnErrors=" + ERRORS), "claims");
  }

  private static List<String> dirtyClaims() {
    return IntStream.range(0, CLAIMS)
        .boxed()
        .flatMap(
            n ->
                switch (n % 20) {
                  case 3 -> Stream.of(claim(n, "\"Ada\"", 999));
                  case 9 -> Stream.of(claim(n, "null", 2));
                  case 15 -> Stream.of(claim(n, "\"Ben\"", 3), claim(n, "\"Ada\"", 2));
                  default -> Stream.of(claim(n, "\"Ada\"", 2));
                })
        .toList();
  }

  private static String claim(int number, String member, int secondProduct) {
    return """
        {"reference":"C-%1$d","member":%2$s,\
        "lines":[{"product_id":1,"amount":%1$d.25},{"product_id":%3$d,"amount":%1$d.75}]}"""
        .formatted(number, member, secondProduct);
  }
}
