package dev.winnow.examples.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Row;

/**
 * Breaks the first attempt at partition 1, some way past its first commit. Each attempt that ends
 * well leaves a file in the folder, named for its partition and attempt, which holds its pid.
 */
record FailsOnce(PartitionLoader loader, String folder) implements ForeachPartitionFunction<Row> {
  private static final int CLAIMS_BEFORE_FAILURE = PartitionLoader.CLAIMS_PER_COMMIT * 3 / 2;

  @Override
  public void call(Iterator<Row> claims) throws SQLException, IOException {
    TaskContext task = TaskContext.get();
    loader.call(task.partitionId() == 1 && task.attemptNumber() == 0 ? broken(claims) : claims);
    Files.writeString(
        Path.of(folder, "partition-" + task.partitionId() + "-attempt-" + task.attemptNumber()),
        Long.toString(ProcessHandle.current().pid()));
  }

  private static Iterator<Row> broken(Iterator<Row> claims) {
    return new Iterator<>() {
      private int given;

      @Override
      public boolean hasNext() {
        return claims.hasNext();
      }

      @Override
      public Row next() {
        if (given++ == CLAIMS_BEFORE_FAILURE) {
          throw new UncheckedIOException(new IOException("The test breaks this attempt"));
        }
        return claims.next();
      }
    };
  }
}
