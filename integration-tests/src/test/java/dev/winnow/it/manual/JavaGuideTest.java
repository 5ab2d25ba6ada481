package dev.winnow.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.winnow.Report;
import dev.winnow.WinnowConnection;
import dev.winnow.it.servers.Database;
import dev.winnow.it.servers.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the plain JDBC that the README and docs/guides/java.md show. */
class JavaGuideTest {
  private record Claim(int id, String member) {}

  @Test
  void aBatchLosesOnlyItsBadRows(@TempDir Path folder) throws SQLException {
    List<Claim> claims = List.of(new Claim(1, "Ada"), new Claim(2, null), new Claim(3, "Cy"));
    try (TestDatabase db = Database.H2.create();
        Connection connection = db.winnow("stopOnErrors=100&rejectFile=" + folder.resolve("r"))) {
      db.execute("CREATE TABLE claims (id INT PRIMARY KEY, member VARCHAR(20) NOT NULL)");
      connection
          .unwrap(WinnowConnection.class)
          .addListener(
              reject -> System.err.println(reject.kind() + " at row " + reject.position()));

      connection.setAutoCommit(false);
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO claims VALUES (?, ?)")) {
        for (Claim claim : claims) {
          insert.setInt(1, claim.id());
          insert.setString(2, claim.member());
          insert.addBatch();
        }
        insert.executeBatch();
      }
      connection.commit();

      Report report = connection.unwrap(WinnowConnection.class).report();
      System.out.println(report.written() + " written, " + report.rejected() + " rejected");

      assertThat(List.of(report.written(), report.rejected())).containsExactly(2L, 1L);
      assertThat(db.rows("SELECT id FROM claims ORDER BY id")).containsExactly("1", "3");
    }
  }
}
