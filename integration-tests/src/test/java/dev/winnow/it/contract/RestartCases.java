package dev.winnow.it.contract;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.support.Cases;
import dev.winnow.it.support.Setup;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** Claims with keyless lines, and a program that loads them. A quantity of 0 is an error. */
abstract class RestartCases extends Cases {
  RestartCases(Setup setup) {
    super(setup);
  }

  @BeforeEach
  void createClaims() {
    create(
        "claims (id INT PRIMARY KEY)",
        "claim_lines (claim_id INT, qty INT CHECK (qty > 0), FOREIGN KEY (claim_id) REFERENCES claims (id))");
  }

  /** Sends claims, each as its id and then its quantities. */
  static void byClaim(Connection connection, int[]... claims) throws SQLException {
    for (int[] claim : claims) {
      insert(connection, "claims", claim[0]);
      batch(connection, "claim_lines", lines(claim).toArray(Object[][]::new));
    }
  }

  /** Sends all claims, then all first lines, all second lines and so on. */
  static void byTable(Connection connection, int[]... claims) throws SQLException {
    batch(
        connection,
        "claims",
        Stream.of(claims).map(claim -> row(claim[0])).toArray(Object[][]::new));
    List<Object[]> lines = new ArrayList<>();
    for (int line = 1; line < claims[0].length; line++) {
      for (int[] claim : claims) {
        if (line < claim.length) {
          lines.add(row(claim[0], claim[line]));
        }
      }
    }
    batch(connection, "claim_lines", lines.toArray(Object[][]::new));
  }

  static int[] claim(int... idAndQuantities) {
    return idAndQuantities;
  }

  /** Loads the claims in one transaction of a new connection. */
  Report load(String options, int[]... claims) throws SQLException {
    try (WinnowConnection connection = open(options)) {
      byClaim(connection, claims);
      connection.commit();
      return connection.report();
    }
  }

  List<String> storedLines() {
    return db.rows("SELECT claim_id, qty FROM claim_lines ORDER BY claim_id, qty");
  }

  /** Each record of the table {@code rejects} as its kind and position. */
  List<String> tableRejects() {
    return db.rows("SELECT kind, row_position FROM rejects ORDER BY row_position, kind");
  }

  private static Stream<Object[]> lines(int[] claim) {
    return IntStream.range(1, claim.length).mapToObj(line -> row(claim[0], claim[line]));
  }
}
