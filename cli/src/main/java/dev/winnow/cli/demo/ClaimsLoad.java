package dev.winnow.cli.demo;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** An ordinary JDBC program that loads three claims of ten lines. It knows nothing of Winnow. */
final class ClaimsLoad {
  static final int CLAIMS = 3;
  static final int LINES = 10;

  private static final int[] ORPHANS_OF_CLAIM = {2, 4, 0};
  private static final int PRODUCT = 1;
  private static final int NO_SUCH_PRODUCT = 999;

  private ClaimsLoad() {}

  static void run(Connection connection) throws SQLException {
    connection.setAutoCommit(false);
    try (PreparedStatement claims = connection.prepareStatement("INSERT INTO claims VALUES (?)");
        PreparedStatement lines =
            connection.prepareStatement("INSERT INTO claim_lines VALUES (?, ?, ?, ?)")) {
      for (int claim = 1; claim <= CLAIMS; claim++) {
        claims.setInt(1, claim);
        claims.executeUpdate();
        for (int line = 1; line <= LINES; line++) {
          lines.setInt(1, claim * 100 + line);
          lines.setInt(2, claim);
          lines.setInt(3, line > LINES - ORPHANS_OF_CLAIM[claim - 1] ? NO_SUCH_PRODUCT : PRODUCT);
          lines.setBigDecimal(4, new BigDecimal("12.50"));
          lines.addBatch();
        }
        lines.executeBatch();
      }
    }
    connection.commit();
  }
}
