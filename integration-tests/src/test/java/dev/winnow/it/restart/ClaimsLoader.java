package dev.winnow.it.restart;

import dev.winnow.it.support.Cases;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Random;

/**
 * A program that knows nothing of restarts. It loads dirty claims with generated keys and keyless
 * lines, and prints a line before each call, so that a test can aim at any of them.
 */
public final class ClaimsLoader {
  static final int CHUNKS = 150;
  private static final int CLAIMS_PER_CHUNK = 6;

  private ClaimsLoader() {}

  public static void main(String[] arguments) throws SQLException {
    Random random = new Random(1);
    try (Connection connection = DriverManager.getConnection(arguments[0]);
        PreparedStatement claims =
            connection.prepareStatement(
                "INSERT INTO claims (code) VALUES (?)", Statement.RETURN_GENERATED_KEYS);
        PreparedStatement lines =
            connection.prepareStatement("INSERT INTO claim_lines VALUES (?, ?)")) {
      for (int chunk = 0; chunk < CHUNKS; chunk++) {
        System.out.println("chunk " + chunk);
        // Every third chunk has its parents and its children in separate commits.
        connection.setAutoCommit(chunk % 3 == 2);
        for (int i = 0; i < CLAIMS_PER_CHUNK; i++) {
          int number = chunk * CLAIMS_PER_CHUNK + i;
          claims.setString(
              1, "c" + (random.nextInt(10) == 0 ? random.nextInt(number + 1) : number));
          claims.addBatch();
        }
        claims.executeBatch();
        for (long key : Cases.numbers(claims.getGeneratedKeys())) {
          for (int line = random.nextInt(6); line >= 0; line--) {
            lines.setLong(1, key);
            lines.setInt(2, random.nextInt(12));
            lines.addBatch();
          }
        }
        lines.executeBatch();
        if (!connection.getAutoCommit()) {
          connection.commit();
        }
      }
    }
  }
}
