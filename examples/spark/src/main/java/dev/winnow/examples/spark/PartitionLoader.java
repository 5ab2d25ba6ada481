package dev.winnow.examples.spark;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.WinnowDriver;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Iterator;
import java.util.List;
import java.util.Properties;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.ForeachPartitionFunction;
import org.apache.spark.sql.Row;

/**
 * Loads one partition, on an executor. A retried task sends the whole partition again, and Winnow
 * passes over what was committed.
 */
record PartitionLoader(String url, String job) implements ForeachPartitionFunction<Row> {
  static final int CLAIMS_PER_COMMIT = 100;

  @Override
  public void call(Iterator<Row> claims) throws SQLException {
    String checkpoint = job + "-" + TaskContext.getPartitionId();
    try (Connection connection = connect(checkpoint);
        PreparedStatement insertClaim =
            connection.prepareStatement(
                "INSERT INTO claims (reference, member) VALUES (?, ?)", new String[] {"id"});
        PreparedStatement insertLine =
            connection.prepareStatement(
                "INSERT INTO claim_lines (claim_id, product_id, amount) VALUES (?, ?, ?)")) {
      connection.setAutoCommit(false);
      for (long sent = 1; claims.hasNext(); sent++) {
        Row claim = claims.next();
        sendLines(insertLine, sendClaim(insertClaim, claim), claim);
        // Only between claims, so that none is stored without its lines.
        if (sent % CLAIMS_PER_COMMIT == 0) {
          connection.commit();
        }
      }
      connection.commit();
      Report report = connection.unwrap(WinnowConnection.class).report();
      System.out.printf(
          "%s: %d rows written, %d rejected, %d passed over%n",
          checkpoint, report.written(), report.rejected(), report.passedOver());
    }
  }

  private Connection connect(String checkpoint) throws SQLException {
    Properties options = new Properties();
    options.setProperty("checkpoint", checkpoint);
    options.setProperty("run", job);
    options.setProperty("rejectTable", "claim_rejects");
    // DriverManager may have looked for drivers before Spark fetched the job's jars.
    Connection connection = new WinnowDriver().connect(url, options);
    if (connection == null) {
      throw new SQLException("The URL must start with jdbc:winnow:");
    }
    return connection;
  }

  /** Returns the claim's id: a placeholder if it is rejected, its old id if it is passed over. */
  private static long sendClaim(PreparedStatement insert, Row claim) throws SQLException {
    insert.setString(1, claim.getAs("reference"));
    insert.setString(2, claim.getAs("member"));
    insert.executeUpdate();
    try (ResultSet keys = insert.getGeneratedKeys()) {
      keys.next();
      return keys.getLong(1);
    }
  }

  private static void sendLines(PreparedStatement insert, long claimId, Row claim)
      throws SQLException {
    int field = claim.fieldIndex("lines");
    List<Row> lines = claim.isNullAt(field) ? List.of() : claim.getList(field);
    for (Row line : lines) {
      insert.setLong(1, claimId);
      insert.setObject(2, line.getAs("product_id"), Types.INTEGER);
      insert.setBigDecimal(3, line.getAs("amount"));
      insert.addBatch();
    }
    insert.executeBatch();
  }
}
